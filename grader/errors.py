"""The one exception that commands and pages show as a message instead of a traceback."""


class GraderError(Exception):
    """Something that the user can put right. The text names the cause."""
