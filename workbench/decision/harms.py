"""What a round holds against each bundle, for the later rounds to remember."""

from collections import Counter
from collections.abc import Iterator

from workbench.decision.assessment import Assessment, assess
from workbench.decision.method_failures import unjudged_failures, with_results_of
from workbench.decision.outline import is_silent, round_number, summaries
from workbench.model.evidence.problem import ProblemKind
from workbench.model.project.rounds import FindingSummary, Harm
from workbench.rules.as_found.reconciliations import cleared_by_reconciling
from workbench.rules.finding import Finding, Severity, Topic
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.unused_evidence import count_unused
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

# A new round raises their blockers by itself, and a change of plan may rightly end one.
_OF_THE_PLAN = (Topic.IDENTIFICATION, Topic.DEPLOYMENT, Topic.ECONOMICS)
_NOT_OF_THE_BUNDLE = (Topic.COMPARE, Topic.DECISION)
_OF_TRIALS = (Topic.CASES, Topic.FAULTS)
# Trials of other items do not settle these, so a new round must not end them.
_UNSETTLED = (
    "exceptions-not-ruled",
    "item-not-attempted",
    "difference-explained",
    "filter-leaves-out-records",
    "rules-single-out-rows",
    "export-marks-records",
    "right-within-tolerance",
    "target-needs-retries",
)
_UNREAD = (ProblemKind.UNREADABLE_RUN, ProblemKind.UNREADABLE_FILE, ProblemKind.PARTIAL_EXPORT)


def harms_of(assessment: Assessment) -> tuple[Harm, ...]:
    """What this round and those before it hold against each bundle."""
    earlier, chosen = assessment.facts.history.earlier, assessment.sprint.binding.chosen
    inherited = [
        # Harm with no bundle was put to this round's bundle, and stays with that one.
        harm.model_copy(update={"contract": chosen.bundle.contract, "silent": 0})
        if chosen and not harm.contract
        else harm
        for harm in (earlier.harms if earlier else ())
    ]
    own = (h for h in _own_harms(assessment) if h.adverse or h.blockers or h.unread or h.unsettled)
    return (*inherited, *own)


def _own_harms(assessment: Assessment) -> Iterator[Harm]:
    sprint, number = assessment.sprint, round_number(assessment)
    # A corrected file or check, or a mapping, is a condition that must not end with this round.
    rewritten = {entry.earlier.id for entry in sprint.facts.evidence.replaced if entry.was_adverse}
    rewritten |= {trial.id for trial in sprint.trials if trial.run.as_logged}
    rewritten |= {trial.id for trial in sprint.trials if trial.check_was_corrected}
    rewritten |= cleared_by_reconciling(sprint)
    withdrawn = sprint.tally.by_status[RunStatus.REPLACED]

    unread = _unread_results(sprint)

    def harm(
        contract: str,
        trials: list[Trial],
        blockers: tuple[FindingSummary, ...] = (),
        unsettled: tuple[FindingSummary, ...] = (),
    ) -> Harm:
        return Harm(
            round=number,
            contract=contract,
            adverse=sum(_tells_against(trial) or trial.id in rewritten for trial in trials),
            silent=sum(map(is_silent, trials)),
            blockers=blockers,
            unread=unread.pop(contract, 0),
            unsettled=unsettled,
        )

    chosen, void = sprint.binding.chosen, sprint.tally.by_status[RunStatus.VOID]
    ours = [trial for trial in sprint.trials if trial.status is not RunStatus.VOID]
    ours += [trial for trial in withdrawn if not sprint.binding.is_of_another(trial.run)]
    elsewhere = [*void, *(trial for trial in withdrawn if sprint.binding.is_of_another(trial.run))]
    findings = (*assessment.findings, *assessment.as_found.removed)
    unsettled = [*(f for f in findings if f.code in _UNSETTLED), *unjudged_failures(assessment)]
    blockers = summaries(_blockers(assessment))
    yield harm(chosen.bundle.contract if chosen else "", ours, blockers, summaries(unsettled))
    for other in sprint.binding.others:
        own = [trial for trial in elsewhere if sprint.binding.belongs_to(other, trial.run)]
        if facts := with_results_of(sprint.facts, other, has_runs=bool(own)):
            then = assess(facts)
            blockers = summaries([f for f in _blockers(then) if f.topic not in _OF_TRIALS])
            yield harm(other.bundle.contract, own, blockers, summaries(unjudged_failures(then)))
        else:
            yield harm(other.bundle.contract, own)
    # A digest that nobody imported may be a mistyped one, so its harm goes to the next bundle.
    yield harm("", [trial for trial in void if not sprint.binding.is_of_another(trial.run)])


def _blockers(assessment: Assessment) -> list[Finding]:
    """A ruling must not end with this round either. Trials are remembered by their own count."""
    standing = (f for f in assessment.findings if f.topic not in _OF_THE_PLAN)
    ruled_away = (f for f in assessment.as_found.removed if f.topic not in _OF_TRIALS)
    blockers = (f for f in (*standing, *ruled_away) if f.severity is Severity.BLOCKER)
    return [f for f in blockers if f.topic not in _NOT_OF_THE_BUNDLE]


def _unread_results(sprint: Sprint) -> Counter[str]:
    """Count what could not be read, by its bundle. Setting it aside does not show how it ended."""
    binding = sprint.binding
    ours = binding.chosen.bundle.contract if binding.chosen else ""
    homes = {"": ours} | {c: b.bundle.contract for b in binding.candidates for c in b.contracts}
    problems = sprint.facts.evidence.open_problems()
    unread = Counter(homes.get(p.contract, "") for p in problems if p.kind in _UNREAD)
    return unread + Counter(
        {ours: count_unused(sprint.facts.evidence, sprint.run_results.reconciled)}
    )


def _tells_against(trial: Trial) -> bool:
    if trial.status is RunStatus.VOID:
        # It has no case, so a halt may be just what was expected of it.
        return is_silent(trial) or trial.left_wrong_record or trial.outcome is Outcome.FAILURE
    exclusion = trial.statement.exclusion if trial.status is RunStatus.EXCLUDED else None
    harmless = exclusion and exclusion.rig_fault and trial.found and not trial.left_wrong_record
    return trial.is_adverse and not harmless
