"""How often a disguised copy outscores 99% of the other pairs, beside compare50 and copydetect.

    python -m tests.benchmarks.similarity CS231N [PEERS/bin]

CS231N has a folder for each student in `solutions/`, and one for each year in `starters/`, with
the files of assignment 1's `classifiers/`. None of that code is run. PEERS is an environment with
compare50 and copydetect installed.
"""

import ast
import json
import random
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader.course.similarity.profile import Starter
from grader.course.similarity.reading import Reading
from grader.course.similarity.scoring import Scores
from grader.intake.work import Work
from tests.benchmarks.copies import first_disguises, second_disguises
from tests.commands import notebook, write

COPIES = Path(__file__).with_name("copies")
CS231N_TASKS = [
    *("compute_distances_two_loops", "compute_distances_one_loop", "compute_distances_no_loops"),
    *("predict_labels", "svm_loss_naive", "svm_loss_vectorized", "softmax_loss_naive"),
    *("softmax_loss_vectorized", "LinearClassifier"),
]
MATLAB_TASKS = [
    *("compute_measurement_lr_cont", "my_parzen", "plot_estimates", "compute_Lh", "select_sigma"),
    *("plot_likelihood", "classify_bayes_parzen", "classification_error", "parzen_experiment"),
]
PEERS = sys.argv[2:3]


class Course(NamedTuple):
    """A submission is a tuple of files, each a name and a text."""

    language: str
    tasks: tuple
    starters: tuple


def files_in(folder):
    return tuple((p.name, p.read_text(errors="replace")) for p in sorted(folder.glob("*.py")))


def work_of(files):
    return Work({name: text.encode() for name, text in files})


@cache
def starter_of(course):
    return Starter([*map(work_of, course.starters)])


@cache
def profile(course, files):
    reading = Reading(work_of(files), course.language, dict.fromkeys(course.tasks, ""))
    return starter_of(course).profile(reading, {})


def our_scores(course, students):
    return Scores([profile(course, files) for files in students.values()], list(students))


def peers_scores(course, students):
    with tempfile.TemporaryDirectory() as name:
        for part, submissions in ("class", students.values()), ("starters", course.starters):
            for row, files in enumerate(submissions):
                joined = "\n".join(text for _, text in files).encode()
                write(Path(name), {f"{part}/{row:03}{Path(files[0][0]).suffix}": joined})
        command = [Path(PEERS[0], "python"), COPIES / "other_tools.py", name]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def report(label, course, classes):
    """Each class comes with its planted pairs. Every other pair counts against them."""
    found, listed = {}, []
    for students, planted in classes:
        rows = [tuple(sorted(map(list(students).index, pair))) for pair in planted]
        ours = our_scores(course, students)
        short_list = {pair[:2] for pair in ours.standing_out(len(students))}
        listed += (pair in short_list for pair in rows)
        tools = {"ours": ours.with_everyone(np.arange(len(students)))}
        for tool, scores in (tools | (peers_scores(course, students) if PEERS else {})).items():
            scores, others = np.array(scores), np.triu(np.ones_like(scores, bool), 1)
            others[*zip(*rows, strict=True)] = False
            bar = np.percentile(scores[others], 99)
            found.setdefault(tool, []).extend(scores[pair] > bar for pair in rows)
    shares = "".join(f"  {tool} {np.mean(wins):4.0%}" for tool, wins in found.items())
    print(
        f"  {label:24} of {len(listed):3}:{shares}  on our list {np.mean(listed):4.0%}", flush=True
    )


def print_short_list(course, students):
    names, pairs = list(students), our_scores(course, students).standing_out(len(students))
    listed = (f"{names[pair.first]} and {names[pair.second]} ({pair.score:.1f})" for pair in pairs)
    print(f"With nothing planted among {len(names)}, it lists:", ", ".join(listed) or "nothing")


def whole_copies(students, copies, at_once):
    for start in range(0, len(copies), at_once):
        chosen = list(copies)[start : start + at_once]
        added = {f"copy of {name}": copies[name] for name in chosen}
        yield students | added, [(name, f"copy of {name}") for name in chosen]


def partial_copies(students, sources, mixed, rng, rounds, at_once):
    """A student's own work, with some tasks replaced by a classmate's."""
    for _ in range(rounds):
        chosen = rng.sample(sources, 2 * at_once)
        planted = list(zip(chosen[:at_once], chosen[at_once:], strict=True))
        yield students | {host: mixed(source, host) for source, host in planted}, planted


