"""The tool's side of LTI 1.3. An LMS is called a platform here, as the standard calls it.

launching.py turns a click in the LMS into a session. students.py and staff.py serve that session's
pages, and scores.py sends the results to the gradebook.
"""
