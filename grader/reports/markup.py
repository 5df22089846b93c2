"""Markdown with formulas, as HTML that needs no script and no network."""

import html
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Sums and brackets stretch only in a mathematical font, and Chromium does not look for one.
_FONTS = "'Cambria Math', 'STIX Two Math', 'Latin Modern Math', 'DejaVu Math TeX Gyre', math"


def _mathml(latex: str, options: dict[str, Any]) -> str:
    math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    math.set("style", f"font-family: {_FONTS}")
    # The converter's own serialiser unescapes everything, which would turn \text{<b>} into a tag.
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and len(element.text or "") > 1:
            element.set("style", "padding-inline: .15em")  # Without this, "0 log 0" runs together.
    return tostring(math, encoding="unicode", short_empty_elements=False)


_PARSER = MarkdownIt("js-default").use(
    dollarmath_plugin, renderer=_mathml, allow_space=False, allow_digits=False
)


def markdown(text: str) -> Markup:
    """CommonMark with tables, and `$...$` or `$$...$$` as MathML. Raw HTML stays text."""
    return Markup(_PARSER.render(text))
