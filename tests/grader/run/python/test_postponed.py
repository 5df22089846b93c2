"""Top-level drawing is put off, and code that looks at the figure cannot tell."""

from textwrap import dedent

import pytest

from tests.commands import RIGHT_TOY

START = RIGHT_TOY + "\nimport matplotlib.pyplot as plt\n"
#: Each runs without an error only if what it asserts is so.
SCRIPTS = {
    "never_drawn": """
        seen = []
        class Points:
            def __array__(self, *how, **options): seen.append("drawn"); return np.ones(3)
        plt.plot(seen.append("worked out") or Points())
        plt.title("Points")
        assert seen == ["worked out"]
    """,
    "asks_for_the_axes": """
        plt.plot([1, 2]); plt.plot([3, 4]); plt.title("Two")
        assert (len(plt.gca().lines), plt.gca().get_title()) == (2, "Two")
    """,
    "uses_a_result": """
        plt.imshow(np.eye(2))
        bar = plt.colorbar()
        assert bar.vmax == 1
    """,
    "makes_a_new_figure": """
        plt.figure(); plt.plot([1]); plt.figure(); plt.close()
        figure, axes = plt.subplots()
        assert (figure.number, len(axes.lines)) == (2, 0)
    """,
    "holds_the_axes": """
        axes = plt.gca()
        plt.plot([1, 2])
        assert len(axes.lines) == 1
    """,
    "fails_to_draw": """
        plt.plot([1, 2], [1]); plt.plot([1, 2])
        assert len(plt.gca().lines) == 1
    """,
    "leaves_nothing_for_a_call": """
        plt.plot([1, 2])
        def mean(x): return np.mean(x) + len(plt.gca().lines)
    """,
}


@pytest.fixture(scope="module")
def graded(grade):
    files = {f"{name}.py": START + dedent(script) for name, script in SCRIPTS.items()}
    return grade(files | {"misspelt.py": START + "plt.plot(pionts)"})


@pytest.mark.parametrize("student", SCRIPTS)
def test_the_script_finds_what_it_expects(graded, student):
    assert (graded[student]["score"], graded.notes(student)) == (6, [])


def test_an_error_in_an_argument_is_still_noted(graded):
    [note] = graded.notes("misspelt")
    assert "NameError" in note
