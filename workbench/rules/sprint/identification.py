"""What was qualified: the consultant's words where given, else the evidence's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.base.formatting import listing, lower_first
from workbench.model.evidence.bundle import Setting
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.project.project import Kind, Project
from workbench.rules.finding import SPRINT_RULES, Finding, Topic, refs
from workbench.rules.sprint.binding import Binding

LABELS = {
    "customer": "Customer",
    "consultant": "Consultant",
    "workflow_name": "Workflow name",
    "workflow_version": "Workflow version",
    "application": "Application",
    "application_version": "Application version or tenant",
    "release_channel": "Release channel",
    "substrate": "Substrate",
    "client": "Remote client",
    "transport": "Remote transport",
    "environment": "Environment",
    "engine_versions": "Engine versions",
    "verifier_version": "Verifier version",
}
REMOTE_ONLY = ("client", "transport")
_OPTIONAL = ("consultant", "release_channel", "verifier_version")
NOT_FOR_ASSISTANTS = ("substrate", "engine_versions", "verifier_version", *REMOTE_ONLY)


@dataclass(frozen=True)
class SourcedValue:
    stated: str
    in_evidence: str
    evidence_source: str

    @property
    def value(self) -> str:
        return self.stated or self.in_evidence

    @property
    def source(self) -> str:
        if self.stated and self.stated != self.in_evidence:
            return "Consultant"
        return self.evidence_source if self.in_evidence else ""


@dataclass(frozen=True)
class ResolvedIdentification:
    fields: dict[str, SourcedValue]
    substrate: Substrate | None
    substrate_in_evidence: Substrate | None

    def __getitem__(self, name: str) -> str:
        return self.fields[name].value

    @property
    def is_remote(self) -> bool:
        return bool(self.substrate and self.substrate.is_remote)


def setting_in_runs(runs: Sequence[Run]) -> Setting:
    return Setting(
        workflow_name=next((run.workflow_name for run in runs if run.workflow_name), ""),
        substrate=max(filter(None, {run.substrate for run in runs}), key=_exposure, default=None),
    )


def identify(project: Project, binding: Binding, in_runs: Setting) -> ResolvedIdentification:
    in_bundle = binding.chosen.bundle.setting if binding.chosen else Setting()
    if in_bundle.substrate and in_runs.substrate:
        # A bundle recorded in a browser may have been run through a remote session.
        outdone = _exposure(in_runs.substrate)[0] > _exposure(in_bundle.substrate)[0]
        in_bundle = in_bundle.model_copy(update={"substrate": None}) if outdone else in_bundle

    def sourced(name: str) -> SourcedValue:
        stated = getattr(project.identification, name)
        from_bundle, from_runs = (getattr(given, name, "") for given in (in_bundle, in_runs))
        source = "Bundle" if from_bundle else "Run reports"
        return SourcedValue(_text(stated), _text(from_bundle or from_runs), source)

    seen = in_bundle.substrate or in_runs.substrate
    fields = {name: sourced(name) for name in LABELS}
    return ResolvedIdentification(fields, project.identification.substrate or seen, seen)


def _text(value: str | None) -> str:
    return value.label if isinstance(value, Substrate) else (value or "").strip()


def _exposure(substrate: Substrate) -> tuple[int, str]:
    """Rank a substrate by its rules: remote above native, and native above a browser."""
    return (2 if substrate.is_remote else int(substrate is not Substrate.BROWSER), substrate.value)


def missing_fields(topic: Topic, labels_by_key: dict[str, str]) -> Iterator[Finding]:
    if labels_by_key:
        names = listing(map(lower_first, labels_by_key.values()), 12)
        message = f"{topic.label} still needs: {names}."
        yield SPRINT_RULES["missing-field"].found(message, refs("field", labels_by_key), topic)


def identification_findings(
    project: Project, identified: ResolvedIdentification
) -> Iterator[Finding]:
    skipped: tuple[str, ...] = _OPTIONAL
    if project.kind is Kind.ASSISTANT:
        skipped += NOT_FOR_ASSISTANTS
    elif not identified.is_remote:
        skipped += REMOTE_ONLY
    empty = [name for name in LABELS if name not in skipped and not identified[name]]
    yield from missing_fields(
        Topic.IDENTIFICATION, {f"identification.{n}": LABELS[n] for n in empty}
    )

    stated, seen = identified.substrate, identified.substrate_in_evidence
    if stated and seen and _exposure(stated)[0] < _exposure(seen)[0]:
        yield SPRINT_RULES["substrate-conflict"].found(
            f"The substrate is given as {stated.label}, but the evidence says {seen.label}.",
            refs("field", ["identification.substrate"]),
        )
