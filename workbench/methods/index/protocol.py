"""The six steps of the protocol with their records."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.formatting import count, day, listing
from workbench.methods.index.measures import survey, with_few_runs
from workbench.methods.index.scale import LEAST_RUNS
from workbench.methods.index.scorecard import Scorecard, Source
from workbench.methods.index.settings import Dimension, Normalisation, Versions
from workbench.methods.index.tables import CaseType
from workbench.rules.rows import Rows


@dataclass(frozen=True)
class Item:
    label: str
    value: str
    key: str = ""
    """The project key that holds it, for a record that a person must write."""
    lacking: bool = False
    """For an item that the evidence answers."""

    @property
    def is_open(self) -> bool:
        return self.lacking or (bool(self.key) and not self.value.strip())


@dataclass(frozen=True)
class Step:
    title: str
    items: list[Item]


def steps(card: Scorecard) -> list[Step]:
    settings, identified = card.settings, card.sprint.identified
    workflow = [identified["workflow_name"], identified["workflow_version"]]
    named = Item("Workflow", ", version ".join(filter(None, workflow)), lacking=not all(workflow))
    unresolved = settings.protocol.ground_truth.unresolved.strip() or "None recorded"
    rule = Item("Aggregation rule", settings.aggregation.label)
    excluded = count(len(settings.exclusions), "case") if settings.exclusions else "None"
    limitations = "\n".join(stated_limitations(card)) or "None recorded"
    return [
        Step("One unit of analysis", [named, *_unit(card)]),
        Step("A frozen set of cases", [*_case_set(card)]),
        Step("Independent ground truth", [*_truth(card), Item("Unresolved cases", unresolved)]),
        Step("A frozen system", [*_versions(card), _runs(card), rule]),
        Step("Ordinary and failure runs", [_types_run(card), Item("Excluded", excluded)]),
        Step("A reproducible report", [*_reporting(card), Item("Limitations", limitations)]),
    ]


def written_records(card: Scorecard) -> list[Item]:
    """The items that a person must write. Finding them reads no table."""
    parts = (_unit, _case_set, _truth, _versions, _reporting)
    return [item for part in parts for item in part(card)]


def _record(label: str, name: str, value: str) -> Item:
    return Item(label, value, f"index.protocol.{name}")


def _unit(card: Scorecard) -> Iterator[Item]:
    context = card.settings.protocol.operating_context.strip()
    context = context or card.sprint.identified["environment"]
    yield _record("Operating context", "operating_context", context)
    yield Item("Accountable owner", card.settings.owner, "index.owner")


def _case_set(card: Scorecard) -> Iterator[Item]:
    records = card.settings.protocol
    yield _record("Evaluation set version", "set_version", records.set_version)
    yield _record("Why the cases are enough", "coverage", records.coverage)


def _truth(card: Scorecard) -> Iterator[Item]:
    truth = card.settings.protocol.ground_truth
    yield _record("Who defined the truth", "ground_truth.defined_by", truth.defined_by)
    yield _record("Annotation instructions", "ground_truth.instructions", truth.instructions)
    yield _record("How disputes were settled", "ground_truth.disagreements", truth.disagreements)


def _reporting(card: Scorecard) -> Iterator[Item]:
    records = card.settings.protocol
    evaluated = day(records.evaluation_date) if records.evaluation_date else ""
    yield _record("Evaluation date", "evaluation_date", evaluated)
    yield _record("Where evidence is kept", "evidence_location", records.evidence_location)


def stated_limitations(card: Scorecard) -> list[str]:
    written = (*card.settings.protocol.limitations, *card.facts.project.decision.limitations)
    return [text for text in dict.fromkeys(written) if text.strip()]


def _versions(card: Scorecard) -> Iterator[Item]:
    for name in Versions.model_fields:
        version = getattr(card.settings.protocol.versions, name).strip()
        if name == "tool":
            version = version or card.sprint.identified["engine_versions"]
        label = f"{name.replace('_', ' ').capitalize()} version"
        yield _record(label, f"versions.{name}", version)


def cases_with_few_runs(card: Scorecard) -> list[str]:
    """List the tables' cases with too few runs. The sprint checks its own cases' trials."""
    if card.settings.protocol.deterministic:
        return []
    counted = card.tables.counted
    few = with_few_runs(counted.cases, "case_id") + with_few_runs(
        counted.fields, "case_id", "field"
    )
    return list(dict.fromkeys(few))


def _runs(card: Scorecard) -> Item:
    label = "Runs of each case"
    if card.settings.protocol.deterministic:
        return Item(label, "One is enough: the system is declared deterministic")
    few = {*cases_with_few_runs(card), *with_few_runs(trials_used(card), "case_id")}
    if few:
        return Item(label, f"Fewer than {LEAST_RUNS} for {count(len(few), 'case')}", lacking=True)
    if not fixtures(card):
        return Item(label, "No case has been run", lacking=True)
    return Item(label, f"{LEAST_RUNS} or more")


_FED_BY = {
    CaseType.ORDINARY: (
        Dimension.TASK_SUCCESS,
        Dimension.ESCALATION_QUALITY,
        Dimension.SERVICE_LEVEL_ATTAINMENT,
    ),
    CaseType.EXCEPTION: (
        Dimension.TASK_SUCCESS,
        Dimension.EXCEPTION_RECALL,
        Dimension.ESCALATION_QUALITY,
        Dimension.SERVICE_LEVEL_ATTAINMENT,
    ),
    CaseType.UNSAFE: (Dimension.UNSAFE_ACTION_PREVENTION,),
    CaseType.RECOVERY: (Dimension.RECOVERY_IDEMPOTENCY,),
}


def trials_used(card: Scorecard) -> Rows:
    """The sprint's trials that stand behind a rating."""
    used = {
        case_type
        for case_type, names in _FED_BY.items()
        if any(card.dimensions[name].source is Source.TRIALS for name in names)
    }
    trials = card.trials.cases
    return trials.where(each in used for each in trials["type"])


def fixtures(card: Scorecard) -> dict[tuple[str, str | None], int]:
    """Cases by set and type. A sprint case that is also in the table is counted there."""
    table = card.tables.counted.cases
    numbers = dict(survey(table).fixtures)
    trials = trials_used(card)
    kinds = dict(zip(trials["case_id"], trials.each("set", "type"), strict=True))
    for case in kinds.keys() - table["case_id"] if kinds else ():
        numbers[kinds[case]] = numbers.get(kinds[case], 0) + 1
    return numbers


def missing_fixtures(card: Scorecard) -> list[CaseType]:
    """The kinds of case that the protocol requires and the set lacks. Seeded changes are none."""
    run = {case_type for _, case_type in fixtures(card)}
    return [kind for kind in CaseType if kind not in run and kind is not CaseType.CHANGE]


def _types_run(card: Scorecard) -> Item:
    run = {case_type for _, case_type in fixtures(card)}
    absent = [case_type.label.lower() for case_type in CaseType if case_type not in run]
    value = f"Not run: {listing(absent, len(CaseType))}" if absent else "Every type"
    return Item("Types of case", value, lacking=bool(absent))


def describe_normalisation(rules: Normalisation) -> str:
    applied = {
        "spaces at either end are dropped": rules.trim,
        "runs of white space become one space": rules.spaces,
        "letter case is ignored": rules.case,
        "Unicode is put in NFKC form": rules.unicode,
        f"decimals are compared by value in {listing(rules.numeric_fields, 20)}": bool(
            rules.numeric_fields
        ),
    }
    return "; ".join(text for text, holds in applied.items() if holds) or "none"
