"""What the desk's pages show."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from fastapi import Response

from grader.course.answers import answers_to, prose_in
from grader.course.kept_work import SHOWN
from grader.course.marking import Marking, Pile, Step
from grader.course.marks import Decision
from grader.course.papers import Paper, short_name
from grader.model.results import Result
from grader.reports.charts import chart_html
from grader.reports.listings import Listings, file_names
from grader.reports.markup import markdown
from grader.reports.overview import ADVICE, folded
from grader.web.desk.forms import paper_of
from grader.web.desk.seat import Seat, work_url

PAGE_LENGTH = 100
_T = TypeVar("_T")


class _Line(NamedTuple):
    """One line of the queue, with how far its marking has come."""

    pile: Pile
    students: int
    done: int
    start: Step

    @property
    def is_open(self) -> bool:
        return self.done < self.students


def queue_page(seat: Seat) -> Response:
    marking, lines = seat.marking, []
    for pile in marking.queue():
        left = [step for step in pile.steps if not marking.is_done(pile, step)]
        students = len({step.student for step in pile.steps})
        done = students - len({step.student for step in left})
        lines.append(_Line(pile, students, done, (left or pile.steps)[0]))
    questions = marking.terms.scheme.policy.questions.keys()
    progress = map(marking.progress, marking.papers)
    graded = sum(not each.held and questions <= each.decided for each in progress)
    return seat.page("desk/queue.html", lines=lines, graded=graded, total=len(marking.papers))


def students_page(seat: Seat, query: Mapping[str, str]) -> Response:
    marking, words = seat.marking, folded(query.get("find", "")).split()
    names = {student: seat.name_of(student) for student in marking.papers}
    found = [id for id, name in names.items() if all(word in folded(name) for word in words)]
    start, shown = _page_of(sorted(found, key=lambda id: names[id].casefold()), query)
    rows = [(id, marking.papers[id].final(marking.marks), marking.progress(id)) for id in shown]
    return seat.page(
        "desk/students.html",
        rows=rows,
        find=query.get("find", ""),
        start=start,
        length=PAGE_LENGTH,
        total=len(found),
    )


def history_page(seat: Seat, query: Mapping[str, str]) -> Response:
    log = seat.marking.marks.log
    start, shown = _page_of(log[::-1], query)
    return seat.page(
        "desk/history.html",
        actions=shown,
        start=start,
        length=PAGE_LENGTH,
        total=len(log),
        described=lambda decision: described(seat, decision),
    )


def work_page(seat: Seat, query: Mapping[str, str]) -> Response:
    marking, marks = seat.marking, seat.marking.marks
    paper, result = whole_paper(marking, query.get("student", ""))
    student, scheme, pile = paper.student, paper.terms.scheme, marking.pile(query.get("pile", ""))
    item = query.get("item", _first_to_look_at(result))
    item = item if item in scheme.points else ""
    work = marking.source.work(student)
    files = file_names(work)
    listings, made = Listings(work), paper.decisions(marks)

    own_groups = [key for key, group in paper.groups.items() if group.item == item]
    own_groups.sort(key=lambda key: (not pile or key != pile.key, -len(marking.covered_by(key))))
    group = next(iter(own_groups), "")
    covered = marking.covered_by(group)
    is_for_group = (
        student in covered
        and query.get(
            "scope", "group" if pile and pile.key == group and pile.kind != "held" else ""
        )
        == "group"
    )
    in_scope = marks.of(group=group) if is_for_group else marks.of(student)

    task = next((each for each in result.tasks if each.id == item), None)
    found = next((each for each in paper.record.result.tasks if each.id == item), None)
    for_staff = found and found.for_staff
    calls = [
        each for each in (task and task.failed_call, for_staff and for_staff.hidden_call) if each
    ]
    places = [listings.places_in(call.traceback)[-1:] for call in calls]
    places += [[slip.place for slip in task.slips]] if task else []
    places += [[task.hold.place]] if task and task.hold else []
    remarks = defaultdict(list)
    for each in result.line_comments:
        remarks[listings.anchor(each.place)].append(each.text)
    question = scheme.policy.questions.get(item)
    answers = list(answers_to(item, work)) if question else []
    return seat.page(
        "desk/work.html",
        paper=paper,
        handle=short_name(student),
        result=result,
        item=item,
        most=scheme.points.get(item),
        task=task,
        for_staff=for_staff,
        question=next((each for each in result.questions if each.id == item), None),
        prompt=markdown(question.prompt) if question else "",
        answers=answers,
        prose=list(prose_in(work)) if question and not answers else [],
        files=[(name, name in work.files, SHOWN.get(suffix_of(name), "")) for name in files],
        listings=listings,
        faults=[anchor for each in places for place in each if (anchor := listings.anchor(place))],
        hide=seat.mask([student, result.name, *result.other_ids], files),
        pile=pile,
        way=_way(marking, pile, Step(student, item), query.get("scope", "")),
        group=group and paper.groups[group],
        covered=covered,
        is_for_group=is_for_group,
        rubric=marks.rubric(item),
        ticked={each.ref for each in in_scope.values() if each.kind == "tick"},
        applied={each.ref for each in made if each.kind == "tick"},
        typed=in_scope.get(f"score/{item}/"),
        made=made,
        remarks=remarks,
        flags=[flag for flag in dict.fromkeys(paper.flags(made)) if item and flag[0] == item],
        advice=ADVICE,
        described=lambda decision: described(seat, decision),
        chart_html=chart_html,
    )


def whole_paper(marking: Marking, handle: str) -> tuple[Paper, Result]:
    """A student's paper with its figures and calls, which the papers in memory leave out."""
    paper = paper_of(marking, handle)
    if record := marking.source.record(paper.student):
        paper = Paper(marking.terms, record)
    return paper, paper.final(marking.marks)


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def described(seat: Seat, decision: Decision) -> str:
    """A decision in a few words. It does not say whom the decision is for."""
    rule = seat.marking.marks.comment_of(decision) if decision.kind == "tick" else decision
    points, text = (rule.points or 0, rule.text) if rule else (0, "a deleted comment")
    words = {
        "rubric": f"rubric comment, {points:+g}",
        "tick": f"{points:+g}",
        "score": "comment" if decision.points is None else f"score {points:g}",
        "leave": "taken out of the group",
        "line": f"comment on line {decision.place.rpartition(' ')[2]}",
        "change": f"change to the grade, {points:+g}",
        "grade": f"whole grade {points:g}",
        "due": "extension until",
        "submitted": "handed in on",
        "comment": "comment",
        "dismiss": "dismissed from the list of submissions that are alike",
    }[decision.kind]
    parts = (
        "removed:" * decision.is_removal,
        decision.item and f"{decision.item}:",
        words,
        seat.when(decision.time) if decision.time else "",
        text and f"“{text}”",
    )
    return " ".join(filter(None, parts))


