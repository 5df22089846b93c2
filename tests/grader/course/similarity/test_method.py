"""What counts as the same computation, and what makes a pair stand out."""

import random
import re

import pytest

from grader.course.similarity.profile import Starter
from grader.course.similarity.reading import Reading
from grader.course.similarity.scoring import Scores
from grader.intake.work import Work
from grader.lab.loading import load_lab
from tests.commands import RIGHT_TOY, ROOT
from tests.grader.course.similarity.classmates import ROUNDABOUT, disguised
from tests.grader.course.similarity.textbook import USUAL, textbook_answers

TOY = ("mean", "centre", "scale")
PARZEN = [task.id for task in load_lab("parzen").tasks]
MATLAB = ROOT / "tests/benchmarks/copies/matlab"


def read(source, tasks=("f",), language="python"):
    name = "work.m" if language == "matlab" else "work.py"
    return Reading(Work({name: source.encode()}), language, dict.fromkeys(tasks, ""))


def parts(body, language):
    if language == "matlab":
        return read(f"function r = f(x, y)\n{body}\nend", language=language).tasks["f"].parts.keys()
    body = body.replace("\n", "\n    ")
    return read(f"import numpy as np\ndef f(x, y):\n    {body}").tasks["f"].parts.keys()


def listed(readings, starter=None, wrong_answers=()):
    starter = starter or Starter()
    profiles = [
        starter.profile(each, {1: "mean"} if row in wrong_answers else {})
        for row, each in enumerate(readings)
    ]
    pairs = Scores(profiles, [*map(str, range(len(profiles)))]).standing_out(len(profiles))
    return {(pair.first, pair.second): pair.score for pair in pairs}


@pytest.mark.parametrize(
    ("language", "one", "same", "other"),
    [
        ("python", "return np.sum(x * x, axis=1)", "return np.square(x).sum(1)", "return x.sum(1)"),
        ("python", "return -(x - y) / 2", "d = y\nd -= x\nreturn 0.5 * d", "return (x - y) / 2"),
        ("python", "return x[:, None] @ y.T", "return x.reshape(-1, 1).dot(y.T)", "return x @ y.T"),
        (
            "python",
            "return [np.log(v) for v in x]",
            "r = np.zeros(len(x))\nfor i in range(x.shape[0]):\n r[i] = np.log(x[i])\nreturn r",
            "return [np.log(v) for v in y]",
        ),
        (
            "python",
            "s = 0\nfor v in x:\n if v > y:\n  s += v\nreturn s",
            "i = s = 0\nwhile i < len(x):\n v = x[i]\n i += 1\n if v <= y:\n  continue\n"
            " s = v + s\nreturn s",
            "s = 0\nfor v in x:\n if v < y:\n  s += v\nreturn s",
        ),
        (
            "python",
            "x[y] = 0\nreturn x",
            "def clear(at, a):\n a[at] = 0\n at = 1\n return at\nif y is None:\n raise ValueError\n"
            "z = clear(y, x)\nprint(x.sum())\nreturn x",
            "x[y] = 1\nreturn x",
        ),
        (
            "python",
            "return np.log(x + y)",
            "def g():\n return np.log(z)\nif y < 0:\n print(y)\ntry:\n z = (x +\n# 2 *\n y)\n"
            "except ValueError:\n pass\nelse:\n return g()",
            "return np.log(x)",
        ),
        ("matlab", "r = (x - y).^2;", "d = bsxfun(@minus, x, y);\nr = d .* d;", "r = (x + y).^2;"),
        (
            "matlab",
            "r = arrayfun(@(v) log(v + y), x);",
            "r = nan(size(x));\nfor k = 1:numel(x)\n r(k) = log(y + x(k));\nend",
            "r = arrayfun(@(v) log(v), x);",
        ),
        ("matlab", "plot(x, y, 'r');", "plot(x, y, 'LineWidth', 2); title('A');", "plot(y, x);"),
    ],
)
def test_spelling_does_not_count_and_meaning_does(language, one, same, other):
    assert parts(one, language) == parts(same, language) != parts(other, language)


@pytest.mark.parametrize("name", ["plain", "double_loops", "log_domain"])
def test_a_disguised_copy_has_all_of_its_sources_parts(name):
    source = (ROOT / f"assignments/parzen/solutions/{name}.py").read_text()
    original, copy = (read(text, PARZEN).tasks for text in (source, disguised(source)))
    assert len(original) == len(PARZEN)
    assert [task for task in PARZEN if original[task].parts.keys() != copy[task].parts.keys()] == []


