"""A lab as one course sets it. This is the one place where its policy is applied."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.course.adjusting import adjusted
from grader.course.grading import Grader
from grader.course.overrides import Decisions
from grader.course.policy import Policy, read_policy
from grader.course.scheme import Scheme, Worth
from grader.intake.submission import Submission
from grader.lab.definition import Lab
from grader.lab.loading import load_lab
from grader.lab.planning import fresh_cases, make_plan
from grader.model.plans import Plan
from grader.model.results import Receipt, Result
from grader.run.process import Launcher


@dataclass
class Assignment:
    lab: Lab
    policy: Policy = field(default_factory=Policy)
    data: Path | None = None

    @classmethod
    def load(
        cls, lab: Lab | str | Path, policy: str | Path | None = None, data: str | Path | None = None
    ) -> "Assignment":
        loaded = lab if isinstance(lab, Lab) else load_lab(lab)
        return cls(
            loaded,
            read_policy(Path(policy) if policy else None, loaded),
            Path(data) if data else None,
        )

    @cached_property
    def counted(self) -> Lab:
        """The lab with only the tasks that the policy counts, each worth the policy's points."""
        return self.policy.select(self.lab)

    @cached_property
    def scheme(self) -> Scheme:
        tasks = [Worth(t.id, t.title, t.points, t.bonus) for t in self.counted.tasks]
        return Scheme(self.lab.title, tasks, self.policy)

    def plan(self, seed: int) -> Plan:
        """Plan every task, counted or not, so that a change of the points needs no new run."""
        return make_plan(self.lab, seed, self.data).with_tolerances(self.policy.tolerance)

    def public_plan(self, seed: int) -> Plan:
        """The plan that ships in the kit. Nothing in it may depend on the secret seed."""
        plan = make_plan(self.counted, seed, self.data)
        plan = plan.with_tolerances(self.policy.tolerance).public()
        tasks = [
            planned.with_fresh_cases(fresh_cases(self.lab, task))
            for task, planned in zip(self.counted.tasks, plan.tasks, strict=True)
        ]
        return replace(plan, tasks=tasks, hints=self.policy.self_check_hints)

    def grader(self, launcher: Launcher, seed: int) -> Grader:
        grader = Grader(self.plan(seed), self.lab, launcher)
        launcher.check()
        return grader

    def grade(self, submission: Submission, launcher: Launcher, seed: int) -> Result:
        return self.final(self.grader(launcher, seed).grade(submission), submission.receipt)

    def final(self, found: Result, receipt: Receipt) -> Result:
        """Apply the policy to what the grader found. A `Paper` adds what people have decided."""
        return adjusted(found, receipt, self.scheme, Decisions())
