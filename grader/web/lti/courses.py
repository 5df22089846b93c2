"""Which course each assignment belongs to, so that an operator can delete a course's data."""

from typing import NamedTuple

import sqlalchemy as sql

from grader.web.service.database import Database, actions, assignments, deliveries, jobs, uploads

#: Added to an assignment's id for what its staff hand in.
TRIAL = "/trial"


class Course(NamedTuple):
    #: What `grader forget` takes.
    key: str
    about: str
    assignments: list[str]
    students: int
    attempts: int
    last_upload: float


def remember(database: Database, id: str, course: str, about: str) -> None:
    if not database.row(assignments.select().filter_by(id=id, about=about)):
        with database.writing() as connection:
            connection.execute(assignments.delete().filter_by(id=id))
            connection.execute(assignments.insert().values(id=id, course=course, about=about))


def courses(database: Database) -> list[Course]:
    """Version 0.1.0 recorded no courses, so an assignment not opened since is listed alone."""
    known = {row.id: (row.course, row.about) for row in database.rows(assignments.select())}
    columns = sql.select(jobs.c.assignment, jobs.c.lab, jobs.c.student, jobs.c.created_at)
    handed_in: dict[str, list[sql.Row[tuple[str, str, str, float]]]] = {}
    for row in database.rows(columns.where(jobs.c.assignment != "")):
        id = row.assignment.removesuffix(TRIAL)
        key, _ = known.setdefault(id, (id[:12], f"an assignment on {row.lab}, course unknown"))
        handed_in.setdefault(key, []).append(row)
    return [
        Course(
            key,
            about,
            [id for id, (course, _) in known.items() if course == key],
            len({row.student for row in handed_in.get(key, ())}),
            len(handed_in.get(key, ())),
            max((row.created_at for row in handed_in.get(key, ())), default=0),
        )
        for key, about in sorted(dict(known.values()).items(), key=lambda course: course[1])
    ]


def forget(database: Database, course: Course) -> None:
    own = jobs.c.assignment.in_([id + end for id in course.assignments for end in ("", TRIAL)])
    numbers = sql.select(jobs.c.number).where(own)
    with database.writing() as connection:
        connection.execute(deliveries.delete().where(deliveries.c.job.in_(numbers)))
        connection.execute(uploads.delete().where(uploads.c.job.in_(numbers)))
        connection.execute(jobs.delete().where(own))
        connection.execute(actions.delete().where(actions.c.assignment.in_(course.assignments)))
        connection.execute(assignments.delete().where(assignments.c.id.in_(course.assignments)))
    database.compact()
