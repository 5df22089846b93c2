"""The desk's pages about submissions that are unusually alike."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response

from grader.course.marks import Conflict
from grader.course.similarity.short_list import dismissal, dismissals_of, short_list
from grader.model.similarity import Author, Findings, Group, ShortList
from grader.reports.similarity import rows_of, similarity_csv
from grader.web.desk.exchange import Posted, back, download, seated
from grader.web.desk.seat import Seat

_LONGEST_REASON = 200


def alike_routes(take_seat: Callable[..., Seat]) -> APIRouter:
    routes = APIRouter()
    Taken = Annotated[Seat, Depends(take_seat)]

    def find(seat: Taken) -> Findings | None:
        """Before the class is locked: over LTI this compares it, and others go on marking."""
        return seat.marking.source.findings()

    Found = Annotated[Findings | None, Depends(find)]

    def listed(seat: Seat, found: Findings | None) -> ShortList:
        return short_list(found or Findings(), seat.marking.marks)

    @routes.get("/alike")
    def alike(seat: Taken, found: Found) -> Response:
        with seated(seat):
            return seat.page(
                "desk/alike.html",
                listed=found and listed(seat, found),
                dismissals_of=partial(dismissals_of, marks=seat.marking.marks),
            )

    @routes.get("/similarity.csv")
    def table(seat: Taken, found: Found) -> Response:
        with seated(seat):
            return download(similarity_csv(listed(seat, found)), "similarity.csv", "text/csv")

    @routes.get("/pair")
    def side_by_side(seat: Taken, found: Found, pair: str = "") -> Response:
        chosen = (
            next((p for p in found.pairs if p.key == pair and p.has_page), None) if found else None
        )
        if not chosen:
            raise HTTPException(404, "These two are not on the list now. Open the list again.")
        with seated(seat):
            both = seat.marking.source.side_by_side(chosen)
            sides = (excerpt for match in both.matches for side in match.sides for excerpt in side)
            files = [*dict.fromkeys(excerpt.origin.partition(", cell ")[0] for excerpt in sides)]
            return seat.page(
                "desk/pair.html",
                pair=chosen,
                both=both,
                names=[seat.name_of_author(author) for author in chosen.authors],
                rows_of=rows_of,
                hide=seat.mask([text for a in chosen.authors for text in _names(seat, a)], files),
                group=next((g for g in listed(seat, found).groups if chosen in g.pairs), None),
            )

    @routes.post("/dismiss")
    def dismiss(seat: Taken, found: Found, fields: Posted) -> Response:
        with seated(seat):
            group = _chosen(listed(seat, found).groups, fields)
            reason = " ".join(fields.get("text", "").replace("\0", "").split())[:_LONGEST_REASON]
            seat.marking.decide(
                seat.marker, len(seat.marking.marks.log), [dismissal(group, reason)]
            )
        return back(fields, "saved")

    @routes.post("/restore")
    def restore(seat: Taken, found: Found, fields: Posted) -> Response:
        with seated(seat):
            marks, group = seat.marking.marks, _chosen(listed(seat, found).dismissed, fields)
            removals = [each.removal() for each in dismissals_of(group, marks)]
            seat.marking.decide(seat.marker, len(marks.log), removals)
        return back(fields, "saved")

    return routes


def _names(seat: Seat, author: Author) -> list[str]:
    paper = None if author.year else seat.marking.papers.get(author.student)
    return [author.student, author.name, *(paper.plain.other_ids if paper else ())]


def _chosen(groups: list[Group], fields: dict[str, str]) -> Group:
    for group in groups:
        if group.key == fields.get("group"):
            return group
    raise Conflict("Not saved: that group has changed meanwhile. Look at the list again.")
