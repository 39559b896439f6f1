"""Putting what an unfinished run left on record as it is. It needs no plan, and calls nothing."""

from collections.abc import Iterator

from workbench.actions.running.campaign import import_trial, interrupted
from workbench.actions.running.collect import COLLECTORS, KeptReplies
from workbench.actions.running.pending_results import TRIALS, left_over
from workbench.actions.running.work import Work, WorkStep
from workbench.actions.session import Session
from workbench.runner.spool import Spool
from workbench.runner.trial import close_unchecked


class RecordingWork(Work):
    title = "Unfinished run"

    def __init__(self, session: Session, only: str = "") -> None:
        super().__init__(session)
        places = [place for place in left_over(session) if only in ("", place)]
        self._trials = interrupted(session) if TRIALS in places else []
        self._replies = [KeptReplies(session, COLLECTORS[p]) for p in places if p != TRIALS]
        self.total = len(self._trials) + len(self._replies)

    def steps(self) -> Iterator[WorkStep]:
        """Give the steps without asking for consent, since they call nothing."""
        self.session.refuse_if_read_only()
        return self._steps()

    def _steps(self) -> Iterator[WorkStep]:
        yield from map(self._trial, self._trials)
        for replies in self._replies:
            yield replies.importing(replies.as_unfinished(replies.every), ())

    def _trial(self, spool: Spool) -> WorkStep:
        def record() -> str:
            imported = import_trial(self.session, spool)
            self.problems += filter(None, [imported.trouble])
            return imported.line

        cause = "It was put on record as it was, so its record was not checked."
        return WorkStep("Recording a trial", lambda _: close_unchecked(spool, cause), record)
