"""What the web server and the workers share."""

import logging
import os
import shutil
import tempfile
from pathlib import Path

import httpx
import sqlalchemy as sql
from huey.storage import BaseStorage, RedisStorage, SqliteStorage

from grader import Assignment
from grader.errors import GraderError
from grader.web.service.database import Database
from grader.web.service.jobs import Declined, Jobs
from grader.web.service.settings import LabSettings, read_settings

REQUEST_SECONDS = 10

_log = logging.getLogger("grader")


class Service:
    def __init__(self, home: Path) -> None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.home = home = home.resolve()
        self.settings = read_settings(home)
        self.labs = {name: self._load_lab(name, each) for name, each in self.settings.labs.items()}
        url = (
            os.environ.get("GRADER_DATABASE_URL") or f"sqlite:///{self._private_file('service.db')}"
        )
        self.database = Database(url)
        self.queue = self._open_queue()
        self.http = httpx.Client(timeout=REQUEST_SECONDS)
        self.jobs = Jobs(self.database, self.settings, self._enqueue)

    def require_health(self) -> None:
        """Raises `Declined` unless an upload could be stored and graded now."""
        # An upload is on disk twice for a moment, as in SQLite's log and in its database.
        needed = 2 * self.settings.largest_upload_mb * 2**20
        for name, folder in (("home", self.home), ("temporary", tempfile.gettempdir())):
            if shutil.disk_usage(folder).free < needed:
                raise Declined(503, f"The disk that holds the {name} folder is full.")
        try:
            self.database.row(sql.select(1))
        except sql.exc.OperationalError as error:
            raise Declined(503, "The database does not answer.") from error

    def _open_queue(self) -> BaseStorage:
        if not (url := os.environ.get("GRADER_REDIS_URL")):
            return SqliteStorage("grader", filename=self._private_file("queue.db"), fsync=False)
        try:
            return RedisStorage("grader", url=url)
        except ValueError as error:
            raise GraderError("GRADER_REDIS_URL must look like redis://HOST:PORT/0.") from error

    def _load_lab(self, name: str, settings: LabSettings) -> Assignment:
        data, policy = (
            self.home / path if path else None for path in (settings.data, settings.policy)
        )
        return Assignment.load(
            self.home / settings.folder if settings.folder else name, policy, data
        )

    def _private_file(self, name: str) -> str:
        """A file that only its owner can read, since it may hold keys and students' work."""
        (self.home / name).touch(mode=0o600)
        return str(self.home / name)

    def _enqueue(self, id: str) -> None:
        try:
            self.queue.enqueue(id.encode())
        except Exception as error:  # The job is stored, and the sweeper will queue it again.
            _log.warning("Job %s is not queued yet: %s", id, error)
