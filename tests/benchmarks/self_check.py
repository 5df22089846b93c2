"""A full self-check, beside importing the student's own file in a new Python."""

import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import ENVIRONMENT, compile_everything, seconds
from tests.commands import GRADER, ROOT

ROUNDS = 15
#: As at home: bytecode is kept, and BLAS is left to itself.
AT_HOME = {k: v for k, v in ENVIRONMENT.items() if "BYTECODE" not in k and "THREADS" not in k}
PARZEN, MLE = (
    (ROOT / "assignments" / lab / "solutions/plain.py").read_text() for lab in ("parzen", "mle")
)
NUMPY_ALONE = "".join(line for line in MLE.splitlines(True) if not line.startswith("from scipy"))


def main():
    compile_everything()
    assert "scipy" not in NUMPY_ALONE
    for label, lab, source in (
        ("parzen", "parzen", PARZEN),
        ("mle", "mle", MLE),
        ("mle, wrong for lack of SciPy", "mle", NUMPY_ALONE),
    ):
        with tempfile.TemporaryDirectory() as name:
            kit = Path(name, "kit")
            seconds(*GRADER, "release", lab, "--out", kit)
            (kit / f"{lab}.py").write_text(source)
            how = {"cwd": kit, "env": AT_HOME, "expect": (0, 1)}
            commands = (["check.py"], ["-c", f"import {lab}"])
            rounds = [[seconds(sys.executable, *a, **how) for a in commands] for _ in range(ROUNDS)]
        check, load = map(statistics.median, zip(*rounds, strict=True))
        print(f"{label:28}check {check:.2f} s, import {load:.2f} s: {check / load:.2f} (goal: 2)")


if __name__ == "__main__":
    main()
