"""What the grader and a runner say to each other: one JSON object a line.

A runner shares its process with student code, so nothing that it says is trusted.
"""

from msgspec import Struct

from grader.model.holds import Hold
from grader.model.results import SlipKind
from grader.model.shared import Shared
from grader.model.values import Value

#: How a runner exits when it has no memory left even to say so, and when its own code raises.
OUT_OF_MEMORY, OWN_FAULT = 77, 78
#: The characters of printed text that are kept for each call.
MOST_PRINTED = 2_000
#: Where a runner puts the files of cases. Names with a dot in front never reach a scratch folder.
CASE_FOLDER = ".cases"
#: The cells that a running notebook has run, when it checks itself.
LIVE_NOTEBOOK = "this notebook.ipynb"


class Platform(Struct, frozen=True):
    """What the grading machine has installed, so that a self-check elsewhere can match it."""

    python: tuple[int, int]
    #: The versions of the numerical libraries.
    libraries: dict[str, str]
    #: Every top-level name that can be imported.
    modules: list[str]


class Load(Struct, tag=True):
    lab: str
    files: list[str]
    #: For each task, the names under which its function counts.
    functions: dict[str, list[str]]
    #: The dotted names that some call will forbid.
    watched: list[str]
    #: Pass over the top-level statements that no task needs.
    only_needed: bool = False
    #: The places of statements that got stuck even with `only_needed`. They are left out.
    stuck: list[str] = []
    #: The file or folder whose functions outrank the others'.
    first: str = ""
    #: The name of the lab's data file, if it is among the files.
    data_file: str = ""
    #: For a self-check: what grading will have.
    grading: Platform | None = None
    #: By task, the lab's function that is called in place of the student's, and is given it.
    drivers: dict[str, Shared] = {}


#: A function of the student's and one of its edits, by their numbers in any runner.
EditId = tuple[int, int]
MOST_OPTIONS = 2_000


class Trial(Struct):
    """Asks a Python runner to make its call with some edits to the student's code."""

    change: list[EditId]
    #: How many lines of that code may run. 0 for any number.
    most_steps: int = 0
    #: Also list the further edits that could alter this call.
    surveys: bool = False
    #: Also say where the change is, and what it is.
    describes: bool = False
    #: The tasks whose functions are not to be changed.
    spared: list[str] = []


class Edited(Struct):
    origin: str
    line: int
    #: The start and the end, in bytes. Without an end, the edit runs to the end of the line.
    columns: tuple[int, int | None]
    kind: SlipKind
    #: What the edit does. Only staff see this.
    change: str


class Trace(Struct, omit_defaults=True):
    """How a trial went. The fields after `steps` are filled in only if the trial asks for them."""

    steps: int = 0
    options: list[EditId] = []
    edited: list[Edited] = []
    #: The origin and the line of the loop in which it used up its steps.
    stuck_at: tuple[str, int] | None = None


class Call(Struct, omit_defaults=True):
    task: str
    args: list[Value]
    forbids: list[str] = []
    #: The tasks whose functions are replaced by stand-ins that ask the grader.
    stand_ins: list[str] = []
    #: Send back what it draws, in place of what it returns.
    draws: bool = False
    keywords: dict[str, Value] = {}
    trial: Trial | None = None


class Calls(Struct, tag=True):
    calls: list[Call]
    #: The parameter names of every stand-in.
    parameters: dict[str, list[str]] = {}


class Answer(Struct, tag=True):
    value: Value | None = None
    refusal: str = ""
    #: The value is the helper's several results.
    is_several: bool = False
    #: The refusal is for a limit of the grader's.
    is_past_limit: bool = False


Request = Load | Calls | Answer


class Ready(Struct, tag=True):
    """Sent before any student code runs. Until then, every failure is the grader's."""


class At(Struct, tag=True):
    """The top-level statement that is about to run."""

    place: str
    #: Set when only needed statements are loaded, and the tasks may well not need this one.
    may_be_experiment: bool = False


class Remark(Struct, frozen=True):
    text: str
    place: str = ""
    needs_review: bool = False
    #: It is about a statement that failed.
    is_failure: bool = False


class Found(Struct, tag=True):
    name: str
    place: str
    #: Why it would not be the student's fault if this function failed.
    doubt: Hold | None = None


class Broken(Struct, tag=True):
    """The function's last definition failed."""

    traceback: str
    place: str
    doubt: Hold | None = None
    #: The remark on the statement at fault, which may be an earlier one.
    because: Remark | None = None


class Absent(Struct, tag=True):
    hint: str = ""
    #: It is there, but still as the starter has it.
    is_stub: bool = False
    #: Why it may be there after all.
    doubt: Hold | None = None


class Loaded(Struct, tag=True):
    functions: dict[str, Found | Broken | Absent]
    remarks: list[Remark]
    #: The files or folders that hold other versions of what was loaded.
    rivals: list[str] = []

    @property
    def written(self) -> int:
        return sum(not isinstance(function, Absent) for function in self.functions.values())


class Returned(Struct, tag=True):
    value: Value
    printed: str = ""
    #: Added by the grader to a wrong public result: the value for the case's sweep.
    swept: Value | None = None
    #: It caught an error that may not be the student's fault, and may have given up there.
    doubt: Hold | None = None
    trace: Trace | None = None


class Raised(Struct, tag=True):
    traceback: str
    printed: str = ""
    out_of_memory: bool = False
    #: The forbidden name that the call used.
    forbidden: str = ""
    #: Why this may not be the student's fault.
    doubt: Hold | None = None
    #: The remark on the top-level statement that should have defined what it missed.
    because: Remark | None = None
    trace: Trace | None = None


class Ask(Struct, tag=True):
    """A stand-in wants a helper's right answer."""

    #: The name under which the student has the helper.
    name: str
    args: list[Value]
    #: The keyword arguments, under the lab's names for the parameters.
    keywords: dict[str, Value] = {}
    #: The student's own defaults, for the parameters that the lab gives none.
    defaults: dict[str, Value] = {}


Reply = Ready | At | Loaded | Returned | Raised | Ask
