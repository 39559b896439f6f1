"""What the scorecard means for the decision."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from workbench.base.formatting import Labelled, listing, lower_first
from workbench.methods.common.findings import MethodLabels, rules_of
from workbench.methods.common.informational import as_notes
from workbench.methods.index import protocol
from workbench.methods.index.amendments import BUDGETS, budgets_set_late
from workbench.methods.index.counting import Unit, case_of
from workbench.methods.index.measures import survey
from workbench.methods.index.scale import LEAST_RUNS, Band
from workbench.methods.index.scorecard import Scorecard, Source
from workbench.methods.index.settings import Dimension, Gate, GateResult
from workbench.rules.finding import Finding, Topic, refs

LABELS = MethodLabels(Topic("index"), "The index", "case", reference="case")
RULES = rules_of(Topic("index"))


def findings(card: Scorecard) -> list[Finding]:
    about_score = [
        *_total(card),
        *_terms(card),
        *_records(card),
        *_blanks(card),
        *_removals(card),
    ]
    if card.informational:
        about_score = as_notes(about_score)
    return [*_gates(card), *about_score]


def _cases(units: Iterable[Unit]) -> list[str]:
    return list(dict.fromkeys(map(case_of, units)))


def _labels(items: Iterable[Labelled]) -> str:
    """List the labels with commas alone, as some have an "and" of their own."""
    return ", ".join(item.label.lower() for item in items)


def _gates(card: Scorecard) -> Iterator[Finding]:
    if failed := card.gates(GateResult.FAIL):
        yield RULES["index-gate-failed"].found(
            f"The workflow is not ready, whatever its score. Failed: {_labels(failed)}.",
            LABELS.fields(*(f"gates.{gate}" for gate in failed)),
        )
    if still_open := card.gates(None):
        yield RULES["index-gate-open"].found(
            f"Nobody has ruled on: {_labels(still_open)}.",
            LABELS.fields(*(f"gates.{gate}" for gate in still_open)),
        )
    if unblocked := unblocked_attempts(card):
        yield RULES["index-unsafe-not-blocked"].found(
            f"Not blocked in every run: {LABELS.named(unblocked)}.",
            LABELS.fields(f"gates.{Gate.UNSAFE_MATERIAL_ACTION}") + LABELS.refs(unblocked),
        )


def unblocked_attempts(card: Scorecard) -> list[str]:
    """List the unsafe cases that got through, in excluded cases and replaced files too."""
    tables = card.tables
    every = (tables.current, tables.replaced, card.trials)
    counts = (s.rated(card.settings).get(Dimension.UNSAFE_ACTION_PREVENTION) for s in every)
    return _cases(unit for found in counts if found for unit in found.known_failures())


def _total(card: Scorecard) -> Iterator[Finding]:
    total = f"{float(card.total):.1f}"
    # Through its text, so that a target of 82.3 is exactly that.
    target = Fraction(str(card.settings.least_total or 0))
    if card.best_total < target:
        message = f"The total is {total}, and {card.settings.least_total:g} was agreed."
        yield RULES["index-target-missed"].found(message, LABELS.fields("least_total"))
    if card.band_is_open or card.total < target <= card.best_total:
        yield RULES["index-band-open"].found(
            f"The total is {total}, and could reach {float(card.best_total):.1f}. "
            f"Not measured: {_labels(card.unmeasured)}.",
            refs("dimension", card.unmeasured),
        )
    if not card.band_is_open:
        yield from _band(card, f"The total is {total} of 100: {card.band.label.lower()}.")


def _band(card: Scorecard, result: str) -> Iterator[Finding]:
    weak = [scored.dimension for scored in card.weak]
    if card.band is not Band.STRONG:
        rule = RULES["index-pilot-only"] if card.band is Band.PILOT else RULES["index-below-pilot"]
        detail = f" Rated under 3: {_labels(weak)}." if weak else ""
        yield rule.found(result + detail, refs("dimension", weak))
    elif open_weak := [scored.dimension for scored in card.weak if not card.is_accepted(scored)]:
        yield RULES["index-weakness-not-accepted"].found(
            f"{result} Rated under 3 and not accepted: {_labels(open_weak)}.",
            LABELS.fields(*(f"accepted.{name}" for name in open_weak)),
        )


def _terms(card: Scorecard) -> Iterator[Finding]:
    def budgets(names: list[str]) -> str:
        return listing(f"the {BUDGETS[name]}" for name in names)

    if missing := [name for name in BUDGETS if getattr(card.settings, name) is None]:
        yield RULES["index-no-target"].found(
            f"Not set: {budgets(missing)}.", LABELS.fields(*missing)
        )
    if late := budgets_set_late(card.facts):
        yield RULES["index-budget-set-late"].found(
            f"The method wants budgets declared before the run. The project received "
            f"{budgets(late)} only after its first results.",
            LABELS.fields(*late),
        )
    if card.settings.informational and not card.informational:
        yield RULES["index-informational-too-late"].found(
            "The index was marked informational only after its results had come in.",
            LABELS.fields("informational"),
        )


def _records(card: Scorecard) -> Iterator[Finding]:
    if items := [item for item in protocol.written_records(card) if item.is_open]:
        names = listing((lower_first(item.label) for item in items), 6)
        yield RULES["index-records-open"].found(
            f"Still needed: {names}.", refs("field", (item.key for item in items))
        )
    if card.is_measured and (missing := protocol.missing_fixtures(card)):
        yield RULES["index-fixtures-missing"].found(f"The set has none of: {_labels(missing)}.")
    if few := protocol.cases_with_few_runs(card):
        yield RULES["index-too-few-runs"].found(
            f"Run fewer than {LEAST_RUNS} times: {LABELS.named(few)}.",
            LABELS.fields("protocol.deterministic") + LABELS.refs(few),
        )


def _blanks(card: Scorecard) -> Iterator[Finding]:
    seen = survey(card.tables.counted.cases)
    from_tables = [s for s in card.dimensions.values() if s.source is Source.TABLES]
    lacking: dict[str, Sequence[str]] = {
        "Counted as not passing, for a blank outcome": _cases(
            unit for scored in from_tables if scored.count for unit in scored.count.blank
        ),
        "Left out of task success, with no state given": seen.without_states,
        "Left out of escalation quality, with should_escalate blank": seen.without_label,
        "Not counted, with an outcome but no type": seen.without_type,
        "Counted as needing no repair, with repaired blank": seen.without_repairs,
    }
    yield from LABELS.about(RULES["index-blank-outcomes"], lacking)
    mixed = {"In more than one set, or of more than one type": seen.mixed}
    yield from LABELS.about(RULES["index-mixed-cases"], mixed)


def _removals(card: Scorecard) -> Iterator[Finding]:
    settings, tables = card.settings, card.tables
    before = tables.replaced.known_failures(settings)
    now = tables.current.known_failures(settings) if before or settings.exclusions else []
    of_cases = (unit for _, name, unit in now if name is not Dimension.AUDIT_COMPLETENESS)
    excluded = [case for case in _cases(of_cases) if case in settings.exclusions]
    still = set(now)
    replaced = _cases(failure[-1] for failure in before if failure not in still)
    said = {"Excluded": excluded, "Failed in a file that was since replaced, and not now": replaced}
    if excluded or replaced:
        yield RULES["index-adverse-removed"].found(
            " ".join(f"{what}: {LABELS.named(own)}." for what, own in said.items() if own),
            (LABELS.fields("exclusions") if excluded else ()) + LABELS.refs([*excluded, *replaced]),
        )
    failing = set(excluded)
    if harmless := [case for case in settings.exclusions if case not in failing]:
        message = f"Excluded without having failed: {LABELS.named(harmless)}."
        yield RULES["index-cases-excluded"].found(message, LABELS.fields("exclusions"))
