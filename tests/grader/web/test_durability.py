"""A burst of jobs through kills and an outage. BURST_JOBS=500 runs it at full size."""

import os
import re
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import redis

from grader.web.service.database import Database, deliveries, jobs
from tests.commands import RIGHT_TOY
from tests.grader.web.lti.platform import Platform
from tests.grader.web.running import TOY_ONLY, Running, free_port, postgres_and_redis, serve, until

JOBS = int(os.environ.get("BURST_JOBS", 60))
#: A student's first attempt is slow, so that a kill finds some being graded.
FIRST = "import time\ntime.sleep(0.2)\ndef scale(x, factor):\n    return x * factor\n"
SECONDS = {5: RIGHT_TOY.partition("def scale")[0], 2: RIGHT_TOY.partition("def centre")[0]}


def hand_in(visitor, source, form_id):
    """As a student does when the page fails to load: again, until it is accepted."""

    def accepted():
        try:
            return visitor.upload(source, form_id=form_id).status_code == 303
        except httpx.TransportError:
            return False

    until(accepted)


def burst(home, environment, workers):
    port = free_port()
    with Platform(port) as lms, ExitStack() as stack:

        def start():
            settings = f"{lms.settings}lease_seconds = 2\n{TOY_ONLY}"
            options = ("--jobs", 0 if workers else 2)
            started = [serve(home, settings, *options, port=port, **environment)]
            started += (Running("worker", home, "--jobs", 1, **environment) for _ in range(workers))
            return [stack.enter_context(each) for each in started]

        processes = start()
        database = Database(environment.get("GRADER_DATABASE_URL", f"sqlite:///{home}/service.db"))
        lms.register(home, env=os.environ | environment)
        deserved = {f"s{number}": (5, 2)[number % 2] for number in range(JOBS // 2)}
        visitors = {student: lms.launch(student) for student in deserved}

        def states():
            return Counter(job.state for job in database.rows(jobs.select()))

        def both_attempts(student):
            hand_in(visitors[student], FIRST, "first")
            hand_in(visitors[student], SECONDS[deserved[student]], "second")

        with ThreadPoolExecutor(16) as pool:
            handed_in = pool.map(both_attempts, deserved)
            # Once while uploads still arrive, and once while the platform is down.
            for done in (0, JOBS // 3):
                until(lambda done=done: (now := states())["done"] >= done and now["running"])
                for process in processes:
                    process.stop(signal.SIGKILL)
                assert states()["done"] < JOBS
                if "GRADER_REDIS_URL" in environment:
                    redis.from_url(environment["GRADER_REDIS_URL"]).flushall()
                lms.is_down = True
                processes = start()
            list(handed_in)
        time.sleep(1)
        assert any(row.error for row in database.rows(deliveries.select()))
        lms.is_down = False
        until(lambda: states() == {"done": JOBS}, seconds=300)
        until(lambda: not any(row.due_at for row in database.rows(deliveries.select())), 300)

    assert lms.gradebook() == deserved
    assert max(Counter((s["userId"], s["scoreGiven"]) for s in lms.scores).values()) == 1
    stored = database.rows(jobs.select().order_by(jobs.c.number))
    for student, score in deserved.items():
        assert [job.score for job in stored if job.student.endswith(student)] == [1, score]
    assert any(job.tries > 1 for job in stored)
    logs = "".join(path.read_text() for path in home.glob("*.log"))
    assert max(Counter(re.findall(r"INFO Job (\w+):", logs)).values()) == 1


def test_on_sqlite_each_job_is_graded_once_and_its_score_arrives(tmp_path):
    burst(tmp_path, {}, workers=0)


def test_on_postgresql_and_redis_with_two_workers_too(tmp_path):
    with postgres_and_redis() as environment:
        burst(tmp_path, environment, workers=2)
