"""The real service and workers as processes on loopback."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from tests.commands import GRADER, TOY_LAB

TOKEN = "test-token"
TOY_ONLY = f"[labs.toy]\nfolder = '{TOY_LAB}'\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Running:
    """`grader serve` or `grader worker`. Its output goes to a file in `home`."""

    def __init__(self, command, home, *options, **environment):
        home.mkdir(exist_ok=True)
        self.home, self._log = home, home / f"{command}-{time.monotonic_ns()}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*GRADER, command, "--home", home, *map(str, options)],
                env=os.environ | {"GRADER_API_TOKEN": TOKEN} | environment,
                stdout=log,
                stderr=log,
            )
        until(lambda: self.process.poll() is not None or re.search("Listening|Waiting", self.log))
        assert self.process.poll() is None, self.log

    @property
    def log(self):
        return self._log.read_text()

    @property
    def url(self):
        return re.search(r"http://[\d.]+:\d+", self.log)[0]

    @property
    def peak_mb(self):
        """The most memory that it has held at once."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def client(self, token=TOKEN):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def serve(home, settings=TOY_ONLY, *options, port=0, **environment):
    home.mkdir(exist_ok=True)
    (home / "service.toml").write_text(settings)
    return Running("serve", home, "--port", port, *options, **environment)


def submit(client, source, student="s", name="a.py", lab="toy", **headers):
    form = {"lab": lab, "student": student}
    return client.post("/api/jobs", data=form, files={"file": (name, source)}, headers=headers)


def finished(client, id, seconds=90):
    def ended():
        job = client.get(f"/api/jobs/{id}").json()
        return job if job["state"] in ("done", "failed") else None

    return until(ended, seconds)


@contextmanager
def _started(command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def postgres_and_redis():
    """Servers of the test's own, as the environment that points at them."""
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not (any(found) and shutil.which("redis-server")):
        pytest.skip("PostgreSQL or Redis is not installed")
    programs = Path([path for path in found if path][-1]).resolve().parent
    database_port, queue_port = str(free_port()), str(free_port())
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        how = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses root.
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        set_up = [programs / "initdb", "-Ddb", "-Ugrader", "-Atrust", "-EUTF8", "--no-sync"]
        subprocess.run(set_up, check=True, capture_output=True, **how)
        listening = ["-h", "127.0.0.1", "-p", database_port]
        stack.enter_context(
            _started([programs / "postgres", "-D", "db", "-k", "", *listening], **how)
        )
        queue = ["redis-server", "--bind", "127.0.0.1", "--port", queue_port, "--save", ""]
        stack.enter_context(_started(queue, cwd=folder))
        until(lambda: not subprocess.run([programs / "pg_isready", "-q", *listening]).returncode)
        yield {
            "GRADER_DATABASE_URL": f"postgresql://grader@127.0.0.1:{database_port}/postgres",
            "GRADER_REDIS_URL": f"redis://127.0.0.1:{queue_port}/0",
        }
