"""Which submissions are unusually alike. No code is run, and no grade is touched.

In the order in which they work:

- `program`, `python` and `matlab` parse a submission, and `tracing` follows each of its tasks
  into a `graph` of the values that reach the result.
- `reading` cuts those graphs into small parts, and `profile` keeps the parts as numbers.
- `scoring` weighs the parts that two profiles share by how rare they are in the class.
- `comparison` lists the pairs that stand out, and sets each side by side.
- `short_list` sorts the pairs into groups, and `folder` keeps it all in the output folder.
"""
