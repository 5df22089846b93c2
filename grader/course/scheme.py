"""Which tasks and questions count, and for how many points.

It is plain data that is stored with the results, so marking needs neither the lab nor a run.
"""

from msgspec import Struct

from grader.course.policy import Policy


class Worth(Struct):
    """A task that counts, with its points in this course."""

    id: str
    title: str
    points: float
    bonus: bool


class Scheme(Struct):
    title: str
    tasks: list[Worth]
    policy: Policy

    @property
    def points(self) -> dict[str, float]:
        """The points of each task and question, by id."""
        questions = {id: each.points for id, each in self.policy.questions.items()}
        return {task.id: task.points for task in self.tasks} | questions

    @property
    def max_score(self) -> float:
        """The points for everything but the bonus tasks."""
        required = sum(task.points for task in self.tasks if not task.bonus)
        return required + sum(each.points for each in self.policy.questions.values())
