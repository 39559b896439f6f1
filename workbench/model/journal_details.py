"""What each kind of journal entry holds. No entry is written that does not fit its model."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field, create_model

from workbench.base.records import Record
from workbench.model.evidence.batch import Batch, Import
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.history import CheckSample, Terms
from workbench.model.journal import Event
from workbench.model.project.decision import Acceptance, Recommendation, SignOff
from workbench.model.project.economics import Economics
from workbench.model.project.exceptions import ExceptionRuling
from workbench.model.project.field_types import Ruling
from workbench.model.project.method_settings import blank_settings
from workbench.model.project.plan import Waiver
from workbench.model.project.rounds import EarlierRound
from workbench.model.project.trials import CaseStatement, RunStatement
from workbench.model.project.workflow import StepReview
from workbench.model.timeline import Exposure, StepVersion


class Detail(Record):
    by: str
    """The consultant, or else the login name."""
    nonce: str
    """Keeps a withheld detail from being guessed from its hash."""


class CreatedDetail(Detail):
    salt: str
    """Hides the hashes of withheld files. It is in no pack."""


class RoundDetail(Detail):
    earlier: EarlierRound
    with_statements: bool = False
    """The next entries hold the statements that were carried over."""


class ImportDetail(Detail):
    record: Import = Field(alias="import")
    records: str
    """The SHA-256 of the stored batch of records."""
    files: str
    """The SHA-256 of the stored list of files."""
    tables: tuple[str, ...] = ()
    """The kinds of added methods' tables that it brought."""
    terms: Terms | None = None
    """As they stood, where it brought results."""
    with_statements: bool = False
    """The next entry holds what was said of its runs as they were imported."""


class SampleDetail(Detail):
    sample: CheckSample


class CheckDetail(Detail):
    records: Batch


class SplitDetail(Detail):
    records: Batch
    with_statements: bool = False
    """The next entry removes what was said of the parts of an earlier split."""


class TermsDetail(Detail):
    terms: Terms


class SprintRulings(Detail):
    """Each section gives the new state of its entries that changed, or null for a removed one."""

    steps: dict[str, StepReview | None] = {}
    cases: dict[str, CaseStatement | None] = {}
    runs: dict[str, RunStatement | None] = {}
    exceptions: dict[str, ExceptionRuling | None] = {}
    waivers: dict[str, Waiver | None] = {}
    problems: dict[str, Ruling | None] = {}
    explanations: dict[str, Ruling | None] = {}
    replaced_steps: dict[str, StepVersion] = {}
    """Typed steps as they were before, where their risk or guards changed."""
    replaced_substrate: Substrate | None = None
    """The substrate other than a browser that had been stated, where another is now."""
    replaced_exposure: Exposure | None = None
    """The data class and reach that had been stated, where either has changed."""
    replaced_economics: Economics | None = None
    """The figures before a change, where they missed an agreed threshold."""
    bundle: str = ""
    """The contract digest of the bundle that was chosen."""


def _method_rulings() -> Iterator[tuple[str, Any]]:
    for section, settings in blank_settings().items():
        for name in settings.rulings_by_entry():
            changed: Any = Field(
                default={}, description="The entries that changed, by id or place."
            )
            yield f"{section}.{name}", (dict[str, dict[str, Any] | None], changed)
        for name in settings.whole_rulings():
            field = type(settings).model_fields[name]
            whole = Field(default=field.default, description="Its whole new value.")
            yield f"{section}.{name}", (field.annotation, whole)


RulingDetail = create_model(
    "RulingDetail", __base__=SprintRulings, __doc__=SprintRulings.__doc__, **dict(_method_rulings())
)


class SignOffDetail(Detail):
    sign_off: SignOff | None
    """Null where it was withdrawn."""


class ExportDetail(Detail):
    name: str
    """Of the pack's folder or ZIP."""
    raw: bool
    draft: bool
    recommendation: Recommendation | None
    report_sha256: str
    manifest_sha256: str
    assessed: str
    """The digest that a sign-off would cover."""
    signer: str
    """The certificate's fingerprint."""
    key: str = ""
    """The SHA-256 of the stored key from a scrubbed pack's placeholders to their originals."""


class AcceptanceDetail(Detail):
    acceptance: Acceptance


DETAILS: dict[Event, type[Detail]] = {
    Event.CREATED: CreatedDetail,
    Event.ROUND: RoundDetail,
    Event.IMPORT: ImportDetail,
    Event.CHECK: CheckDetail,
    Event.SAMPLE: SampleDetail,
    Event.SPLIT: SplitDetail,
    Event.FREEZE: TermsDetail,
    Event.PLAN: TermsDetail,
    Event.RULING: RulingDetail,
    Event.SIGN_OFF: SignOffDetail,
    Event.EXPORT: ExportDetail,
    Event.ACCEPTANCE: AcceptanceDetail,
}