@pytest.mark.parametrize(
    "wrapper",
    [
        "import inner\ndef mean(x): return inner.mean(x)",
        "from inner import mean as other\ndef mean(x): return other(x)",
        "import inner\nclass A:\n def __call__(self, x): return inner.mean(x)\n"
        "def mean(x): return A()(x)",
    ],
)
def test_a_wrapper_hides_nothing(wrapper):
    work = Work({"inner.py": ROUNDABOUT.encode(), "toy.py": wrapper.encode()})
    place = f"toy.py, line {len(wrapper.splitlines())}"
    wrapped = Reading(work, "python", {"mean": place}).tasks["mean"]
    assert wrapped.functions[0].source.origin == "toy.py"
    assert wrapped.parts.keys() == read(ROUNDABOUT, TOY).tasks["mean"].parts.keys()


@pytest.mark.parametrize(
    "body",
    [
        "".join(f"{' ' * depth}if x:\n" for depth in range(1, 600)) + " " * 600 + "return 'a'",
        " x = x + x\n" * 40 + " return -x",
        " x = zip(x, x)\n" * 40 + " return [v for v in x]",
        " return " + "(" * 5_000 + "x" + ")" * 5_000,
    ],
    ids=["blocks", "sums", "zips", "brackets"],
)
def test_source_that_would_crash_or_never_end_is_passed_over(body):
    reading = Reading(
        Work({"a.py": f"def f(x):\n{body}".encode()}), "python", {"f": "a.py, line 1"}
    )
    assert reading.passed_over == {"f": "is too large or too deeply nested"}


@pytest.mark.parametrize("size", [2, 6, 20, 40, 200])
def test_textbook_answers_never_stand_out(size):
    rng, tasks = random.Random(size), [header.partition("(")[0] for header in USUAL]
    for _ in range(200 // size):
        assert listed([read(textbook_answers(rng), tasks) for _ in range(size)]) == {}


def test_matlab_copies_stand_out_and_independent_solutions_do_not():
    students, copies = (
        [read(path.read_text(), PARZEN, "matlab") for path in sorted(MATLAB.glob(f"{part}/*.m"))]
        for part in ("solutions", "copies")
    )
    assert listed(students) == {}
    assert listed(students + copies[:8]).keys() == {(n, len(students) + n) for n in range(8)}


def test_the_starter_and_what_many_share_are_no_evidence():
    plain, roundabout = read(RIGHT_TOY, TOY), read(ROUNDABOUT, TOY)
    assert len(listed([roundabout] * 6 + [plain] * 94)) == 15
    assert listed([roundabout] * 31 + [plain] * 969) == {}
    starter = Starter([Work({"starter.py": ROUNDABOUT.encode()})])
    assert listed([roundabout] * 2 + [plain] * 20, starter) == {}


def test_comments_and_wrong_answers_add_to_evidence_but_are_none_alone():
    def score(source, **options):
        return listed([read(source, TOY)] * 2 + [read(RIGHT_TOY, TOY)] * 20, **options).get((0, 1))

    bare = re.sub("#.*", "", ROUNDABOUT)
    assert score(ROUNDABOUT) == pytest.approx(score(bare) + 1)
    assert score(bare, wrong_answers={0, 1}) == pytest.approx(score(bare) + 1)
    assert score(bare.replace('"stable"', '"# one two three four five"')) == score(bare)
    comments = "".join(f"    # this is remark number {n}\n" for n in range(20))
    assert score(RIGHT_TOY.replace("):\n", f"):\n{comments}"), wrong_answers={0, 1}) is None


@pytest.mark.parametrize(
    ("language", "paths"),
    [("python", "assignments/parzen/solutions/*.py"), ("matlab", "tests/**/solutions/s*.m")],
)
def test_damaged_source_raises_nothing(language, paths):
    rng, traced = random.Random(0), 0
    sources = [re.findall(r"\w+|\s+|.", path.read_text()) for path in sorted(ROOT.glob(paths))]
    for _ in range(60):
        tokens = list(rng.choice(sources))
        for _ in range(12):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randrange(3)] = rng.choices(tokens, k=rng.randrange(2))
        traced += len(read("".join(tokens), PARZEN, language).tasks)
    assert traced > 100
