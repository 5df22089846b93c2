"""The tables, on SQLite or PostgreSQL. They hold everything: the queue has only job ids."""

import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, Protocol

import sqlalchemy as sql
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from grader.errors import GraderError

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}

_log = logging.getLogger("grader")
metadata = sql.MetaData()

#: The schema's version, and the secrets that all processes share.
facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
jobs = Table(
    "jobs",
    metadata,
    # The order of handing in, which decides which attempt is the latest.
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("lab", Text, nullable=False),
    # Where it was handed in: empty for the API, else an LTI assignment.
    Column("assignment", Text, nullable=False),
    Column("student", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("idempotency_key", Text, unique=True),
    Column("request_digest", Text, nullable=False),
    Column("destination", JSON(none_as_null=True)),
    Column("state", Text, nullable=False, index=True),
    Column("tries", Integer, nullable=False, default=0),
    # The end of its lease. After that, its worker or its place in the queue is taken to be lost.
    Column("held_until", Double, nullable=False),
    Column("score", Double),
    Column("result", LargeBinary),
    # What the grader found, before the policy and the decisions. Only staff may see it.
    Column("found", LargeBinary),
    Column("graded_at", Double),
    # So that a list of attempts need not load the uploads.
    Column("file_names", Text, nullable=False, server_default=""),
    # Staff have made a decision that its result does not include yet.
    Column("is_stale", Boolean, nullable=False, server_default=sql.false(), index=True),
    # The policy counts the best attempt, and this is not it.
    Column("is_passed_over", Boolean, nullable=False, server_default=sql.false()),
    sql.Index("attempts", "assignment", "student"),
)
uploads = Table(
    "uploads",
    metadata,
    Column("job", ForeignKey("jobs.number"), primary_key=True),
    Column("name", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
#: The outbox. A row is one place that a result goes to, such as one student's gradebook cell.
deliveries = Table(
    "deliveries",
    metadata,
    Column("key", Text, primary_key=True),
    # The job whose result it is to get.
    Column("job", ForeignKey("jobs.number"), nullable=False),
    # The time that the result is dated with. It is the same on every try.
    Column("stamp", Double, nullable=False),
    # When to try next. Null once the result has arrived, or has been given up with an error.
    Column("due_at", Double, index=True),
    Column("held_until", Double, nullable=False, default=0),
    Column("tries", Integer, nullable=False, default=0),
    Column("error", Text, nullable=False, default=""),
    # The score in a few words, which shows whether a regrade or a decision has changed it.
    Column("summary", Text, nullable=False, server_default=""),
    # An earlier score of the same job has arrived.
    Column("is_update", Boolean, nullable=False, server_default=sql.false()),
)
#: What was decided at each LTI assignment's desk, in order.
actions = Table(
    "actions",
    metadata,
    Column("assignment", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("action", LargeBinary, nullable=False),
)
#: The course of each LTI assignment.
assignments = Table(
    "assignments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("course", Text, nullable=False),
    Column("about", Text, nullable=False),
)
#: The LTI platforms that the operator has registered.
platforms = Table(
    "platforms",
    metadata,
    Column("issuer", Text, primary_key=True),
    Column("client_id", Text, primary_key=True),
    Column("details", JSON, nullable=False),
)
#: The nonces of recent LTI launches, so that none is accepted twice.
nonces = Table(
    "nonces",
    metadata,
    Column("nonce", Text, primary_key=True),
    Column("used_at", Double, nullable=False, index=True),
)


def summary_of(result: bytes) -> str:
    """All that a gradebook is told of a result, such as `18 of 20, graded`."""
    fields = json.loads(result)
    points = fields["score"] or fields.get("score_so_far") or 0
    return f"{points:g} of {fields['max_score']:g}, {fields['status']}"


def _add_the_desk(connection: Connection) -> None:
    added = jobs.c["found", "graded_at", "file_names", "is_stale", "is_passed_over"]
    for column in (*added, deliveries.c.summary, deliveries.c.is_update):
        definition = sql.schema.CreateColumn(column).compile(connection)
        connection.exec_driver_sql(f"ALTER TABLE {column.table.name} ADD COLUMN {definition}")
    connection.exec_driver_sql("CREATE INDEX ix_jobs_is_stale ON jobs (is_stale)")
    metadata.create_all(connection, [actions, assignments])
    upload_name = sql.select(uploads.c.name).where(uploads.c.job == jobs.c.number)
    connection.execute(jobs.update().values(file_names=upload_name.scalar_subquery()))
    # Without summaries, a regrade would resend every score, over grades changed in the LMS.
    for key, job in connection.execute(sql.select(deliveries.c.key, deliveries.c.job)).all():
        if result := connection.scalar(sql.select(jobs.c.result).filter_by(number=job)):
            connection.execute(
                deliveries.update().filter_by(key=key).values(summary=summary_of(result))
            )


#: Each brings the schema up one version. A released one is never edited.
MIGRATIONS: list[Callable[[Connection], None]] = [_add_the_desk]


class Job(Protocol):
    """A row of `jobs`, as far as code reads it."""

    number: int
    id: str
    lab: str
    assignment: str
    student: str
    name: str
    created_at: float
    destination: dict[str, Any] | None
    state: Literal["queued", "running", "done", "held", "failed"]
    tries: int
    file_names: str
    #: For a held job, its points so far.
    score: float | None
    result: bytes | None
    found: bytes | None
    is_passed_over: bool


class Database:
    def __init__(self, url: str) -> None:
        self._engine = sql.create_engine(
            _with_driver(url),
            hide_parameters=True,  # Or a logged error could quote a key.
            pool_pre_ping=True,
            pool_size=4,  # Each connection that is kept may still hold a copy of its last upload.
            max_overflow=76,
        )
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        if self._is_sqlite:
            sql.event.listen(self._engine, "connect", _set_up_sqlite)
        try:
            self._migrate()
        except sql.exc.SQLAlchemyError as error:
            cause = getattr(error, "orig", None) or type(error).__name__
            raise GraderError(f"The database cannot be opened: {cause}") from error

    def rows(self, query: sql.Executable) -> list[Any]:
        with self._engine.connect() as connection:
            return list(connection.execute(query))

    def row(self, query: sql.Executable) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(query)), None)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction. Only one runs at a time, across all machines, so keep it short."""
        with self._engine.begin() as connection:
            lock = (
                "BEGIN IMMEDIATE" if self._is_sqlite else "SELECT pg_advisory_xact_lock(20270102)"
            )
            connection.exec_driver_sql(lock)
            yield connection

    def write(self, statement: sql.Executable) -> int:
        """Returns how many rows it changed."""
        with self.writing() as connection:
            return connection.execute(statement).rowcount

    @contextmanager
    def leasing(self, row: sql.Update, seconds: float) -> Iterator[None]:
        """Keeps the row's `held_until` in the future. If this process dies, the lease runs out."""
        finished = threading.Event()

        def keep_renewing() -> None:
            while not finished.wait(seconds / 4):
                try:
                    self.write(row.values(held_until=time.time() + seconds))
                except Exception as error:
                    _log.warning("A lease could not be renewed: %s", error)

        thread = threading.Thread(target=keep_renewing, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def compact(self) -> None:
        """Removes deleted rows from SQLite's file too. PostgreSQL vacuums by itself."""
        if self._is_sqlite:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def fact(self, name: str, make: Callable[[], str]) -> str:
        """A value that all processes share. The first one to ask for it calls `make`."""
        with self.writing() as connection:
            value: str | None = connection.scalar(sql.select(facts.c.value).filter_by(name=name))
            if value is None:
                connection.execute(facts.insert().values(name=name, value=(value := make())))
            return value

    def _migrate(self) -> None:
        latest = len(MIGRATIONS) + 1
        with self.writing() as connection:
            if not sql.inspect(connection).has_table(facts.name):
                metadata.create_all(connection)
                connection.execute(facts.insert().values(name="schema", value=str(latest)))
            version = int(
                connection.scalar(sql.select(facts.c.value).filter_by(name="schema")) or 0
            )
            if version > latest:
                raise GraderError("The database was written by a newer version of the grader.")
            for migrate in MIGRATIONS[version - 1 :]:
                migrate(connection)
            connection.execute(facts.update().filter_by(name="schema").values(value=str(latest)))


def _with_driver(url: str) -> sql.URL:
    try:
        parsed = sql.make_url(url)
        return parsed.set(drivername=_DRIVERS[parsed.get_backend_name()])
    except (sql.exc.ArgumentError, ValueError, KeyError) as error:
        raise GraderError(
            "GRADER_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from error


def _set_up_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # Transactions begin where `writing` says so.
    for pragma in ("busy_timeout = 60000", "journal_mode = WAL", "synchronous = FULL"):
        connection.execute(f"PRAGMA {pragma}")
