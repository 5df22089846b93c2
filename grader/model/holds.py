"""Why work waits for a person: its failure may be ours or the machine's, and not the student's."""

from typing import Literal, NamedTuple

from msgspec import Struct

Cause = Literal[
    "machine",
    "grader",
    "unread",
    "nothing",
    "other_lab",
    "rivals",
    "package",
    "version",
    "matlab",
    "file",
    "sandbox",
    "loading",
    "reuse",
    "budget",
    "late",
    "draft",
    "lost",
    "question",
]

#: A heading for each cause. It reveals nothing about any one submission.
HEADINGS: dict[Cause, str] = {
    "machine": "Grading did not finish on this machine",
    "grader": "The grader's own code failed",
    "unread": "A file that may hold the work could not be read",
    "nothing": "Nothing to grade was found",
    "other_lab": "It is mostly another lab's work",
    "rivals": "Competing files would score differently",
    "package": "It needs a package that grading lacks",
    "version": "It needs another version of Python or of a library",
    "matlab": "It uses MATLAB that Octave, which runs it here, lacks",
    "file": "It needs a file that grading lacks",
    "sandbox": "It does something that the sandbox refuses",
    "loading": "Its top-level code could not be loaded within the limits",
    "reuse": "Its top-level code reuses a name that a function needs",
    "budget": "The submission's time ran out before every task was judged",
    "late": "It is late by an unknown time",
    "draft": "It is a draft that was never handed in",
    "lost": "Its stored result is lost, and the work is not in this download",
    "question": "A question is not marked yet",
}


class Hold(Struct, frozen=True):
    """One reason why a task or a whole submission waits for a person."""

    cause: Cause
    #: What happened, in whole sentences.
    text: str
    #: The file, with a line where one is known.
    place: str = ""

    @classmethod
    def in_general(cls, cause: Cause) -> "Hold":
        return cls(cause, f"{HEADINGS[cause]}.")

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


class Unread(NamedTuple):
    """A file that was not run, though it may hold work."""

    hold: Hold
    #: The functions that may be in it. Such a task is held if it is found nowhere else.
    may_hold: frozenset[str]
    #: The functions of which it may have a better version. Such a task is held if it fails.
    may_replace: frozenset[str]
