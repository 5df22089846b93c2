"""Which of the functions in a student's .m files are graded, and which compete with them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from grader.model.paths import is_leftover, is_within
from grader.model.plans import Plan
from grader.run.octave.parsing import Budget, TooMuchWork
from grader.run.octave.sources import Definition, Source

#: Limits for a whole submission. They bound the work of parsing, which is outside the sandbox.
MOST_BYTES, MOST_LINES, MOST_FUNCTIONS = 2**19, 20_000, 500
_NAME = re.compile(r"[A-Za-z]\w{0,62}", re.ASCII)
#: A live script in plain text keeps its saved outputs from here on, as comments.
_APPENDIX = b"\n%[appendix]"
_ONLY_MATLAB_READS = re.compile(r"\.(?:mlx|p|mex\w*)$", re.IGNORECASE)


class Layout:
    def __init__(self, plan: Plan, files: Mapping[str, bytes], first: str = "") -> None:
        """`first` is a file or a folder whose functions outrank all others."""
        self._first = first
        self._task_names = {name.lower(): name for task in plan.tasks for name in task.all_names}
        matlab = {name: _code(content) for name, content in files.items() if is_matlab(name)}
        self.others = {name: content for name, content in files.items() if name not in matlab}
        self.sources = self._read(matlab)
        self.left_out = sorted(matlab.keys() - {source.path for source in self.sources})
        #: For each name, a file that may define it and was not read.
        self.unread = {
            name: path
            for path in [*filter(_ONLY_MATLAB_READS.search, self.others), *self.left_out]
            for name in (PurePosixPath(path).stem, *self._tasks_defined(matlab.get(path, b"")))
        }
        #: The classes and their methods, by a path such as `Kernel` or `@Kernel/density`.
        self.classes = {path: Definition(s.top) for s in self.sources if (path := _class_path(s))}
        self.scripts = self._ranked(
            (s.stem, Definition(s.top)) for s in self.sources if s.is_script
        )
        self._versions = self._ranked(self._functions())
        # A script can be called only if a function names it, as for a script of constants. The name
        # of any other script could hide a function.
        for name in self._lone_words() & self.scripts.keys() - self._versions.keys():
            self._versions[name] = self.scripts[name]
        #: All that can be called. A function in a package is there under its dotted name too.
        self.definitions = {name: versions[0] for name, versions in self._versions.items()}
        #: For each task, the name under which it is written, or else that of its stub.
        self.names = {
            task.id: min(found, key=lambda name: self.definitions[name].body.is_stub)
            for task in plan.tasks
            if (found := [name for name in task.all_names if name in self.definitions])
        }

    def reach(self, names: Iterable[str]) -> list[str]:
        """These names, and those of all the student's functions that they may lead to."""
        reached = list(dict.fromkeys(names))
        left = self.definitions.keys() - reached
        for name in reached:
            found = left & self.definitions[name].mentions
            left -= found
            reached += sorted(found)
        return reached

    @cached_property
    def competing(self) -> list[tuple[str, Definition]]:
        """The other versions of what is graded or called, where their code differs."""
        used = {name: self.definitions[name] for name in self.reach(self.names.values())}
        # A version that is itself in use is no rival. It is another task's file, with a copied
        # header.
        taken = set(used.values())
        return [
            (name, other)
            for name, chosen in used.items()
            for other in self._versions[name][1:]
            if (other.whole_file or other.source.is_script)
            and other.source is not chosen.source
            and not (other in taken or other.body.is_stub or _package(other.source))
            and other.words != chosen.words
        ]

    def rivals(self) -> list[str]:
        """The files or folders to pass as `first`, in order to grade the competing versions."""
        paths = {other.source.path: self.definitions[name] for name, other in self.competing}
        folders = Counter(_folder(path) for path in paths)
        rivals = set()
        for path, chosen in paths.items():
            folder = _folder(path)
            is_whole = folders[folder] > 1 and not is_within(chosen.source.path, folder)
            rivals.add(folder if folder and is_whole else path)
        return sorted(rivals)

    def _read(self, files: Mapping[str, bytes]) -> list[Source]:
        """Parse as many files as the limits allow.

        Those that name a task come first, and then the smallest, since a large file usually holds
        data.
        """

        def urgency(path: str) -> tuple[bool, bool, int, str]:
            has_task = bool(self._tasks_defined(files[path]))
            return not is_within(path, self._first), not has_task, len(files[path]), path

        sources, budget = [], Budget()
        size = lines = functions = 0
        for path in sorted(files, key=urgency):
            content = files[path]
            length = max(content.count(b"\n"), content.count(b"\r"))
            if size + len(content) > MOST_BYTES or lines + length > MOST_LINES:
                continue
            size, lines = size + len(content), lines + length
            try:
                source = Source(path, content, budget)
            except TooMuchWork:
                continue
            if functions + len(source.functions) <= MOST_FUNCTIONS:
                functions += len(source.functions)
                sources.append(source)
        return sorted(sources, key=lambda source: source.path)

    def _tasks_defined(self, content: bytes) -> list[str]:
        """The tasks that a file may define, guessed from its text without parsing it."""
        names = self._task_names.values() if b"function" in content else ()
        return [name for name in names if name.encode() in content]

    def _functions(self) -> Iterator[tuple[str, Definition]]:
        """Yield each function with every name under which it can be called."""
        for source in self.sources:
            for index, body in enumerate([] if _class_path(source) else source.functions):
                is_main = index == 0 and not source.is_script
                definition = Definition(body, whole_file=is_main)
                # MATLAB calls a file's main function by the file's name, whatever its header says.
                names = filter(_NAME.fullmatch, {body.name, source.stem if is_main else ""})
                for name in {self._task_names.get(name.lower(), name) for name in names}:
                    yield name, definition
                if is_main and (package := _package(source)) and _NAME.fullmatch(source.stem):
                    yield f"{package}.{source.stem}", definition

    def _lone_words(self) -> set[str]:
        """The names that functions use as a whole statement, which is how a script is run."""
        bodies = (body for source in self.sources for body in source.functions)
        return {
            call.name
            for body in (bodies if self.scripts else ())
            for call in body.calls
            if not call.args
            and _NAME.fullmatch(call.name)
            and body.parent(call.node).type == "block"
        }

    def _ranked(self, named: Iterable[tuple[str, Definition]]) -> dict[str, list[Definition]]:
        """Group the definitions by name, with the one to grade first in each group."""
        versions: dict[str, list[Definition]] = {}
        for name, definition in named:
            versions.setdefault(name, []).append(definition)
        for name, rivals in versions.items():
            if len(rivals) > 1:
                rivals.sort(key=lambda rival: self._rank(name, rival))
        return dict(sorted(versions.items()))

    def _rank(self, name: str, definition: Definition) -> tuple[int, ...]:
        """The sort key among versions of one function. The lowest is graded."""
        source = definition.source
        is_local = not definition.whole_file and not source.is_script
        return (
            definition.body.is_stub,
            is_local or not is_within(source.path, self._first),
            is_leftover(source.path),
            bool(_package(source)),
            source.stem != name,
            not definition.whole_file,
            source.path.count("/"),
            -definition.body.span[0],
        )


def is_matlab(name: str) -> bool:
    return name.lower().endswith(".m")


def _code(content: bytes) -> bytes:
    """A file's content without the saved outputs of a live script."""
    end = content.find(_APPENDIX)
    return content if end < 0 else content[:end]


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _package(source: Source) -> str:
    """The package that a file is in, such as `a.b` for `+a/+b/f.m`, or an empty text."""
    folders = _folder(source.path).split("/")
    return ".".join(name[1:] for name in folders if name[:1] == "+" and _NAME.fullmatch(name[1:]))


def _class_path(source: Source) -> str:
    """The path under which Octave must find a class's file. It is empty for any other file."""
    folder = PurePosixPath(source.path).parent.name
    if folder.startswith("@"):
        return f"{folder}/{source.stem}"
    return source.stem if source.is_class else ""
