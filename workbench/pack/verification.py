"""The result of checking a pack: four answers, kept apart."""

from dataclasses import dataclass, field
from datetime import datetime

from cryptography import x509
from typing_extensions import TypedDict

from workbench.base import clock
from workbench.base.formatting import day, joined, listing, moment, shorten
from workbench.base.json_types import IsoTime
from workbench.decision.assessment import Assessment
from workbench.model.project.decision import GoLiveStage, Recommendation
from workbench.pack.format import PackInfo
from workbench.vault.certificates import fingerprint, holder

ANSWERS = {
    "intact": "Intact",
    "signed": "Signed",
    "trusted": "Signer trusted",
    "reproduced": "Figures reproduced",
}

ATTESTED = (
    "That each run's record says what its report said, and that every run was imported.",
    "The checks of the source's own hashes and signatures, made at import.",
    "Which steps are worded like a write or may type a secret, and which inputs were distinct.",
    "What the text of an imported table decided: which states and values match, and which audit "
    "records are complete.",
    "What an earlier round showed, if there was one. Its own pack is the evidence for that.",
    "What the consultant and others stated: risk classes, record checks, waivers, exclusions, "
    "deployment, economic inputs and the sign-off.",
)


@dataclass(frozen=True)
class Countersignature:
    certificate: x509.Certificate
    signed_at: datetime | None

    def describe(self) -> str:
        return joined(holder(self.certificate), moment(self.signed_at) if self.signed_at else "")


@dataclass(frozen=True)
class LaterRevisions:
    countersignature: Countersignature | None = None
    archived_at: datetime | None = None
    """The time of the last archive timestamp."""


class SignerJson(TypedDict):
    name: str
    fingerprint: str


class CountersignatureJson(SignerJson):
    signed_at: IsoTime | None


class VerificationJson(TypedDict):
    """Each of the four answers is null where it was not checked."""

    intact: bool | None
    signed: bool | None
    trusted: bool | None
    reproduced: bool | None
    """Also null for a pack of earlier rules, where today's give another result."""
    problems: list[str]
    differences: list[str]
    """For such a pack: how today's result differs, the gravest first."""
    not_covered: list[str]
    """Files that Finder or Explorer left. No signature covers them, and they change no answer."""
    cautions: list[str]
    recommendation: Recommendation | None
    """Null for a draft, and for a pack that failed."""
    stage: GoLiveStage | None
    """What a go allows. Null for any other result, a report alone, and a pack of format 1."""
    draft: bool | None
    expired: bool | None
    raw: bool | None
    signer: SignerJson | None
    signed_at: IsoTime | None
    timestamped_by: str | None
    countersignature: CountersignatureJson | None
    """The customer's signature in the report's field. Its name is the certificate's own claim."""
    archived_at: IsoTime | None
    """The time of an archive timestamp that was added later."""
    report_sha256: str | None
    """Of the report as it was exported, without a later countersignature or timestamp."""
    manifest_sha256: str | None
    summary_of: str | None
    """For a summary that is checked alone, the `report_sha256` of its full report."""
    attested: list[str]
    """What is taken on the signer's word."""


