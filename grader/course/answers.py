"""The place for a written answer in the starters, and finding what a student wrote there."""

import re
from collections.abc import Iterator

from grader.course.kept_work import TEXTS
from grader.intake.work import Work
from grader.model.notebooks import read_notebook

ANSWERS_FILE = "answers.md"
PLACEHOLDER = "Write your answer here."
LONGEST_ANSWER = 20_000
#: How many bytes of a file are searched for an answer.
_SEARCHED = 500_000
#: Stands for a code cell in the text of a notebook.
_CODE_CELL = "\0"
_END_OF_PROSE = re.compile(r"\0|#[# ]*(?:Answer: [\w-]+$|Question:|Check your work)")


def answer_heading(question: str) -> str:
    return f"Answer: {question}"


def answers_to(question: str, work: Work) -> Iterator[tuple[str, str]]:
    """Yield each file that has an answer under the question's heading, with that answer."""
    heading = re.compile(rf"[#%* ]*{re.escape(answer_heading(question))}[* ]*", re.IGNORECASE)
    for name, text, is_code in _texts(work):
        lines = text.splitlines()
        start = next((n + 1 for n, line in enumerate(lines) if heading.fullmatch(line)), len(lines))
        answer = []
        for line in lines[start:]:
            if _END_OF_PROSE.match(line) or (is_code and line.lstrip()[:1] not in ("#", "%", "")):
                break
            answer.append(line.lstrip().lstrip("#%").removeprefix(" ") if is_code else line)
        if written := "\n".join(answer).replace(PLACEHOLDER, "").strip():
            yield name, _cut(written)


def prose_in(work: Work) -> Iterator[tuple[str, str]]:
    """Yield each file's name and its text outside code, for an answer that is under no heading."""
    for name, text, is_code in _texts(work):
        if not is_code and (prose := text.replace(_CODE_CELL, "").strip()):
            yield name, _cut(prose)


def _texts(work: Work) -> Iterator[tuple[str, str, bool]]:
    """Yield the name and the text of each file that may hold an answer, and whether it is code.

    A notebook's text is its prose, with a marker in the place of each code cell.
    """
    code = work.code
    for name, content in sorted(work.files.items()):
        if name.lower().endswith(".ipynb"):
            cells = read_notebook(content).cells
            yield name, "\n\n".join(_CODE_CELL if c.is_code else c.source for c in cells), False
        elif name in code or name.lower().endswith(TEXTS):
            encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            yield name, content[:_SEARCHED].decode(encoding, errors="replace"), name in code


def _cut(text: str) -> str:
    more = "\n\n[The rest is too long to show.]" if text[LONGEST_ANSWER:] else ""
    return text[:LONGEST_ANSWER] + more
