"""Findings that keep a sign-off from outliving its subject, and a new round from hiding the old."""

from collections.abc import Iterator

from workbench.base.formatting import count, day, listing
from workbench.decision.method_binding import method_binding_findings
from workbench.decision.triggers import describe_all, differences, fired_since, subject_of
from workbench.methods.registry import method_tables, not_run_again
from workbench.model.evidence.vocabulary import Risk
from workbench.model.project.decision import Recommendation
from workbench.model.project.rounds import EarlierRound, Harm
from workbench.model.project.subject import Subject, Trigger
from workbench.rules.finding import ROUND_RULES, Finding, refs
from workbench.rules.sprint.risk import StepRisk, about_steps
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.table_kinds import TRIALS

_REASON = refs("field", ["decision.change_reason"])
_VERSIONS = (Trigger.APPLICATION, Trigger.APPLICATION_VERSION, Trigger.ENGINE_VERSIONS)
_SURROUNDINGS = (
    Trigger.APPLICATION,
    Trigger.APPLICATION_VERSION,
    Trigger.RELEASE_CHANNEL,
    Trigger.CLIENT,
    Trigger.TRANSPORT,
    Trigger.ENVIRONMENT,
)
_RISKS = [None, *Risk]


def round_findings(sprint: Sprint) -> Iterator[Finding]:
    yield from _since_sign_off(sprint)
    yield from method_binding_findings(sprint)
    if earlier := sprint.facts.history.earlier:
        yield from _old_evidence(sprint, earlier)
        yield from _earlier_harm(sprint, earlier)
        yield from _dropped_cases(sprint, earlier)
        yield from _dropped_results(sprint)
        yield from _stale_statements(sprint, earlier)


def _since_sign_off(sprint: Sprint) -> Iterator[Finding]:
    """Find changes since a go. Every go counts, so withdrawing or signing again clears nothing."""
    facts = sprint.facts
    for signed in facts.history.signed:
        if signed.recommendation is Recommendation.NO_GO:
            continue
        fired = fired_since(signed.subject, facts)
        if fired and _rests_on(signed.subject, sprint):
            message = (
                f"Changed since the {signed.recommendation.label.lower()} of {day(signed.at)}: "
                f"{describe_all(fired)}. Evidence from before the change still counts here."
            )
            reason = facts.project.decision.change_reason.strip()
            if reason and _is_spent(reason, sprint):
                yield ROUND_RULES["requalification-due"].found(
                    f"{message} The reason on record was given before the latest change.", _REASON
                )
            elif reason:
                yield ROUND_RULES["changed-without-trials"].found(
                    f"{message} The reason given: {reason}", _REASON
                )
            else:
                yield ROUND_RULES["requalification-due"].found(message)
            return
    for signed in facts.history.signed[-1:]:
        if fired := fired_since(signed.subject, facts):
            yield ROUND_RULES["trigger-fired"].found(
                f"Changed since {day(signed.at)}: {describe_all(fired)}."
            )


def _is_spent(reason: str, sprint: Sprint) -> bool:
    """Whether something has changed again since a go was signed off with this very reason."""
    return any(
        signed.subject.change_reason == reason and fired_since(signed.subject, sprint.facts)
        for signed in sprint.facts.history.signed
        if signed.recommendation is not Recommendation.NO_GO
    )


def _old_evidence(sprint: Sprint, earlier: EarlierRound) -> Iterator[Finding]:
    """Find evidence of the earlier round.

    On an unchanged bundle, the old campaign would be bound as well as a new one.
    """
    facts, keys = sprint.facts, set(earlier.runs)
    runs = [trial.id for trial in sprint.tally.counted if trial.run.key in keys]
    tables = [
        table.id
        for kind in (TRIALS.name, *method_tables())
        for table in facts.evidence.current_tables(kind)
        if table.digest in earlier.tables or table.sha256 in earlier.tables
    ]
    named = (("run", runs), ("table", tables))
    if not (found := [f"{count(len(ids), noun)} ({listing(ids)})" for noun, ids in named if ids]):
        return
    message = f"Already evidence in an earlier round: {listing(found)}."
    if reason := facts.project.decision.change_reason.strip():
        yield ROUND_RULES["earlier-evidence-reused"].found(
            f"{message} The reason given: {reason}", _REASON
        )
    else:
        yield ROUND_RULES["evidence-predates-round"].found(
            f"{message} Old evidence does not transfer.", refs("run", runs)
        )


