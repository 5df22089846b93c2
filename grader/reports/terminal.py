"""A student's feedback as text for a terminal. The standard library is all that it needs."""

import os
import shutil
import sys
import textwrap

from grader.model.results import NOT_WRITTEN, Result, TaskResult
from grader.reports import wording

_BOLD, _FAINT = "1", "2"
#: The mark and the colour of each kind of outcome.
_LOOKS = {
    "passed": ("[ok]", "32"),
    "partial": ("[~~]", "33"),
    "failed": ("[XX]", "31"),
    "untried": ("[  ]", _FAINT),
    "held": ("[??]", "36"),
}
_INDENT = " " * 5
_LABEL_WIDTH = len("Traceback: ")
_NARROWEST, _WIDEST = 40, 100


def print_report(result: Result) -> None:
    # The old Windows console would print the colour codes as they are.
    colour = sys.stdout.isatty() and (os.name != "nt" or "WT_SESSION" in os.environ)
    width = shutil.get_terminal_size().columns
    print(terminal_report(result, colour=colour and "NO_COLOR" not in os.environ, width=width))


def task_report(task: TaskResult) -> str:
    """The text for one task of a self-check, which pytest shows when that task's test fails."""
    screen = _Screen(colour=False, width=80)
    _show_task(screen, task, public_only=True)
    return "\n".join(screen.lines)


def terminal_report(result: Result, *, colour: bool, width: int) -> str:
    screen = _Screen(colour, min(max(width, _NARROWEST), _WIDEST))
    screen.say(f"{result.title}: {result.name or result.student}", style=_BOLD)
    shown = {task.id for task in result.tasks}
    for heading, bonus in ("Tasks", False), ("Bonus tasks (optional)", True):
        if tasks := [task for task in wording.shown_tasks(result) if task.bonus == bonus]:
            screen.heading(heading)
            for task in tasks:
                # A self-check gives no details for a task whose helper failed, since they would
                # bury the one failure that matters.
                earlier = (name for name in task.failed_helpers if name in shown)
                follows_from = next(earlier, "") if result.public_only else ""
                _show_task(screen, task, result.public_only, follows_from)
    if result.notes:
        screen.heading(wording.NOTES)
        for note in result.notes:
            screen.say(str(note), lead="- ")
    # The score comes last, where the eye rests when the text has scrolled by.
    screen.gap()
    if result.score is None:
        screen.say(f"Not graded. {result.reason}", style=_BOLD)
        screen.say(f"{wording.so_far(result)} {wording.NOT_GRADED}".strip())
    else:
        if not result.public_only:
            screen.say(f"Score: {wording.score(result)}", style=_BOLD)
        screen.say(wording.summary(result), style=_BOLD if result.public_only else "")
    return "\n".join(screen.lines)


class _Screen:
    """Collects the lines to print.

    All pass through `line`, which escapes control characters, so that a student's text cannot steer
    the terminal.
    """

    def __init__(self, colour: bool, width: int) -> None:
        self.colour, self.width = colour, width
        self.lines: list[str] = []

    def line(self, text: str, style: str = "") -> None:
        text = visible(text).rstrip()
        self.lines.append(f"\x1b[{style}m{text}\x1b[0m" if style and self.colour else text)

    def say(self, text: str, lead: str = "", style: str = "") -> None:
        """Add a wrapped paragraph. `lead` starts its first line, and indents the others."""
        hanging = " " * len(lead)
        for line in textwrap.wrap(text, self.width, initial_indent=lead, subsequent_indent=hanging):
            self.line(line, style)

    def quote(self, labelled: list[tuple[str, str]]) -> None:
        """Add texts in a column beside their labels. None is wrapped, so a call can be copied."""
        width = max([_LABEL_WIDTH, *(len(f"{label}: ") for label, _ in labelled)])
        for label, text in labelled:
            for number, line in enumerate(text.expandtabs(4).splitlines()):
                self.line(f"{_INDENT}{'' if number else label + ':':{width}}{line}")

    def heading(self, text: str) -> None:
        self.gap()
        self.line(f"{text} ".ljust(self.width, "-"), _BOLD)

    def gap(self) -> None:
        if self.lines[-1]:
            self.line("")


def _show_task(
    screen: _Screen, task: TaskResult, public_only: bool, follows_from: str = ""
) -> None:
    """Add a task's line and its details. `follows_from` names a failed helper to fix first."""
    kind, label = wording.outcome(task)
    mark, style = _LOOKS[kind]
    score = f"{label} {wording.mark(task, public_only):>9}"
    screen.line(f"{mark} {task.id} ".ljust(screen.width - len(score)) + score, style)
    if follows_from:
        screen.say(f"This may follow from `{follows_from}`. Fix that first.", _INDENT, _FAINT)
    if follows_from or task.message == NOT_WRITTEN:
        return
    lines_before = len(screen.lines)
    if kind in ("partial", "failed") or task.carried_forward:
        screen.say(task.place, _INDENT, _FAINT)
        screen.say(wording.what_happened(task), _INDENT)
    if kind == "held":
        screen.say(task.message, _INDENT)
        screen.say(wording.HELD_IN_A_CHECK if public_only else "", _INDENT)
    if task.diagnosis:
        screen.say(f"Likely cause: {task.diagnosis}", _INDENT, _BOLD)
    for text in wording.where_to_look(task):
        screen.say(text, _INDENT, _BOLD)
    screen.quote([("Your code", wording.marked_lines(task))])
    if task.failed_call and task.failed_call.about:
        screen.say(f"A call that fails: {task.failed_call.about}", _INDENT)
    screen.quote(wording.evidence(task.failed_call))
    for note in task.notes:
        screen.say(f"Note: {note}", _INDENT)
    if len(screen.lines) > lines_before:
        screen.gap()


def visible(text: str) -> str:
    """The text with each unprintable character written as an escape, such as `\n`."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