@dataclass
class Verification:
    """The result of checking a pack. Each answer is True, False, or None if not checked."""

    intact: bool | None = None
    signed: bool | None = None
    trusted: bool | None = None
    reproduced: bool | None = None
    problems: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    """For a pack of earlier rules: where today's rules give something else, the gravest first."""
    not_covered: list[str] = field(default_factory=list)
    about: PackInfo | None = None
    certificate: x509.Certificate | None = None
    signed_at: datetime | None = None
    timestamp: str = ""
    later: LaterRevisions | None = None
    report_was_extended: bool = False
    """The report in the pack has later revisions, so a plain hash of it no longer matches."""
    report_sha256: str = ""
    manifest_sha256: str = ""
    summary_of: str = ""
    assessment: Assessment | None = None

    def fail(self, answer: str, problem: str) -> None:
        setattr(self, answer, False)
        if problem not in self.problems:
            self.problems.append(problem)

    @property
    def passed(self) -> bool:
        return all(getattr(self, answer) is not False for answer in ANSWERS)

    @property
    def countersignature(self) -> Countersignature | None:
        return self.later.countersignature if self.later and self.passed else None

    @property
    def archived_at(self) -> datetime | None:
        return self.later.archived_at if self.later and self.passed else None

    @property
    def expired(self) -> bool:
        return bool(self.about and self.about.expires and self.about.expires < clock.today())

    @property
    def stage(self) -> GoLiveStage | None:
        """What the go allows, where the pack states it."""
        about = self.about
        if not (self.passed and self.assessment and about and about.format_version > 1):
            return None
        is_go = about.recommendation in (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS)
        return self.assessment.project.decision.stage if is_go else None

    def shortfall(self, required: Recommendation) -> str:
        """Say why this is no standing decision of at least that kind. Empty if it is one."""
        about = self.about
        if not (self.passed and about):
            return "it does not verify"
        if about.draft or about.recommendation is None:
            return "it is a draft"
        if about.expires and self.expired:
            return f"the qualification expired on {day(about.expires)}"
        if about.recommendation not in (Recommendation.GO, required):
            return f"the recommendation is {about.recommendation}"
        if self.differences:
            return "today's rules do not reproduce its result"
        if not self.reproduced:
            return "a report cannot be reproduced without its pack"
        return ""

    def cautions(self) -> list[str]:
        """What a reader must hear first, even where every check passed."""
        about, certificate, found = self.about, self.certificate, []
        if about and self.differences:
            found.append(
                f"EARLIER RULES: today's rules do not give this pack's result. "
                f"{self.differences[0]} The pack says that it was made with "
                f"{shorten(about.made_with, 60)}: use that release to reproduce it exactly."
            )
        if about and about.draft:
            found.append("DRAFT: nobody signed off on this pack, and it recommends nothing.")
        if about and about.expires and self.expired:
            found.append(f"EXPIRED: the qualification ended on {day(about.expires)}.")
        if self.trusted is False:
            found.append("UNTRUSTED: it was not signed by the signer that you trust.")
        elif self.trusted is None and certificate:
            one_time = about is not None and about.one_time_key
            found.append(
                "UNTRUSTED: it was signed with a one-time key, which does not show who signed."
                if one_time
                else "UNTRUSTED so far: compare the fingerprint with one from the signer."
            )
        if certificate and certificate.not_valid_after_utc < clock.now():
            found.append(
                f"The signer's certificate expired on {day(certificate.not_valid_after_utc)}."
            )
        if self.not_covered:
            found.append(
                "Not covered by the signature, and left by Finder or Explorer: "
                f"{listing(self.not_covered, 10)}."
            )
        if self.report_was_extended and self.passed:
            found.append(
                "A signature or timestamp was added to report.pdf inside the pack. Its pages are "
                "as they were signed, but `sha256sum` and BagIt tools will call it changed."
            )
        return found + self._what_it_is()

    def _what_it_is(self) -> list[str]:
        about, found = self.about, []
        if self.summary_of:
            found.append(f"This is a summary. Its full report has the SHA-256 {self.summary_of}.")
        if about and about.raw:
            found.append("This is the customer's edition. It is not scrubbed, and stays with them.")
        if about and about.without_economics:
            found.append("The economics are withheld. Their findings are attested, not recomputed.")
        if about and about.synthetic:
            found.append("SYNTHETIC: it is a generated sample.")
        return found

    def to_json(self) -> VerificationJson:
        about, certificate = self.about, self.certificate
        # What a pack that failed says of itself is not repeated as if it were so.
        recommendation = about.recommendation if about and self.passed else None
        signer: SignerJson | None = None
        if certificate:
            signer = _signer_json(certificate)
        countersignature: CountersignatureJson | None = None
        if second := self.countersignature:
            countersignature = {
                **_signer_json(second.certificate),
                "signed_at": _time_json(second.signed_at),
            }
        return {
            "intact": self.intact,
            "signed": self.signed,
            "trusted": self.trusted,
            "reproduced": self.reproduced,
            "problems": self.problems,
            "differences": self.differences,
            "not_covered": self.not_covered,
            "cautions": self.cautions(),
            "recommendation": recommendation,
            "stage": self.stage,
            "draft": about.draft if about else None,
            "expired": self.expired if about else None,
            "raw": about.raw if about else None,
            "signer": signer,
            "signed_at": _time_json(self.signed_at),
            "timestamped_by": self.timestamp or None,
            "countersignature": countersignature,
            "archived_at": _time_json(self.archived_at),
            "report_sha256": self.report_sha256 or None,
            "manifest_sha256": self.manifest_sha256 or None,
            "summary_of": self.summary_of or None,
            "attested": list(ATTESTED) if self.reproduced else [],
        }


def _signer_json(certificate: x509.Certificate) -> SignerJson:
    return {"name": holder(certificate), "fingerprint": fingerprint(certificate)}


def _time_json(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
