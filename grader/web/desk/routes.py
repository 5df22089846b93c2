"""The desk's addresses. They are all in one folder, so its pages need not know where that is."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import HTMLResponse

from grader.course.kept_work import SHOWN
from grader.reports.feedback import feedback_page
from grader.reports.listings import file_names
from grader.reports.table import grades_csv
from grader.web.desk import views
from grader.web.desk.alike import alike_routes
from grader.web.desk.exchange import Posted, back, download, seated
from grader.web.desk.forms import Form, paper_of
from grader.web.desk.seat import HIDING_COOKIE, Seat


def desk_routes(take_seat: Callable[..., Seat]) -> APIRouter:
    routes = alike_routes(take_seat)
    Taken = Annotated[Seat, Depends(take_seat)]

    @routes.get("/")
    def queue(seat: Taken) -> Response:
        with seated(seat):
            return views.queue_page(seat)

    @routes.get("/work")
    def work(seat: Taken) -> Response:
        with seated(seat):
            return views.work_page(seat, seat.request.query_params)

    @routes.get("/students")
    def students(seat: Taken) -> Response:
        with seated(seat):
            return views.students_page(seat, seat.request.query_params)

    @routes.get("/history")
    def history(seat: Taken) -> Response:
        with seated(seat):
            return views.history_page(seat, seat.request.query_params)

    @routes.get("/grades.csv")
    def grades(seat: Taken) -> Response:
        with seated(seat):
            results = (paper.final(seat.marking.marks) for paper in seat.marking.papers.values())
            return download(grades_csv(results), "grades.csv", "text/csv")

    @routes.get("/feedback")
    def feedback(seat: Taken, student: str = "") -> Response:
        with seated(seat):
            page = feedback_page(views.whole_paper(seat.marking, student)[1])
        return HTMLResponse(page, headers={"Content-Security-Policy": f"{seat.framing}; sandbox"})

    @routes.get("/file")
    def file(seat: Taken, student: str = "", number: str = "") -> Response:
        with seated(seat):
            kept = seat.marking.source.work(paper_of(seat.marking, student).student)
        name = {str(n): each for n, each in enumerate(file_names(kept))}.get(number, "")
        if name not in kept.files:
            raise HTTPException(404, "That file is not kept here. Open the submission itself.")
        suffix = views.suffix_of(name)
        # Never a type that the file chooses: as a page or an SVG, it could run a script.
        if suffix in SHOWN:
            response = Response(kept.files[name], media_type=SHOWN[suffix])
        else:
            response = download(kept.files[name], f"file{suffix}", "application/octet-stream")
        framing = seat.framing.replace("'none'", "") + " 'self'"
        response.headers["Content-Security-Policy"] = f"{framing}; default-src 'none'; sandbox"
        return response

    @routes.post("/decide")
    def decide(seat: Taken, fields: Posted) -> Response:
        with seated(seat):
            try:
                decisions = Form(seat, fields).decisions()
                since = int(fields.get("since") or len(seat.marking.marks.log))
            except ValueError as error:
                raise HTTPException(422, f"Not saved: {error}.") from error
            seat.marking.decide(seat.marker, since, decisions)
        return back(fields, "saved")

    @routes.post("/undo")
    def undo(seat: Taken, fields: Posted) -> Response:
        with seated(seat):
            seat.marking.undo(seat.marker)
        return back(fields, "undone")

    @routes.post("/names")
    def names(seat: Taken, fields: Posted) -> Response:
        response = back(fields)
        cookie = f"{HIDING_COOKIE}={int(not seat.hides_names)}; {seat.cookie}"
        response.headers.append("Set-Cookie", cookie)
        return response

    return routes