def _rests_on(signed: Subject, sprint: Sprint) -> bool:
    evidence = sprint.facts.evidence
    runs = {run.id for run in evidence.runs[: signed.runs]}
    tables = {table.id for table in evidence.tables[: signed.tables]}
    current = (table for kind in method_tables() for table in evidence.current_tables(kind))
    return any(trial.id in runs for trial in sprint.tally.counted) or any(
        table.id in tables for table in current
    )


def _earlier_harm(sprint: Sprint, earlier: EarlierRound) -> Iterator[Finding]:
    chosen = sprint.binding.chosen
    if chosen is None:
        return
    harms = [harm for harm in earlier.harms if harm.contract in ("", *chosen.contracts)]
    silent = [harm for harm in harms if harm.silent and harm.contract]
    if silent:
        where = listing(f"{count(harm.silent, 'run')} in round {harm.round}" for harm in silent)
        yield ROUND_RULES["earlier-silent-incorrect-success"].found(
            f"With this very bundle, {where} reported success while the system of record was wrong."
        )
    if others := [harm for harm in harms if harm not in silent]:
        yield ROUND_RULES["earlier-adverse-results"].found(" ".join(map(_describe_harm, others)))


def _describe_harm(harm: Harm) -> str:
    bundle = "this very bundle" if harm.contract else "a bundle that it did not name"
    found = [count(harm.adverse, "adverse trial")] if harm.adverse else []
    if harm.unread:
        found.append(f"{count(harm.unread, 'file')} of results that could not be read in full")
    found += [f"the blocker ‘{blocker.title}’" for blocker in harm.blockers]
    found += [f"the finding ‘{each.title}’" for each in harm.unsettled]
    return f"With {bundle}, round {harm.round} had {listing(found)}."


def _dropped_cases(sprint: Sprint, earlier: EarlierRound) -> Iterator[Finding]:
    def is_dropped(case_id: str) -> bool:
        case = sprint.case_by_id.get(case_id)
        if case is None:
            return True
        waived = case.fault is not None and case.fault.id in sprint.facts.project.waivers
        return not case.trials and (case.optional or waived)

    if dropped := list(filter(is_dropped, earlier.failing_cases())):
        before = " or before" if set(dropped).intersection(earlier.still_failing) else ""
        yield ROUND_RULES["failing-case-dropped"].found(
            f"{count(len(dropped), 'case')} ({listing(dropped)}) failed in round "
            f"{earlier.outline.number}{before}, and this round asks for no trial of that."
        )


def _dropped_results(sprint: Sprint) -> Iterator[Finding]:
    if dropped := not_run_again(sprint.facts):
        named = (f"{kind} ({listing(ids, 4)})" if ids else kind for kind, ids in dropped.items())
        yield ROUND_RULES["failing-case-dropped"].found(
            "An added method did not pass in an earlier round, and this round has no result that "
            f"decides for what failed in {listing(named)}."
        )


def _stale_statements(sprint: Sprint, earlier: EarlierRound) -> Iterator[Finding]:
    old, now = earlier.outline.subject, subject_of(sprint.facts)
    moved = [f for f in differences(old, now) if f.trigger in _SURROUNDINGS and f.new]
    exercised = {row.fault.id for row in sprint.faults if row.trials}
    stale = [
        fault
        for fault, waiver in sprint.facts.project.waivers.items()
        if waiver.cannot_occur and earlier.waivers.get(fault) == waiver and fault not in exercised
    ]
    if moved and stale:
        yield ROUND_RULES["waiver-predates-change"].found(
            f"That {listing(stale)} cannot occur was said before this change: "
            f"{describe_all(moved)}.",
            refs("fault", stale),
        )

    yield from about_steps(
        ROUND_RULES["risk-predates-change"],
        [step.classed for step in sprint.steps if _is_outgrown(step.classed, earlier)],
        "The class carried over from the earlier round is lower than the evidence gives for {}.",
    )

    kept = [
        field
        for field in _VERSIONS
        if now.in_words(field)
        and now.value(field) == old.value(field)
        and "" != old.in_evidence(field) != now.in_evidence(field) != ""
    ]
    if kept:
        names = listing(field.label.lower() for field in kept)
        yield ROUND_RULES["version-predates-change"].found(
            f"The bundle gives another {names} than it did, and what is stated has not changed.",
            refs("field", (f"identification.{field.value}" for field in kept)),
        )


def _is_outgrown(step: StepRisk, earlier: EarlierRound) -> bool:
    carried = earlier.risks.get(step.id)
    if carried is None or carried.ruling != step.review.risk:
        return False
    before = max(_RISKS.index(carried.in_evidence), _RISKS.index(step.risk))
    return _RISKS.index(step.step.risk) > before