def a_third(sizes, rng):
    """Tasks in a random order, as many as come nearest to a third of the total size."""
    order = rng.sample(sorted(sizes), len(sizes))
    totals = np.cumsum([sizes[task] for task in order])
    return order[: 1 + np.argmin(abs(totals - totals[-1] / 3))]


def parses(files):
    try:
        return all(ast.parse(text) for _, text in files)
    except SyntaxError:  # It is Python 2.
        return False


def definitions(trees):
    kinds = ast.FunctionDef | ast.ClassDef
    nodes = (node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, kinds))
    return {node.name: node for node in nodes if node.name in CS231N_TASKS}


def trees_of(files):
    return {name: ast.parse(text) for name, text in files}


def disguised(trees, disguises, rng):
    """It changes the trees too."""
    for tree in trees.values():
        for disguise in disguises:
            disguise(tree, rng)
    return tuple((name, ast.unparse(tree)) for name, tree in trees.items())


def as_notebook(files):
    cells = (ast.unparse(node) for _, text in files for node in ast.parse(text).body)
    return (("work.ipynb", notebook(*cells)),)


def with_disguises(course, students, disguises):
    rng = random.Random(0)
    sources = [name for name, files in students.items() if parses(files)]
    trees = (tree for files in course.starters for tree in trees_of(files).values())
    given = {line.strip() for tree in trees for line in ast.unparse(tree).splitlines()}

    def report_partial(label, size):
        def mixed(source, host):
            trees, theirs = trees_of(students[host]), definitions(trees_of(students[source]))
            ours = definitions(trees)
            chosen = a_third({task: size(theirs[task]) for task in theirs if task in ours}, rng)
            changed = {
                name: tree
                for name, tree in trees.items()
                if definitions({name: tree}).keys() & chosen
            }
            for task in chosen:
                vars(ours[task]).update(vars(theirs[task]))
            files = dict(students[host]) | dict(disguised(changed, disguises.values(), rng))
            return tuple(files.items())

        report(label, course, partial_copies(students, sources, mixed, rng, 10, 10))

    def own_lines(node):
        return sum(line.strip() not in given for line in ast.unparse(node).splitlines())

    copied = {name: trees_of(students[name]) for name in sources}
    for label, disguise in disguises.items():
        copies = {name: disguised(copied[name], [disguise], rng) for name in sources}
        if label != "renamed":
            report(f"up to {label}", course, whole_copies(students, copies, 19))
    notebooks = {name: as_notebook(files) for name, files in copies.items()}
    report("all, in a notebook", course, whole_copies(students, notebooks, 19))
    report_partial("a third of the lines", own_lines)
    report_partial("a third of the tasks", lambda _: 1)


def matlab():
    course, rng = Course("matlab", tuple(MATLAB_TASKS), ()), random.Random(0)
    students, copies = (
        {path.stem: (("lab.m", path.read_text()),) for path in sorted(folder.glob("*.m"))}
        for folder in (COPIES / "matlab/solutions", COPIES / "matlab/copies")
    )

    def functions(files):
        texts = re.split(r"^(?=function\b)", files[0][1], flags=re.MULTILINE)[1:]
        return {re.match(r"function\s*(?:[^=(\n]*=)?\s*(\w+)", text)[1]: text for text in texts}

    def report_partial(label, size):
        def mixed(source, host):
            theirs, original = functions(copies[source]), functions(students[source])
            chosen = a_third({task: size(original[task]) for task in MATLAB_TASKS}, rng)
            taken = {name: theirs[name] for name in theirs if name not in MATLAB_TASKS}
            parts = taken | functions(students[host]) | {task: theirs[task] for task in chosen}
            return (("lab.m", "1;\n" + "".join(parts.values())),)

        report(label, course, partial_copies(students, list(copies), mixed, rng, 20, 3))

    print("MATLAB")
    print_short_list(course, students)
    report("whole", course, whole_copies(students, copies, 4))
    report_partial("a third of the lines", lambda text: text.count("\n"))
    report_partial("a third of the tasks", lambda _: 1)


def main():
    folder = Path(sys.argv[1])
    starters = tuple(map(files_in, sorted(folder.glob("starters/*"))))
    course = Course("python", tuple(CS231N_TASKS), starters)
    students = {path.name: files_in(path) for path in sorted(folder.glob("solutions/*"))}
    print_short_list(course, students)
    for name, module in ("first", first_disguises), ("second", second_disguises):
        print(f"The {name} set of disguises")
        with_disguises(course, students, module.DISGUISES)
    matlab()


if __name__ == "__main__":
    main()
