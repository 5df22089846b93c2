"""Putting off top-level statements such as `plt.plot(x, y)` until some code asks for the figure.

Every figure is closed before the first call, so most of them are never drawn. Their arguments are
still worked out in their turn.
"""

import ast
import builtins
import contextlib
import sys
from collections.abc import Callable
from typing import Any

#: These functions of pyplot change the current figure, and nothing else.
_DRAWING = """
    figure subplot clf close plot semilogx semilogy loglog step stairs stem scatter errorbar bar
    hist fill_between axhline axvline hlines vlines imshow pcolormesh contour contourf colorbar text
    annotate title suptitle xlabel ylabel xlim ylim xticks yticks xscale yscale axis grid legend
    tight_layout
"""
_POSTPONE = "__postpone__"


class PostponedDrawing:
    def __init__(self) -> None:
        self._waiting: list[Callable[[], object]] = []
        self._hooks = contextlib.ExitStack()
        self._is_on = True
        vars(builtins)[_POSTPONE] = self._postpone

    def rewritten(self, node: ast.stmt, namespace: dict[str, Any]) -> ast.stmt:
        """Rewrite a pyplot call so that it is postponed, and return other statements unchanged.

        Nothing is postponed while a figure is open, since the code may hold a part of that figure.
        """
        pyplot = sys.modules.get("matplotlib.pyplot")
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), name) as function, args, named)):
                is_drawing = pyplot and namespace.get(owner) is pyplot and name in _DRAWING.split()
                if is_drawing and self._is_on and not _figures().figs:
                    call = ast.Call(ast.Name(_POSTPONE, ast.Load()), [function, *args], named)
                    return ast.fix_missing_locations(ast.copy_location(ast.Expr(call), node))
        return node

    def end(self) -> None:
        """Discard the calls that still wait, and postpone no more."""
        self._hooks.close()
        self._waiting, self._is_on = [], False

    def _postpone(self, function: Callable[..., object], /, *args: Any, **named: Any) -> None:
        if not self._waiting:
            # Every way to the current figure, or to a new one, leads through one of these.
            self._draw_before(_figures(), "get_active")
            self._draw_before(sys.modules["matplotlib.pyplot"], "get_fignums")
        self._waiting.append(lambda: function(*args, **named))

    def _draw_before(self, owner: object, name: str) -> None:
        def drawing_first() -> Any:
            self._draw()
            return getattr(owner, name)()

        self._hooks.callback(setattr, owner, name, vars(owner)[name])
        setattr(owner, name, drawing_first)

    def _draw(self) -> None:
        self._hooks.close()
        waiting, self._waiting = self._waiting, []
        for draw in waiting:
            with contextlib.suppress(Exception):  # It is not the fault of the statement that asked.
                draw()


def _figures() -> Any:
    return sys.modules["matplotlib._pylab_helpers"].Gcf
