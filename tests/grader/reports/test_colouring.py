"""The short cut for plain words changes no colour."""

import random

from pygments.lexers.python import PythonLexer

from grader.reports import colouring
from tests.commands import ROOT

PIECES = """x len self if in match case def class import from lambda None f rb _y é 1 .5 0x1F . ,
    ( ) = * @ : ' " \"\"\" # { }"""


def test_the_colours_are_those_of_pygments(monkeypatch):
    rng = random.Random(0)
    texts = [(ROOT / "assignments/parzen/solutions/plain.py").read_text()]
    for _ in range(500):
        words = (
            rng.choice(PIECES.split()) + rng.choice(["", " ", " ", "\n", "\n  "]) for _ in range(12)
        )
        texts.append("".join(words))
    colour = colouring.coloured_lines.__wrapped__
    quickly = [colour(text, False) for text in texts]
    monkeypatch.setattr(colouring, "_QuickPythonLexer", PythonLexer)
    for text, lines in zip(texts, quickly, strict=True):
        assert lines == colour(text, False), text
