"""The index as it was found: before exclusions, corrected files and gates changed from fail."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.common.as_found import (
    Version,
    answers_in,
    corrections,
    gravest_version,
    late_labels,
    lookalikes,
    recalled,
    repeats,
    timeline_around,
    with_evidence,
    with_settings,
)
from workbench.methods.common.table_versions import AS_FOUND, Labels, columns_as_found, with_rows
from workbench.methods.index.amendments import terms_on_trials_alone
from workbench.methods.index.counting import case_of
from workbench.methods.index.derived_columns import derive_tables
from workbench.methods.index.findings import LABELS
from workbench.methods.index.late_labels import before_fields_moved, before_late_types
from workbench.methods.index.settings import GateResult, GateRuling, Index, Normalisation
from workbench.methods.index.table_rows import gather
from workbench.methods.index.tables import CASES, FIELDS, KIND_NAMES, KINDS, CaseSet
from workbench.methods.method import Assess
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.rows import Rows

_SET = (("set", CaseSet.EVALUATION.value),)
_STEPS = (
    lookalikes(KINDS),
    *(repeats(kind.name, kind.key, "run", "run") for kind in (CASES, FIELDS)),
    before_late_types,
    before_fields_moved,
    *(
        late_labels(
            Labels(kind, ("case_id",), "case_id", _SET), "case", "moved to the challenge set"
        )
        for kind in (CASES.name, FIELDS.name)
    ),
    corrections(tuple((kind.name, kind.key) for kind in KINDS)),
)


def as_found(facts: Facts, assess: Assess) -> tuple[Facts, list[RulingSummary]]:
    facts, on_gates = _restore_gates(facts)
    facts, on_cases = _restore_cases(facts)
    facts, on_runs = _restore_repeated_runs(facts)
    evidence = _derived(facts.evidence, Index.of(facts.project).normalisation)
    found, on_tables = gravest_version(
        with_evidence(facts, evidence), (*_STEPS, _on_trials_alone), assess, "index-adverse-removed"
    )
    is_attested = any(f"matches{AS_FOUND}" in table.columns for table in facts.evidence.tables)
    rulings = [*on_gates, *on_cases, *on_runs, *on_tables]
    return found if on_tables or is_attested else facts, rulings


def _on_trials_alone(version: Version) -> Iterator[Version]:
    """Score the sprint's trials as they were scored before any table, under the terms of then."""
    facts, settings = version.facts, Index.of(version.facts.project)
    if version.rulings or not facts.evidence.runs:
        return
    tables = {table.id: Rows({}) for table in facts.evidence.tables if table.kind in KIND_NAMES}
    alone = with_evidence(facts, with_rows(facts.evidence, tables))
    text = "the index of the sprint's trials superseded by other terms or by tables"
    for terms in terms_on_trials_alone(facts):
        yield version.before(text, with_settings(alone, settings, **dict(terms)), must_block=True)


@cache_by_identity
def _derived(evidence: Evidence, normalisation: Normalisation) -> Evidence:
    derived = derive_tables(evidence, normalisation)
    return with_rows(evidence, {t: own.plus(**columns_as_found(own)) for t, own in derived.items()})


def _restore_gates(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    settings = Index.of(facts.project)
    still = {gate for gate, ruling in settings.gates.items() if ruling.result is GateResult.FAIL}
    failed = {
        gate: GateRuling(result=GateResult.FAIL, **recalled(facts))
        for said in answers_in(facts.history.timeline, Index.SECTION)
        for gate, answer in said.gates.items()
        if answer and answer.result is GateResult.FAIL and gate not in still
    }
    if not failed:
        return facts, []
    names = ", ".join(gate.label.lower() for gate in failed)
    ruling = RulingSummary(
        f"{count(len(failed), 'hard gate')} changed from fail ({names})",
        LABELS.fields(*(f"gates.{gate}" for gate in failed)),
    )
    return with_settings(facts, settings, gates=settings.gates | failed), [ruling]


def _restore_repeated_runs(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    """Ask for three runs again, if the system was declared deterministic only after results."""
    settings, tables = Index.of(facts.project), enumerate(facts.evidence.tables)
    place = next((n for n, table in tables if table.kind in (CASES.name, FIELDS.name)), None)
    if place is None or not settings.protocol.deterministic:
        return facts, []
    later = answers_in(timeline_around(facts, place)[1], Index.SECTION)
    switched = [said.declared["deterministic"] for said in later if said.declared]
    if not switched or switched[0] is None:
        return facts, []
    ruling = RulingSummary(
        "the system declared deterministic", LABELS.fields("protocol.deterministic")
    )
    protocol = settings.protocol.model_copy(update={"deterministic": False})
    return with_settings(facts, settings, protocol=protocol), [ruling]


def _restore_cases(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    settings = Index.of(facts.project)
    if not settings.exclusions:
        return facts, []
    failing = {case_of(unit) for *_, unit in gather(facts).current.known_failures(settings)}
    rulings = [
        RulingSummary(
            f"{count(len(cases), 'index case')} excluded ({listing(cases, 4)})",
            LABELS.fields("exclusions"),
            has_own_condition=has_failed,
        )
        for has_failed in (True, False)
        if (cases := [case for case in settings.exclusions if (case in failing) is has_failed])
    ]
    return with_settings(facts, settings, exclusions={}), rulings
