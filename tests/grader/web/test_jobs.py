"""The races that a burst only sometimes hits, each made certain."""

import random
import time
from collections import deque
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from grader.model.results import Result
from grader.web.service.database import Database
from grader.web.service.database import jobs as table
from grader.web.service.jobs import Jobs, NewJob, attempt_that_counts
from grader.web.service.outbox import Destination, Outbox
from grader.web.service.settings import LabSettings, Settings

RESULT = Result(student="s", lab="toy", title="", status="graded", score=0, max_score=5)


@pytest.fixture
def database(tmp_path):
    return Database(f"sqlite:///{tmp_path}/test.db")


def jobs_on(database, lease=60):
    return Jobs(
        database, Settings(labs={"toy": LabSettings()}, lease_seconds=lease), lambda _: None
    )


def claimed(jobs):
    new = NewJob("toy", "s", "a.py", b"", destination=Destination("score", key="cell"))
    return jobs.claim(jobs.submit(new).id)


def test_a_worker_that_lost_its_lease_stores_nothing(database):
    jobs = jobs_on(database)
    stalled = claimed(jobs_on(database, lease=-1))
    successor = jobs.claim(stalled.id)
    assert jobs.claim(stalled.id) is None
    assert not jobs.finish(stalled, replace(RESULT, score=1))
    assert jobs.finish(successor, replace(RESULT, score=2))
    assert jobs.claim(stalled.id) is None
    assert jobs.find(stalled.id).score == 2


@pytest.mark.parametrize("seed", range(5))
def test_students_take_turns_and_every_job_is_graded_in_its_students_order(database, seed):
    rng, queue = random.Random(seed), deque()
    jobs = Jobs(database, Settings(labs={"toy": LabSettings()}), queue.append)
    waiting, running = {student: [] for student in "abcd"}, []
    while (is_open := len(database.rows(table.select())) < 30) or queue or running:
        step = rng.choice(["submit"] * is_open + ["claim"] * bool(queue) + ["end"] * bool(running))
        if step == "submit":
            student = rng.choice("aaaabcd")
            waiting[student].append(jobs.submit(NewJob("toy", student, "a.py", b"")).id)
        elif step == "claim":
            running.append(jobs.claim(queue.popleft()))
        elif (job := running.pop(rng.randrange(len(running)))) and rng.random() < 0.2:
            jobs.give_back(job)
        else:
            assert jobs.finish(job, RESULT)
            assert waiting[job.student].pop(0) == job.id
        in_hand = [*queue, *(job.id for job in running)]
        assert sorted(in_hand) == sorted(own[0] for own in waiting.values() if own)


def test_only_newer_attempts_are_sent_even_if_one_finishes_during_a_send(database):
    jobs, sent = jobs_on(database), []
    first, second, third = (claimed(jobs) for _ in range(3))

    def send(job, destination, stamp):
        if job.id == second.id:
            jobs.finish(third, replace(RESULT, score=3))
            time.sleep(0.1)
        sent.append((job.score, stamp, time.time()))

    outbox = Outbox(database, {"score": send}, lease=60)
    jobs.finish(second, replace(RESULT, score=2))
    assert outbox.send_next()
    jobs.finish(first, replace(RESULT, score=1))
    time.sleep(1.05)
    assert (outbox.send_next(), outbox.send_next()) == (True, False)
    assert [score for score, *_ in sent] == [2, 3]
    assert sent[1][1] >= sent[0][2] + 1


@pytest.mark.parametrize(
    ("attempts", "counted"),
    [
        ([("done", 6), ("held", 4)], 0),
        ([("done", 3), ("held", 4), ("held", 2)], 1),
        ([("held", 4), ("done", 3), ("failed", None), ("queued", None)], 1),
    ],
)
def test_the_latest_attempt_counts_unless_it_is_held_and_lower(attempts, counted):
    rows = [SimpleNamespace(state=state, score=score) for state, score in attempts]
    assert attempt_that_counts(rows) is rows[counted]
