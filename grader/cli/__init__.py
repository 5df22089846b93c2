"""The `grader` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import gc
import os
import sys

import typer

from grader.cli import (
    export,
    forget,
    grade,
    gradescope,
    labs,
    mark,
    push,
    register,
    serve,
    validate,
)
from grader.errors import GraderError

app = typer.Typer(
    help="Grade numerical labs: parzen, mle, or your own.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    grade.grade,
    mark.mark,
    export.export,
    push.push,
    grade.check,
    labs.release,
    labs.solve,
    labs.new,
    validate.validate,
    gradescope.gradescope,
    serve.serve,
    serve.worker,
    register.register,
    forget.forget,
):
    # Without its own short help, the list of commands cuts a summary off.
    app.command(short_help=str(command.__doc__).partition("\n")[0])(command)


def main() -> None:
    # Our arrays are tiny, and the cores are for student code.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that has heard from its runner must not wait long for one that writes a page.
    sys.setswitchinterval(0.0002)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except (GraderError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Or Python would spend its exit looking for garbage.
