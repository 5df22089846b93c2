"""What the benchmarks share. Every figure is a ratio of times taken in one run."""

import compileall
import os
import statistics
import subprocess
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor

from tests.commands import ROOT

CORES = len(os.sched_getaffinity(0))
#: The peers get one BLAS thread for each process too, which is their fastest setting here.
ENVIRONMENT = os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}


def compile_everything():
    for folder in ("assignments", "grader", "reference"):
        compileall.compile_dir(ROOT / folder, quiet=2)
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)


def seconds(*command, expect=(0,), **options):
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, **{"env": ENVIRONMENT} | options
    )
    assert done.returncode in expect, done.stdout + done.stderr
    return time.perf_counter() - started


def on_all_cores(work, items):
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(work, items))
    return time.perf_counter() - started


def with_range(ratios):
    """The median over the rounds, and the lowest and the highest."""
    return f"{statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})"


def print_comparison(kind, peer, rounds):
    """Each round is the peer's time for a submission and ours, both on all cores."""
    theirs, ours = (CORES * statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{kind:16}{peer:9}{theirs:5.2f} s a submission and core, ours {1000 * ours:3.0f} ms: "
        + with_range([their / our for their, our in rounds]),
        flush=True,
    )


def time_pytest(commands, folders):
    """A new pytest in each folder. Returns the time, and the folders in which all tests pass."""

    def run(folder):
        options = ("-q", "-p", "no:cacheprovider", "--junitxml", "report.xml")
        # Jupyter's packages bring a plugin along, which would slow every start.
        environment = ENVIRONMENT | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        seconds(commands / "pytest", *options, cwd=folder, env=environment, expect=(0, 1))

    took = on_all_cores(run, folders)
    reports = {folder: (folder / "report.xml").read_text() for folder in folders}
    return took, {folder for folder, xml in reports.items() if 'errors="0" failures="0"' in xml}


def compile_peers(commands):
    seconds(commands / "python", "-m", "compileall", "-q", commands.parent / "lib", expect=(0, 1))
