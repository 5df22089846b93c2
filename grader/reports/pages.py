"""HTML pages from the Jinja2 templates."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.locations import TEMPLATES
from grader.reports import wording

_CODE = re.compile(r"`([^`\n]+)`")


def render(template_name: str, **context: object) -> str:
    """Fill in a template. Text is escaped unless it is `markupsafe.Markup`."""
    return _environment().get_template(template_name).render(context)


def prepare(*template_names: str) -> None:
    """Compile these templates now, so that their first use need not."""
    for name in template_names:
        _environment().get_template(name)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(prose=_prose, points=wording.points, counted=wording.count)
    environment.filters.update(score=wording.score, labelled=wording.evidence)
    return environment


def _prose(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))
