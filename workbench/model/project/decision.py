"""The decision's text, the sign-off on it, and how the report looks."""

from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Digest, Generated, Image, Observed, Record
from workbench.model.project.deployment import Commitment
from workbench.model.project.field_types import Needed
from workbench.model.project.subject import Subject


class Recommendation(Labelled):
    GO = "go"
    GO_WITH_CONDITIONS = "go-with-conditions"
    NO_GO = "no-go", "No-go"
    INCOMPLETE = "incomplete"


DEFAULT_TRIGGERS = (
    "The bundle changes in any way.",
    "The application is upgraded, or moves to another release channel.",
    "The layout changes by more than the workflow's healing covers.",
    "The effect verifier or its access changes.",
    "The environment or the engine version changes.",
)


class GoLiveStage(Labelled):
    """What a go allows."""

    PILOT = "pilot"
    PRODUCTION = "production"


class WriteUp(Record):
    """The consultant's words on one finding, in Markdown. An empty part follows the evidence."""

    happened: Authored = ""
    affected: Authored = ""
    stake: Authored = ""
    cause: Authored = ""
    remedy: Authored = ""
    retest: Authored = ""


class Decision(Record):
    stage: GoLiveStage = GoLiveStage.PILOT
    summary: Authored = ""
    """The consultant's own words on page one, beside the computed basis."""
    main_risk: Authored = ""
    """What could go wrong, for page one. Empty takes that of the gravest finding."""
    process: Authored = ""
    """The business process, in Markdown."""
    boundary: Authored = ""
    owners: dict[Generated, Commitment] = {}
    """Owner, date and agreed action for each computed condition or blocker, by its finding code."""
    write_ups: dict[Generated, WriteUp] = {}
    """By finding code."""
    next_steps: tuple[Commitment, ...] = ()
    """Further things to do. Unlike conditions, they do not bear on the recommendation."""
    conditions: tuple[Commitment, ...] = ()
    """The consultant's own conditions."""
    grounds: tuple[Authored, ...] = ()
    """The consultant's own grounds for a no-go."""
    triggers: tuple[Authored, ...] = DEFAULT_TRIGGERS
    limitations: tuple[Authored, ...] = ()
    expires: date | None = None
    amendment_reason: Authored = ""
    """Why the plan changed after it was frozen or results were in."""
    change_reason: Authored = ""
    """Why the evidence still holds, though a trigger fired after a go was signed off."""
    independent_sample: bool = False
    """The representative cases are a random, independent sample of production work."""


class SignOff(Record):
    name: Needed
    role: Authored = ""
    recommendation: Recommendation
    reason: Authored = ""
    """Why it is stricter than the computed recommendation."""
    at: datetime
    covers: Digest
    """A digest of the statements and the evidence. Any later change to them voids the sign-off."""
    result: Digest = ""
    """The SHA-256 of the assessment that was signed, in the store. Format 1 stored none."""
    subject: Subject | None = None
    """What it holds for. Requalification triggers fire against this."""
    rules_version: int = 1
    """That of the rules which gave the signed result."""


class Acceptance(Record):
    """The customer's acceptance of one exported report."""

    name: Needed
    role: Needed
    date: date
    report_sha256: Generated
    fingerprint: Generated = ""
    """That of the certificate with which they countersigned the report, if they did."""


class Paper(Labelled):
    A4 = "a4", "A4"
    LETTER = "letter"


def _colour(text: str) -> str:
    digits = text.strip().removeprefix("#").lower()
    if len(digits) != 6 or not set(digits) <= set("0123456789abcdef"):
        raise ValueError("A colour is six hexadecimal digits, such as #1f4e79")
    return "#" + digits


class Branding(Record):
    firm: Authored = ""
    logo: Image = ""
    colour: Annotated[Generated, AfterValidator(_colour)] = "#1f4e79"
    paper: Paper = Paper.A4
    templates: Observed = ""
    """A folder whose files replace the report templates of the same name."""
