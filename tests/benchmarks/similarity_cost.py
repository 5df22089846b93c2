"""What comparing the class adds to the time of grading it, and the memory of the whole run.

    python -m tests.benchmarks.similarity_cost [SIZE]

Two runs differ by more than the comparison takes, so it is timed within one run.
"""

import random
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

import grader
from grader.course.similarity.folder import FolderComparison
from tests.benchmarks.classes import PLAIN, source
from tests.benchmarks.timing import CORES, compile_everything
from tests.commands import write

COPIES = 10


def varied(number, size):
    """Each function gets a harmless detour, which about ten others in the class take too."""
    rng = random.Random(number)

    def detour(header):
        step = rng.randrange(1, size // 10)
        rolled = f"np.roll(np.roll({header[1]}, {step}), -{step})"
        return f"{header[0]}\n    {header[1]} = {rolled}"

    text = source(PLAIN, number, wrong=number % 3 == 0)
    return re.sub(r"def \w+\((x|X|imgs|sigmas|points|predicted|x_test)\b.*", detour, text)


def timed(method, clock, spent):
    def wrapper(*args):
        started = clock()
        method(*args)
        spent.append(clock() - started)

    return wrapper


def main(size):
    compile_everything()
    reading, comparing = [], []
    FolderComparison.add = timed(FolderComparison.add, time.thread_time, reading)
    FolderComparison.finish = timed(FolderComparison.finish, time.perf_counter, comparing)
    with tempfile.TemporaryDirectory() as name:
        files = {f"s{n:05}.py": varied(n % (size - COPIES), size) for n in range(size)}
        submissions, out = write(Path(name, "class"), files), Path(name, "out")
        started = time.perf_counter()
        grader.grade_class("parzen", submissions, out)
        total = time.perf_counter() - started
        listed = len((out / "similarity.csv").read_text().splitlines()) - 1
    added = sum(reading) / CORES + sum(comparing)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{size} submissions in {total:.1f} s. Pairs listed: {listed}, of {COPIES} planted.")
    each = 1000 * sum(reading) / size
    print(f"Reading each takes {each:.1f} ms, and comparing all takes {comparing[0]:.2f} s.")
    print(f"That adds {added / (total - added):.1%} (goal: 10%). The grader's peak is {peak} MB.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
