"""How often the grader agrees with a real course about its students' programs, and how fast.

    python -m tests.benchmarks.real_programs FOLDER [--peers FOLDER_OF_THE_PEERS_COMMANDS]

FOLDER holds `question_1` and `question_2` from `data.zip` in github.com/githubhuyang/refactory.
The data is from Hu, Ahmed, Mechtaev, Leong and Roychoudhury, "Re-factoring based Program Repair
applied to Programming Assignments", ASE 2019.

Each question becomes a lab with the course's own calls and reference. The course called a program
right if it passed every call, so here a program is right if it gets full marks. The programs run
only in the grader's sandbox. The exit status is 1 if the goal for agreement is missed.

So pytest, which confines nothing, is timed on the course's reference with the same calls. That can
only favour it: a right program takes no less time, and a wrong one fails or never ends.
"""

import argparse
import ast
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks.timing import (
    CORES,
    compile_everything,
    compile_peers,
    print_comparison,
    seconds,
    time_pytest,
)
from tests.commands import GRADER, results_in, write

LEAST_AGREEING = 0.99
MOST_HELD = 0.01
ROUNDS, PYTEST_RUNS = 3, 12 * CORES

BIRTHDAYS = "possible_birthdays: tuple[tuple[str, str], ...]"
SIGNATURES = {
    "question_1": {"search": "(x: int, seq: Sequence[int]) -> int"},
    "question_2": {
        "unique_day": f"(day: str, {BIRTHDAYS}) -> bool",
        "unique_month": f"(month: str, {BIRTHDAYS}) -> bool",
        "contains_unique_day": f"(month: str, {BIRTHDAYS}) -> bool",
    },
}

LAB = """\
from collections.abc import Sequence

from grader.lab import Case, Lab, task

from . import reference

{preamble}
{tasks}
lab = Lab({title!r}, tasks=[{names}])
"""

TASK = '''
@task(points=1, public=[{public}], hidden={hidden})
def {name}{signature}:
    """{name}"""
    return reference.{name}({arguments})

'''


def preamble(question: Path) -> str:
    """What the course put before each program."""
    path = question / "code" / "global.py"
    return path.read_text() + "\n" if path.exists() else ""


def write_lab(question: Path, lab: Path, generator: str = "") -> None:
    """Each task's first call is public, and its others are hidden.

    `generator` is the source of `drawn(rng, task)`, which yields more hidden cases.
    """
    calls = [path.read_text().strip() for path in sorted(question.glob("ans/input_*.txt"))]
    signatures = SIGNATURES[question.name]
    cases: dict[str, list[str]] = {name: [] for name in signatures}
    for call in calls:
        function = call.partition("(")[0]
        cases[function].append("Case" + call.removeprefix(function))
    tasks = ""
    for name, signature in signatures.items():
        tree = ast.parse(f"def {name}{signature}: ...")
        hidden = f"[{', '.join(cases[name][1:])}]"
        tasks += TASK.format(
            name=name,
            signature=signature,
            arguments=", ".join(node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)),
            public=cases[name][0],
            hidden=f"lambda rng: [*{hidden}, *drawn(rng, {name!r})]" if generator else hidden,
        )
    lab.mkdir(parents=True)
    shutil.copy(question / "code" / "reference" / "reference.py", lab)
    (lab / "lab.py").write_text(
        LAB.format(
            preamble=preamble(question) + generator,
            tasks=tasks,
            title=question.name,
            names=", ".join(signatures),
        )
    )


def write_class(question: Path, submissions: Path) -> dict[str, bool]:
    """Hand in every program, and return whether the course called each right."""
    submissions.mkdir()
    before = preamble(question).encode()
    right = {}
    for group in ("correct", "wrong"):
        for program in sorted((question / "code" / group).glob("*.py")):
            (submissions / program.name).write_bytes(before + program.read_bytes())
            right[program.stem] = group == "correct"
    return right


def grade(lab: Path, programs: list[Path]) -> tuple[float, dict]:
    """The time of one whole command for these programs, and its results."""
    with tempfile.TemporaryDirectory() as name:
        submissions, out = Path(name, "class"), Path(name, "grades")
        submissions.mkdir()
        for program in programs:
            shutil.copy(program, submissions)
        took = seconds(*GRADER, "grade", lab, submissions, "--out", out, expect=(0, 1))
        return took, results_in(out)


