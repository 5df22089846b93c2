"""What one submission may use in all: over its tasks, its second tries and its competing files."""

from collections import defaultdict

from grader.model.holds import Hold
from grader.model.observations import Stopped

MOST_RECEIVED = 32 * 2**20
#: With less than this, not even a quick call could be judged fairly.
LEAST_SECONDS = 0.1


class Budget:
    """The time and the bytes of results that a submission has left.

    No call gets more than half of the time that is left, so a slow task cannot starve a quick one.
    """

    def __init__(self, seconds: float) -> None:
        self._whole = self.seconds = seconds
        self.bytes = MOST_RECEIVED

    def allowance(self, limit: float) -> float:
        return min(limit, self.seconds / 2)

    def out_of_time(self) -> Stopped:
        text = (
            f"It was cut short, as a submission has {self._whole:g} s in all and this one is slow."
        )
        return Stopped("timeout", "was cut short", Hold("budget", text))


class Shares:
    """What each task has drawn from a budget in one try."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._seconds: dict[str, float] = defaultdict(float)
        self._bytes: dict[str, int] = defaultdict(int)

    def draw(self, task: str, seconds: float, received: int) -> None:
        self._seconds[task] += seconds
        self._bytes[task] += received
        self._budget.seconds -= seconds
        self._budget.bytes -= received

    def refusal(self, task: str) -> Stopped | None:
        """Why this task may make no more calls, or None if it may go on.

        A task is stopped once it has used more than the budget has left, or too little time
        remains.
        """
        if max(self._seconds[task], 2 * LEAST_SECONDS) > self._budget.seconds:
            return self._budget.out_of_time()
        if self._bytes[task] > self._budget.bytes:
            text = f"A submission may send back {MOST_RECEIVED >> 20} MB of results in all."
            return Stopped("error", "sent back too much data", Hold("sandbox", text))
        return None
