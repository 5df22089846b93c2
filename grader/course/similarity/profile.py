"""A submission reduced to numbers for comparison, leaving out what came from the starter."""

import logging
import re
from array import array
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from grader.course.similarity.reading import Reading, number_of
from grader.course.suspicion import supplied_by
from grader.intake.work import Work
from grader.lab.definition import Lab
from grader.model.results import LanguageName, Result
from grader.reports.listings import sources_in

#: A shorter comment, such as "compute the mean", is one that anyone might write.
_FEWEST_WORDS = 5
#: These patterns match strings too, so that a comment sign inside a string is passed over.
_COMMENT = {
    "python": re.compile(r"""#(.*)|".*?"|'.*?'"""),
    "matlab": re.compile(r"""%(.*)|".*?"|(?<![\w)\]}.'])'.*?'"""),
}
#: In MATLAB, the comments under a function's first line are its help, which the starter writes.
_HELP = re.compile(r"\A.*(?:\n[ \t]*+%.*)*")
_WORD = re.compile(r"\w+")
_log = logging.getLogger(__name__)


class Profile(Struct, array_like=True):
    language: LanguageName
    #: By task, the numbers of its parts, as 64-bit integers.
    parts: dict[str, bytes]
    #: The numbers of its comments, and of its wrong answers.
    oddities: list[int]
    #: By task, what is wrong with its source.
    passed_over: dict[str, str]


@dataclass
class Starter:
    """The code and text that every student is given, which are no evidence of copying."""

    #: Its files, in each version that was handed out. They may hold a start on the tasks.
    versions: list[Work] = field(default_factory=list)
    #: The functions that it supplies whole.
    supplied: frozenset[str] = frozenset()
    #: The handout and the tasks' statements, which students copy into comments.
    prose: str = ""
    _parts: dict[tuple[str, LanguageName], set[int]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, lab: Lab) -> "Starter":
        code = [*lab.folder.glob("starter.py"), *lab.folder.glob("matlab/*.m")]
        handout = (path.read_text("utf-8", "replace") for path in lab.folder.glob("handout.md"))
        statements = (f"{task.title} {task.description}" for task in lab.tasks)
        return cls(
            [Work({path.name: path.read_bytes() for path in code})],
            frozenset(supplied_by(lab.folder) - {task.id for task in lab.tasks}),
            " ".join([*handout, *statements]),
        )

    def read(self, result: Result, work: Work) -> Reading:
        places = {task.id: task.place for task in result.tasks}
        return Reading(work, result.language, places, self.supplied)

    def profile_of(self, result: Result, work: Work) -> Profile:
        """Profile a submission. A failure gives an empty profile, so that it affects no grade."""
        try:
            return self.profile(self.read(result, work), wrong_answers_in(result))
        except Exception as error:
            _log.warning("%s is not compared with the class: %r", result.student, error)
            written = (task.id for task in result.tasks if task.place)
            return Profile(result.language, {}, [], dict.fromkeys(written, "could not be followed"))

    def profile(self, reading: Reading, wrong_answers: dict[int, str]) -> Profile:
        parts = {
            task: array("q", own).tobytes()
            for task, traced in reading.tasks.items()
            if (own := traced.parts.keys() - self._parts_of(task, reading.language))
        }
        oddities = [*self.own_comments(reading), *wrong_answers]
        return Profile(reading.language, parts, oddities, reading.passed_over)

    def own_comments(self, reading: Reading) -> dict[int, str]:
        """The comments that the student wrote in the traced functions, by their hashes."""
        found = {}
        for function in {each: None for task in reading.tasks.values() for each in task.functions}:
            text = "\n".join(function.lines)
            text = _HELP.sub("", text) if reading.language == "matlab" else text
            for comment in _COMMENT[reading.language].findall(text):
                words = _words(comment[:200])
                if words.count(" ") + 1 >= _FEWEST_WORDS and words not in self._words:
                    found[number_of(words)] = comment[:200].strip("#% \t")
        return found

    @cached_property
    def _words(self) -> str:
        code = (text for work in self.versions for _, text in sources_in(work))
        return _words(" ".join([self.prose, *code]))

    def _parts_of(self, task: str, language: LanguageName) -> set[int]:
        if (task, language) not in self._parts:
            names = dict.fromkeys([task, *self.supplied], "")
            readings = (Reading(work, language, names) for work in self.versions)
            traced = (found for each in readings for found in each.tasks.values())
            self._parts[task, language] = {part for each in traced for part in each.parts}
        return self._parts[task, language]


def wrong_answers_in(result: Result) -> dict[int, str]:
    """Map the hash of each wrong answer that no known mistake explains to its task's id."""
    return {
        number_of(f"{task.id} {task.fingerprint}"): task.id
        for task in result.tasks
        if task.fingerprint and not task.failed_helpers
    }


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))