def pytest_seconds(question: Path, commands: Path) -> float:
    """For one program, with all cores at work."""
    tests = "from answer import *\n"
    for number, call in enumerate(sorted(question.glob("ans/input_*.txt"))):
        expected = call.with_name(call.name.replace("input", "output")).read_text().strip()
        tests += f"def test_{number}(): assert {call.read_text().strip()} == {expected}\n"
    answer = preamble(question) + (question / "code/reference/reference.py").read_text()
    with tempfile.TemporaryDirectory() as name:
        files = {"answer.py": answer, "test_lab.py": tests}
        folders = [write(Path(name, str(number)), files) for number in range(PYTEST_RUNS)]
        took, passing = time_pytest(commands, folders)
    assert passing == set(folders)
    return took / PYTEST_RUNS


def measure(question: Path, work: Path, peers: Path | None, times: dict) -> Counter[str]:
    """Grades one question. For each kind and round, `times` gets the programs and both times."""
    lab, submissions = work / "labs" / question.name, work / "class"
    write_lab(question, lab)
    is_right = write_class(question, submissions)
    right, wrong = (
        [submissions / f"{student}.py" for student in is_right if is_right[student] == which]
        for which in (True, False)
    )
    results = {}
    for number in range(ROUNDS):
        theirs = pytest_seconds(question, peers) if peers else 0
        # Endless loops make the wrong programs slow, so each round takes only its share of them.
        for kind, programs in ("right programs", right), ("wrong programs", wrong[number::ROUNDS]):
            ours, found = grade(lab, programs)
            results |= found
            times[kind][number].append((len(programs), len(programs) * theirs, ours))
    return Counter(outcome(student, results[student], is_right[student]) for student in is_right)


def outcome(student: str, result: dict, course_says_right: bool) -> str:
    """It lists a program that is held or judged otherwise."""
    if result["status"] != "graded":
        print(f"  {student}: held, {', '.join(hold['cause'] for hold in result['holds'])}")
        return "held"
    if (result["score"] == result["max_score"]) == course_says_right:
        return "agree"
    verdicts = ", ".join(f"{id} {task['verdict']}" for id, task in result["tasks"].items())
    print(f"  {student}: disagrees, {verdicts}")
    return "disagree"


def summary(counts: Counter[str]) -> str:
    total = counts.total()
    shares = (
        f"{counts[outcome]} {outcome} ({counts[outcome] / total:.2%})"
        for outcome in ("agree", "disagree", "held")
    )
    return f"{total} programs, {', '.join(shares)}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the grader with a real course.")
    parser.add_argument("folder", type=Path, help="holds question_1 and question_2")
    parser.add_argument("--peers", type=Path, help="the folder that holds pytest, to time it too")
    options = parser.parse_args()
    folder, peers = options.folder, options.peers and options.peers.absolute()
    for name in SIGNATURES:
        if not (folder / name / "ans").is_dir():
            parser.error(f"{folder / name / 'ans'} is not a folder")

    compile_everything()
    if peers:
        compile_peers(peers)
    overall: Counter[str] = Counter()
    times: dict = defaultdict(lambda: [[] for _ in range(ROUNDS)])
    for name in SIGNATURES:
        with tempfile.TemporaryDirectory() as work:
            counts = measure(folder / name, Path(work), peers, times)
        print(f"{name}: {summary(counts)}", flush=True)
        overall += counts
    for kind, rounds in times.items() if peers else ():
        sums = (map(sum, zip(*questions, strict=True)) for questions in rounds)
        print_comparison(kind, "pytest", [(theirs / n, ours / n) for n, theirs, ours in sums])
    total = overall.total()
    met = overall["agree"] >= LEAST_AGREEING * total and overall["held"] <= MOST_HELD * total
    print(f"In all: {summary(overall)}")
    print(
        f"The goal, at least {LEAST_AGREEING:.0%} agreeing and at most {MOST_HELD:.0%} held,",
        "is met." if met else "is missed.",
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
