"""When the machine fails or forbids, nobody gets a zero and no process is left behind."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.course.grading import Grader
from grader.intake.submission import submission_at
from grader.lab.loading import load_lab
from grader.run.process import GraderFault
from grader.run.sandbox import confined
from tests.commands import GRADER, RIGHT_TOY, TOY_LAB, results_in, write
from tests.grader.sandbox.probes import (
    children,
    eventually,
    is_running,
    lean_interpreter,
    loaded,
    sandbox_without,
    submission,
    toy_plan,
)

#: Says that it has started, then outlasts the test. A closed channel does not end it.
WAITING = "open('started', 'w'); time.sleep(60)"


def waiting_runner(scratch_parent, server):
    assert eventually(lambda: list(scratch_parent.glob("**/started")))
    (runner,) = filter(is_running, children(server()))
    return runner


def test_a_finished_runner_is_killed_with_its_threads(box):
    code = "threading.Thread(target=time.sleep, args=[60]).start(); " + WAITING
    with loaded(box, code) as (runner, _):
        runner.send(b'{"type":"Calls","calls":[{"task":"mean","args":[]}]}\n')
        assert eventually((runner._folder / "started").exists)
        assert is_running(runner._pid)
    assert eventually(lambda: not is_running(runner._pid))


@pytest.mark.parametrize("guards", [[], ["death signal"]])
def test_a_runner_dies_with_the_warm_interpreter(guards):
    with sandbox_without(*guards) as box, loaded(box, "print('alive')") as (runner, call):
        lean_interpreter(box).kill()
        lean_interpreter(box).wait()
        if guards:
            assert call().printed == "alive\n"
        else:
            assert eventually(lambda: not is_running(runner._pid))


def test_killing_the_grader_leaves_no_process_and_no_scratch_folder(tmp_path):
    # At the top level, where the time limit is long.
    write(tmp_path, {"class/waits.py": submission("return 0") + "\n" + WAITING})
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    command = [*GRADER, "grade", TOY_LAB, tmp_path / "class", "--out", tmp_path / "out"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as grader:
        try:
            runner = waiting_runner(temporary, lambda: children(grader.pid)[0])
            (server,) = children(grader.pid)
        finally:
            grader.kill()
    assert eventually(lambda: not is_running(runner) and not is_running(server))
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("victim", ["runner", "warm interpreter"])
def test_a_kill_from_outside_gives_no_grade(tmp_path, victim):
    write(tmp_path, {"waits.py": submission(WAITING), "right.py": RIGHT_TOY})
    with ThreadPoolExecutor() as pool, sandbox_without() as box:
        grader = Grader(toy_plan(20), load_lab(TOY_LAB), box)
        grading = pool.submit(grader.grade, submission_at(tmp_path / "waits.py"))
        runner = waiting_runner(box._scratch_root, lambda: lean_interpreter(box).pid)
        os.kill(runner if victim == "runner" else lean_interpreter(box).pid, signal.SIGKILL)
        assert (grading.result().status, grading.result().score) == ("not_graded", None)
        following = grader.grade(submission_at(tmp_path / "right.py"))
    assert following.score == (6 if victim == "runner" else None)


def test_a_runner_that_gets_no_turn_is_the_machines_fault(box, monkeypatch):
    with loaded(box, "pass", seconds=0.05) as (runner, call):
        monkeypatch.setattr(confined, "WALL_BACKSTOP", 4)
        os.kill(runner._pid, signal.SIGSTOP)
        with pytest.raises(GraderFault, match="too busy"):
            call()


@pytest.mark.parametrize("code", ["os._exit(137)", "ctypes.string_at(0)", "os.abort()"])
def test_a_student_cannot_pass_a_crash_off_as_the_graders(box, tmp_path, code):
    write(tmp_path, {"crashes.py": submission(code)})
    grader = Grader(toy_plan(20), load_lab(TOY_LAB), box)
    result = grader.grade(submission_at(tmp_path / "crashes.py"))
    assert (result.status, result.score) == ("graded", 0)


def test_a_runner_cannot_kill_itself_as_the_machine_would(box, tmp_path):
    write(tmp_path, {"kills.py": submission("os.kill(os.getpid(), 9)")})
    result = Grader(toy_plan(20), load_lab(TOY_LAB), box).grade(
        submission_at(tmp_path / "kills.py")
    )
    assert ([hold.cause for hold in result.holds], result.score_so_far) == (["sandbox"], 0)


#: Real filters that make the kernel answer as one without the feature does.
LACKING = {
    "Landlock": f"rules.add_rule(ERRNO({errno.ENOSYS}), 'landlock_create_ruleset')",
    "seccomp": (
        f"rules.add_rule(ERRNO({errno.ENOSYS}), 'seccomp');"
        f"rules.add_rule(ERRNO({errno.EINVAL}), 'prctl', Arg(0, EQ, 22))"
    ),
}


def grader_lacking(feature, *args):
    code = (
        f"from pyseccomp import *; rules = SyscallFilter(ALLOW); {LACKING[feature]}; rules.load();"
        "from grader.cli import main; main()"
    )
    command = [sys.executable, "-c", code, *args]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("feature", LACKING)
def test_a_machine_that_cannot_confine_refuses_unless_told_to_trust(tmp_path, feature):
    canary, out = tmp_path / "canary", tmp_path / "out"
    students = write(tmp_path / "class", {"ada.py": f"{RIGHT_TOY}\nopen({str(canary)!r}, 'w')"})
    grade = ["grade", TOY_LAB, students, "--out", out]
    with ThreadPoolExecutor() as pool:
        commands = [grade, ["check", TOY_LAB, students / "ada.py"]]
        refusals = list(pool.map(lambda args: grader_lacking(feature, *args), commands))
    for refusal in refusals:
        assert refusal.returncode == 2
        cause, _, ways_out = refusal.stderr.partition("Use Linux")
        assert feature in cause
        assert all(way in ways_out for way in ("WSL", "container", "--trust-submissions"))
    assert not canary.exists()
    assert not results_in(out)

    assert grader_lacking(feature, *grade, "--trust-submissions").returncode == 0
    assert results_in(out)["ada"]["score"] == 6
    assert canary.exists()
