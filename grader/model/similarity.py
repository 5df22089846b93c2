"""What comparing a class has found. It is for staff alone, and is no part of any result."""

from typing import NamedTuple

from msgspec import Struct

from grader.model.results import FORMAT, LanguageName


class Author(Struct, frozen=True):
    student: str
    name: str = ""
    #: The name of an earlier year's output folder. Empty for this class.
    year: str = ""

    @property
    def id(self) -> str:
        return f"{self.year}/{self.student}" if self.year else self.student


class Pair(Struct):
    """Two submissions that stand out. The first is always of this class."""

    #: It names the pair's page, and gives no name away.
    key: str
    authors: tuple[Author, Author]
    score: float
    #: The tasks that are alike, with the most alike first.
    tasks: list[str]
    has_page: bool = True


class PassedOver(Struct):
    """Tasks of one submission that could not be compared."""

    author: Author
    tasks: list[str]
    #: What is wrong with their source.
    reason: str


class Findings(Struct):
    format: int = FORMAT
    #: How many submissions had code to compare, by `Author.year`.
    compared: dict[str, int] = {}
    #: The most alike first.
    pairs: list[Pair] = []
    passed_over: list[PassedOver] = []
    #: Earlier years' folders that could not be opened this time.
    missing: list[str] = []


class Group(NamedTuple):
    """A group of submissions that are linked by pairs."""

    #: It changes when somebody joins the group.
    key: str
    authors: list[Author]
    pairs: list[Pair]


class ShortList(NamedTuple):
    findings: Findings
    groups: list[Group]
    #: The groups that staff have looked at and put aside.
    dismissed: list[Group]


class Line(Struct, array_like=True):
    number: int
    text: str
    #: If the other submission computes the same: how many classmates do so too.
    others: int | None


class Excerpt(Struct):
    #: A file, or a notebook's cell.
    origin: str
    lines: list[Line]


class Match(Struct):
    """One task as each of the two wrote it, with the helpers that it uses."""

    task: str
    sides: tuple[list[Excerpt], list[Excerpt]]


class SideBySide(Struct):
    language: LanguageName
    matches: list[Match]
    #: The comments that both have, each with how many classmates have it too.
    comments: dict[str, int]
    #: The same for the tasks on which both give the same wrong values.
    wrong_answers: dict[str, int]