class _Way(NamedTuple):
    """Where Previous and Next lead within a pile. From either end, they lead to the queue."""

    number: int
    total: int
    previous: str
    next: str
    unmarked: str


def _way(marking: Marking, pile: Pile | None, step: Step, scope: str) -> _Way:
    steps = pile.steps if pile else [Step(student, step.item) for student in marking.papers]
    students = [each.student for each in steps]
    if step in steps:
        at = steps.index(step)
    else:  # Another task of the same student, or one who has left the pile.
        at = students.index(step.student) if step.student in students else -1

    def url(found: list[Step]) -> str:
        return work_url(*found[0], pile.key if pile else "", scope) if found else "./"

    onwards = steps[at + 1 :] + steps[: max(at, 0)]
    unmarked = next(([each] for each in onwards if pile and not marking.is_done(pile, each)), [])
    before = steps[max(at - 1, 0) : max(at, 0)]
    return _Way(at + 1, len(steps), url(before), url(steps[at + 1 : at + 2]), url(unmarked))


def _first_to_look_at(result: Result) -> str:
    held = [task.id for task in result.tasks if task.hold and result.has_work]
    unmarked = [question.id for question in result.questions if question.score is None]
    failed = [task.id for task in result.tasks if task.verdict != "passed" and task.place]
    return next(iter(held + unmarked + failed), "")


def _page_of(everything: list[_T], query: Mapping[str, str]) -> tuple[int, list[_T]]:
    asked = query.get("from", "")
    start = min(int(asked), len(everything)) if asked.isdecimal() and len(asked) < 9 else 0
    return start, everything[start : start + PAGE_LENGTH]
