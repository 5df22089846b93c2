"""The tables, on SQLite or PostgreSQL. They are the record: the queue only carries ids."""

import json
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
    # When the sweeper may queue it again: the end of a worker's lease, or of a message's patience.
    Column("held_until", Double, nullable=False),
    Column("score", Double),
    Column("result", LargeBinary),
    # What the grader found, before the policy and the decisions. Only staff may see it.
    Column("found", LargeBinary),
    Column("graded_at", Double),
    # So that a list of attempts need not load the uploads.
    Column("file_names", Text, nullable=False, server_default=""),
    # A decision bears on it that its result does not follow yet.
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
    # The latest job that is meant for it.
    Column("job", ForeignKey("jobs.number"), nullable=False),
    Column("stamp", Double, nullable=False),
    # Null once it has arrived, or has been given up with an error.
    Column("due_at", Double, index=True),
    Column("held_until", Double, nullable=False, default=0),
    Column("tries", Integer, nullable=False, default=0),
    Column("error", Text, nullable=False, default=""),
    # Tells whether the job's score has changed since it was posted.
    Column("gist", Text, nullable=False, server_default=""),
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
#: Those of recent LTI launches, so that none is accepted twice.
nonces = Table(
    "nonces",
    metadata,
    Column("nonce", Text, primary_key=True),
    Column("used_at", Double, nullable=False, index=True),
)


def gist_of(result: bytes) -> str:
    """What a gradebook is told of a result."""
    fields = json.loads(result)
    points = fields["score"] or fields.get("score_so_far") or 0
    return f"{points:g} of {fields['max_score']:g}, {fields['status']}"


def _add_the_desk(connection: Connection) -> None:
    added = jobs.c["found", "graded_at", "file_names", "is_stale", "is_passed_over"]
    for column in (*added, deliveries.c.gist, deliveries.c.is_update):
        definition = sql.schema.CreateColumn(column).compile(connection)
        connection.exec_driver_sql(f"ALTER TABLE {column.table.name} ADD COLUMN {definition}")
    connection.exec_driver_sql("CREATE INDEX ix_jobs_is_stale ON jobs (is_stale)")
    metadata.create_all(connection, [actions, assignments])
    upload_name = sql.select(uploads.c.name).where(uploads.c.job == jobs.c.number)
    connection.execute(jobs.update().values(file_names=upload_name.scalar_subquery()))
    # Or a regrade would send every score again, over grades that were changed in the LMS.
    for key, job in connection.execute(sql.select(deliveries.c.key, deliveries.c.job)).all():
        if result := connection.scalar(sql.select(jobs.c.result).filter_by(number=job)):
            connection.execute(deliveries.update().filter_by(key=key).values(gist=gist_of(result)))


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
        """The first, or None."""
        return next(iter(self.rows(query)), None)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One writer at a time, across machines. Writes are short, and so none can race another."""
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

    def compact(self) -> None:
        """So that what was deleted is gone from SQLite's file too. PostgreSQL sees to its own."""
        if self._is_sqlite:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def fact(self, name: str, make: Callable[[], str]) -> str:
        """Made once, by whichever process asks first."""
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
