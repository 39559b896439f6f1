"""Finding the result that a project's sign-off or close-out stored, and showing it."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.limits import read_document
from workbench.decision.assessment import Assessment
from workbench.decision.signed_result import SignedResult, as_signed, without_signed_result
from workbench.pack import format as names
from workbench.pack.opened import OpenedPack
from workbench.storage import closed_project
from workbench.storage.content_store import ContentStore


class SignedResults:
    """The stored results of one open project. The last one is kept, since each edit asks for it."""

    def __init__(self, store: ContentStore) -> None:
        self._store = store
        self._last: tuple[str, SignedResult] | None = None

    def shown_for(self, today: Assessment) -> Assessment:
        """Give the signed result while its inputs are unchanged, and otherwise today's."""
        sign_off = today.project.sign_off
        if not (sign_off and sign_off.result and sign_off.covers == today.inputs_digest):
            return today
        try:
            signed = as_signed(today, self._read(sign_off.result))
        except Refusal:
            return without_signed_result(today) if today.sign_off else today
        return signed if signed.sign_off else today

    def _read(self, sha256: str) -> SignedResult:
        if self._last is None or self._last[0] != sha256:
            content = self._store.read(sha256)
            self._last = sha256, SignedResult.parse(content, self._store.place(sha256))
        return self._last[1]


def as_closed(today: Assessment, project: Path) -> Assessment:
    """Give the result that a closed project was closed with."""
    home = project / closed_project.FOLDER
    with suppress(OSError, Refusal):
        return as_signed(today, SignedResult.parse(_closing_result(home), str(home)))
    sign_off = today.sign_off
    return without_signed_result(today) if sign_off and sign_off.result else today


def _closing_result(home: Path) -> bytes:
    if (home / closed_project.RESULT).exists():
        return read_document(home / closed_project.RESULT)
    # A project that was closed in format 1 has it only in its pack.
    folder, archive = home / closed_project.PACK_FOLDER, home / closed_project.PACK_ZIP
    with OpenedPack(folder if folder.exists() else archive) as pack:
        return pack.read(names.ASSESSMENT)


def refuse_if_rules_changed(assessment: Assessment) -> None:
    """Refuse to write a new report under a sign-off that was given for another result."""
    if changes := assessment.rule_changes:
        raise Refusal(
            f"Today's rules do not give the result that was signed. {changes.differences[0]} "
            "Read the differences and sign off again. Packs that were exported before stay valid."
        )


def expired_on(assessment: Assessment) -> date | None:
    """The last day on which a signed-off qualification held, once that day is past.

    It needs the clock, so the assessment cannot say.
    """
    expires = assessment.project.decision.expires
    return expires if expires and expires < clock.today() and not assessment.is_draft else None
