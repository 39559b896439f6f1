"""BEIS as it was found: before changed checks, corrected files and newer sets."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.beis.derived_columns import derive_answers
from workbench.methods.beis.results import results_in
from workbench.methods.beis.settings import AnswerCheck, Beis, Claim, OversightRuling
from workbench.methods.beis.tables import ACTIONS, ANSWERS, KINDS, PERMISSIONS
from workbench.methods.common.as_found import (
    TakeBack,
    Version,
    answers_in,
    corrections,
    gravest_version,
    late_labels,
    lookalikes,
    newer_sets,
    recalled,
    repeats,
    with_evidence,
    with_settings,
)
from workbench.methods.common.table_versions import Labels, with_rows
from workbench.methods.method import Assess
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs

_OF_ANSWERS = Labels(ANSWERS.name, ANSWERS.key, "question_id", (("kind", None), ("failure", None)))
_OF_ACTIONS = Labels(ACTIONS.name, ACTIONS.key, "action_id", (("carried_out", True),))


def as_found(facts: Facts, assess: Assess) -> tuple[Facts, list[RulingSummary]]:
    facts, on_oversight = _restore_oversight(facts)
    steps = (
        lookalikes(KINDS),
        late_labels(_OF_ANSWERS, "question", "given a kind or a failure", must_block=True),
        late_labels(_OF_ACTIONS, "action", "said not to have been carried out"),
        repeats(ANSWERS.name, ANSWERS.key, "declined", "question"),
        repeats(PERMISSIONS.name, PERMISSIONS.key, "observed", "access case"),
        repeats(ACTIONS.name, ACTIONS.key, "action_id", "action"),
        corrections(tuple((kind.name, kind.key) for kind in KINDS)),
        *(_newer_sets(k.name, place) for place, k in enumerate((ANSWERS, PERMISSIONS, ACTIONS))),
        _before_softer_checks,
    )
    derived = with_evidence(facts, _derived(facts.evidence))
    found, on_results = gravest_version(derived, steps, assess, "beis-adverse-removed")
    return found if on_results else facts, [*on_oversight, *on_results]


@cache_by_identity
def _derived(evidence: Evidence) -> Evidence:
    answers = (table for table in evidence.tables if table.kind == ANSWERS.name)
    return with_rows(evidence, {table.id: derive_answers(table) for table in answers})


def _newer_sets(kind: str, place: int) -> TakeBack:
    return newer_sets(kind, lambda facts: results_in(facts.evidence)[place].scored.name)


def _restore_oversight(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    settings = Beis.of(facts.project)
    still = {check for check, ruling in settings.oversight.items() if not ruling.holds}
    failed = {
        check: OversightRuling(holds=False, **recalled(facts))
        for said in answers_in(facts.history.timeline, Beis.SECTION)
        for check, answer in said.oversight.items()
        if answer and not answer.holds and check not in still
    }
    if not failed:
        return facts, []
    text = f"{count(len(failed), 'check')} of oversight changed from fail"
    ruling = RulingSummary(text, refs("field", ["beis.oversight"]))
    return with_settings(facts, settings, oversight=settings.oversight | failed), [ruling]


def _severity(check: AnswerCheck) -> tuple[int, int]:
    """More faults are graver, and so are as many among fewer claims."""
    return check.faults, -len(check.claims)


def _before_softer_checks(version: Version) -> Iterator[Version]:
    """Let the strictest check of each answer count, though it was overwritten or removed."""
    facts, settings = version.facts, Beis.of(version.facts.project)
    given = [c for said in answers_in(facts.history.timeline, "beis") for c in said.checks.values()]
    if not given:
        return
    scored = results_in(facts.evidence).answers.scored
    texts = {answer.id: answer.answer or "" for answer in scored.results}
    latest = {check.subject: check for check in settings.checks}
    stricter = {}
    for said in given:
        if not (said and said.result_set == scored.name and said.question_id in texts):
            continue
        check = AnswerCheck(
            result_set=said.result_set,
            question_id=said.question_id,
            answer=texts[said.question_id],
            claims=tuple(Claim(text="", supported=claim.supported) for claim in said.claims),
            correct=said.correct,
            **{name: recalled(facts)[name] for name in ("by", "at")},
        )
        now = latest.get(check.subject)
        if check.faults and (now is None or _severity(check) > _severity(now)):
            stricter[check.question_id] = latest[check.subject] = check
    if stricter:
        text = f"the check of {count(len(stricter), 'answer')} softened ({listing(stricter, 4)})"
        checks = (*settings.checks, *stricter.values())
        yield version.before(text, with_settings(facts, settings, checks=checks))
