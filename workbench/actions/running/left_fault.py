"""A fault that a run left in place, and a person's word that it is gone."""

from workbench.actions.session import Session
from workbench.runner.fault_note import FaultNote


def is_fault_left(session: Session) -> bool:
    return FaultNote(session.folder.path).exists


def confirm_fault_removed(session: Session) -> None:
    session.refuse_if_read_only()
    note = FaultNote(session.folder.path)
    note.end_injection()
    note.clear()
