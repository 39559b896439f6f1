"""Work that calls something outside the workbench: a campaign, or collecting results.

Such work is a row of steps. A step's `perform` takes time and may run on a worker thread.
Its `record`, and asking for the next step, use the session, so they run where it lives.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.runner.consent import Disclosure


@dataclass(frozen=True)
class WorkStep:
    label: str
    perform: Callable[[Progress], None]
    record: Callable[[], str]
    """Returns a line that says how the step ended."""
    case_id: str = ""


class Work:
    """A sequence of steps that call outside. Making it reads the project, and calls nothing."""

    title: str
    disclosure: Disclosure
    total: int
    """The steps that are left."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.problems: list[str] = []
        """What kept part of the work from being done."""

    @property
    def summary(self) -> str:
        raise NotImplementedError

    def _steps(self) -> Iterator[WorkStep]:
        raise NotImplementedError

    def steps(self) -> Iterator[WorkStep]:
        self.session.refuse_if_read_only()
        self.disclosure.refuse_unless_agreed()
        return self._steps()


def run_work(work: Work, progress: Progress, tell: Callable[[str], None] = lambda _: None) -> None:
    """Run every step on this thread. After Cancel, what a step has finished is still recorded."""
    for done, step in enumerate(work.steps()):
        progress.report(step.label, done, work.total)
        step.perform(progress)
        if line := step.record():
            tell(line)
        progress.check()
