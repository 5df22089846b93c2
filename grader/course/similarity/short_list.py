"""The pairs that stand out, sorted into groups, and staff's decisions to put a group aside."""

from collections import defaultdict
from collections.abc import Iterable

from grader.course.marks import Decision, Marks
from grader.course.papers import short_name
from grader.model.similarity import Author, Findings, Group, Pair, ShortList

#: Dismissals belong to this group of decisions, which no student is in.
_OWNER = "alike"


def short_list(findings: Findings, marks: Marks) -> ShortList:
    """Group the pairs, with those that staff have dismissed set apart.

    A pair stays dismissed whatever the two hand in later, but a pair with a new student is listed.
    """
    dismissals = [set(each.ref.split()) for each in marks.of(group=_OWNER).values()]
    standing: list[Pair] = []
    dismissed: list[Pair] = []
    for pair in findings.pairs:
        both = _handles(pair.authors) if dismissals else set()
        (dismissed if any(both <= each for each in dismissals) else standing).append(pair)
    return ShortList(findings, groups_of(standing), groups_of(dismissed))


def dismissal(group: Group, reason: str) -> Decision:
    members = " ".join(sorted(_handles(group.authors)))
    return Decision(kind="dismiss", group=_OWNER, ref=members, text=reason)


def dismissals_of(group: Group, marks: Marks) -> list[Decision]:
    """The decisions that have put any of its pairs aside."""
    pairs = [_handles(pair.authors) for pair in group.pairs]
    made = marks.of(group=_OWNER).values()
    return [each for each in made if any(pair <= set(each.ref.split()) for pair in pairs)]


def groups_of(pairs: list[Pair]) -> list[Group]:
    """Join the pairs that share a student into groups, in the order of their best pairs.

    Within a group, the pairs that link it together come first.
    """
    members: dict[Author, list[Author]] = {}
    linking = set()
    for pair in pairs:
        ours, theirs = (members.setdefault(author, [author]) for author in pair.authors)
        if ours is not theirs:
            linking.add(pair.key)
            ours += theirs
            members.update(dict.fromkeys(theirs, ours))
    by_first_member = defaultdict(list)
    for pair in pairs:
        by_first_member[members[pair.authors[0]][0]].append(pair)
    return [
        Group(
            short_name(" ".join(sorted(_handles(members[first])))),
            members[first],
            sorted(own, key=lambda pair: pair.key not in linking),
        )
        for first, own in by_first_member.items()
    ]


def _handles(authors: Iterable[Author]) -> set[str]:
    return {short_name(author.id) for author in authors}
