"""The real service and workers as processes on loopback."""

import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx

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
