"""Which submissions are unusually alike. No code is run, and no grade is touched.

Each task is traced into a `graph` of the values that reach its result (`tracing`, with `python`
and `matlab`). Small parts of that graph make a submission's `profile`, and `scoring` weighs the
parts that two profiles share by how rare they are. `findings` turns the scores into a short list.
"""
