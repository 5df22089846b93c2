"""`grader serve` and `grader worker`."""

import ctypes
import importlib.util
import logging
import os
import platform
import signal
import socket
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from grader.api import cores, launcher_for
from grader.cli.options import Trust
from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.web.service.core import Service

_M_MMAP_THRESHOLD = -3

Home = Annotated[
    Path,
    Option(metavar="DIR", envvar="GRADER_HOME", file_okay=False, help="The service's own folder."),
]


def serve(
    home: Home,
    port: Annotated[int, Option(metavar="N", min=0, max=65535)] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    jobs: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            help="Jobs to grade at once, not counting slow ones. 0 leaves them to workers.",
        ),
    ] = None,
    trust: Trust = False,
) -> None:
    """Run the service for jobs that an LMS triggers."""
    service = open_service(home)
    import uvicorn

    from grader.web.service.app import web_app
    from grader.web.service.settings import api_token

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with ExitStack() as stack:
        listener = stack.enter_context(
            socket.create_server((host, port), family=family, backlog=2048)
        )
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        service.settings.public_url = service.settings.public_url or address
        app = web_app(service, api_token(service.home))
        if jobs != 0:
            _start_worker(stack, service, jobs, trust)
        is_set = os.environ.get("GRADER_API_TOKEN", "").strip()
        token = "GRADER_API_TOKEN" if is_set else service.home / "api-token"
        print(f"Listening on {address}. The API token is in {token}.", flush=True)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,  # LTI's addresses carry credentials.
            timeout_graceful_shutdown=5,
        )
        uvicorn.Server(config).run([listener])


def worker(
    home: Home,
    jobs: Annotated[int | None, Option(metavar="N", min=1, help="Jobs to grade at once.")] = None,
    trust: Trust = False,
) -> None:
    """Grade the service's jobs, on this or another machine."""
    if not (os.environ.get("GRADER_DATABASE_URL") or (home / "service.db").exists()):
        raise GraderError(f"{home} is no service's home, and GRADER_DATABASE_URL is not set.")
    with ExitStack() as stack:
        _start_worker(stack, open_service(home), jobs, trust)
        print("Waiting for jobs.", flush=True)
        threading.Event().wait()


def open_service(home: Path) -> "Service":
    if not all(map(importlib.util.find_spec, ("huey", "jwt", "sqlalchemy"))):
        raise GraderError("The service needs its extra. In the clone, run: pip install '.[server]'")
    from grader.web.service.core import Service

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("grader").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if platform.libc_ver()[0] == "glibc":
        # Or glibc would keep the memory of each thread's last upload, instead of giving it back.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)
    return Service(home)


def _start_worker(stack: ExitStack, service: "Service", jobs: int | None, trust: bool) -> None:
    from grader.web.service.worker import MOST_SET_ASIDE, Worker

    secrets = [path for each in service.labs.values() for path in (each.lab.folder, each.data)]
    started = Worker(
        service, lambda kept: kept.enter_context(launcher_for(trust, service.home, *secrets))
    )
    # Unconfined code is timed by the clock, so sharing a core could change its score.
    stack.enter_context(started.running(jobs or cores(), 0 if trust else MOST_SET_ASIDE))
