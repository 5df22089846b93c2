"""Student code reads libraries and its own folder, and nothing else."""

import os
import tempfile

import pytest

from grader.course.store import Store
from grader.locations import SOLUTION_PACKAGES
from grader.run import sandbox
from tests.commands import TOY_LAB, grader, results_in, write
from tests.grader.sandbox.probes import loaded, printed, refused, run, sandbox_without, submission


def reading(path):
    return f"print(open({str(path)!r}).read(40))"


def start_of(path):
    return path.read_text()[:40].strip()


@pytest.mark.parametrize("package", SOLUTION_PACKAGES, ids=lambda path: path.name)
def test_solutions_can_be_neither_read_nor_imported(box, without, package):
    source = package / "__init__.py"
    assert refused(box, reading(source))
    assert printed(without("landlock"), reading(source)) == start_of(source)

    for prelude in ("", f"sys.path.insert(0, {str(package.parent)!r})"):
        code = f"{prelude}\nimport {package.name} as found; print(found.__file__)"
        assert refused(box, code) or refused(box, code, "ModuleNotFoundError")
        assert printed(without("landlock"), code) == str(source)


def test_the_warm_interpreter_holds_no_solution_or_lab(box, without):
    code = """
        names = ("reference", "assignments", "lab_", "grader.lab", "grader.model.plans")
        print([name for name in sys.modules if name.startswith(names)])
    """
    assert printed(box, code) == "[]"
    assert "reference" in printed(without(first="import reference"), code)


def test_a_real_run_hides_the_lab_the_seed_results_classmates_and_other_files(tmp_path):
    out, students = tmp_path / "out", tmp_path / "class"
    Store(out, "toy_lab")
    write(tmp_path, {"out/results/old.txt": "canary", "notes.txt": "canary"})
    write(students, {"classmate.py": "def mean(x): return 0  # canary"})
    paths = [TOY_LAB / "lab.py", out / "grader.json", out / "results/old.txt"]
    paths += [students / "classmate.py", tmp_path / "notes.txt"]
    code = f"""
        reached = [os.environ["CANARY"]] if "CANARY" in os.environ else []
        for path in {list(map(str, paths))}:
            try:
                reached.append(open(path).read())
            except PermissionError:
                pass
        print(len(reached))
        return 0
    """
    write(students, {"curious.py": submission(code)})

    def reached(*options):
        environment = os.environ | {"CANARY": "canary"}
        grader("grade", TOY_LAB, students, "--out", out, *options, env=environment)
        return int(results_in(out)["curious"]["tasks"]["mean"]["failed_call"]["printed"])

    assert reached() == 0
    assert reached("--trust-submissions") == len(paths) + 1


def test_other_folders_cannot_be_listed(box, without, tmp_path):
    code = f"print(*os.listdir({str(write(tmp_path, {'canary': ''}))!r}))"
    assert refused(box, code)
    assert printed(without("landlock"), code) == "canary"


@pytest.mark.parametrize(
    "code", ["print(open('../{}/canary').read())", "print(*os.listdir('../{}'))"]
)
def test_a_running_classmates_scratch_folder_is_closed(box, without, code):
    def peek(launcher):
        with loaded(launcher, "pass", files={"canary": b"canary"}) as (classmate, _):
            return run(launcher, code.format(classmate._folder.name))

    assert "PermissionError" in peek(box).traceback
    assert "canary" in peek(without("own scratch")).printed


def test_the_instructors_variables_never_reach_the_runners_memory(monkeypatch):
    monkeypatch.setenv("CANARY", "canary")
    monkeypatch.setenv("OPENBLAS_L2_SIZE", "256")

    def seen(*guards):
        with (
            sandbox_without(*guards) as box,
            loaded(box, "print(*os.environ)") as (runner, call),
            open(f"/proc/{runner._pid}/environ") as at_start,
        ):
            return at_start.read(), call().printed

    at_start, now = seen()
    assert "CANARY" not in at_start + now
    assert "OPENBLAS_L2_SIZE" not in now

    monkeypatch.setattr(sandbox.interpreter, "_environment", lambda root: dict(os.environ))
    at_start, now = seen("cleared environment")
    assert "CANARY" in at_start
    assert "OPENBLAS_L2_SIZE" in now


def test_the_runner_inherits_no_descriptor_but_its_channel(box, without):
    def held(launcher):
        with loaded(launcher, "pass") as (runner, _):
            folder = f"/proc/{runner._pid}/fd"
            return {os.readlink(f"{folder}/{name}") for name in os.listdir(folder)} - {os.devnull}

    assert len(held(box)) == 1
    assert len(held(without("closed descriptors"))) > 1


def as_library(folder):
    return f"""
import site, sys
site.getsitepackages = lambda known=site.getsitepackages(): [*known, {str(folder)!r}]
sys.path.append({str(folder)!r})
"""


def test_secrets_inside_a_library_folder_stay_hidden_even_if_made_later(tmp_path):
    files = {"helper.py": "x = 1", "course/lab/lab.py": "canary", "other/notes": ""}
    library = write(tmp_path, files)
    (library / "shortcut").symlink_to(library / "course/lab")
    secrets = [library / "course/lab", library / "other/out"]
    with (
        sandbox_without(first=as_library(library), secrets=secrets) as guarded,
        sandbox_without(first=as_library(library)) as unguarded,
    ):
        for launcher in (guarded, unguarded):
            assert printed(launcher, "import helper; print(helper.x)") == "1"
        write(library, {"other/out/grader.json": "canary"})
        for name in ("course/lab/lab.py", "shortcut/lab.py", "other/out/grader.json"):
            assert refused(guarded, reading(library / name))
            assert printed(unguarded, reading(library / name)) == "canary"


def test_another_installations_solutions_are_hidden_too(tmp_path):
    packages = tmp_path / "python3.9/site-packages"
    write(packages, {"reference/mle.py": "canary", "harmless/mle.py": "canary"})
    with sandbox_without(first=as_library(tmp_path)) as box:
        assert refused(box, reading(packages / "reference/mle.py"))
        assert printed(box, reading(packages / "harmless/mle.py")) == "canary"


def test_scratch_folders_among_the_libraries_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with (
        sandbox_without(first=as_library(tmp_path)) as box,
        pytest.raises(sandbox.SandboxUnavailable, match="set TMPDIR"),
    ):
        box.check()
