"""Findings on a method's targets and sets of results. Codes are part of the JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.base.formatting import count, listing, lower_first
from workbench.methods.common.definitions import definition
from workbench.methods.common.result_sets import Result
from workbench.methods.common.targets import (
    OPERATIONAL_FAILURES,
    Agreed,
    TargetResult,
    TargetStatus,
)
from workbench.rules.amendments import Term
from workbench.rules.finding import MOST_REFERENCES, Finding, Rule, Severity, Topic, refs

BLOCKER, GAP, CONDITION, NOTE = Severity


def rules_of(topic: Topic) -> dict[str, Rule]:
    """Read the fixed part of each of a method's own findings from its definition, by code."""
    return {
        code: Rule(code, Severity(each["severity"]), topic, each["title"], each.get("action", ""))
        for code, each in definition(topic.value)["findings"].items()
    }


@dataclass(frozen=True)
class MethodLabels:
    """How one method names itself and its rows."""

    topic: Topic
    subject: str
    noun: str
    reference: str = "row"
    """What a finding's evidence calls one of them, after the topic and a hyphen."""

    def fields(self, *keys: str) -> tuple[str, ...]:
        return refs("field", (f"{self.topic}.{key}" for key in keys))

    def named(self, ids: Iterable[str], noun: str = "") -> str:
        distinct = list(dict.fromkeys(ids))
        return f"{count(len(distinct), noun or self.noun)} ({listing(distinct, 4)})"

    def refs(self, ids: Iterable[str]) -> tuple[str, ...]:
        return refs(f"{self.topic}-{self.reference}", list(dict.fromkeys(ids))[:MOST_REFERENCES])

    def about(self, rule: Rule, ids_by_lead: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
        """Make one finding with a sentence for each group of rows, or none if all are empty."""
        if groups := {lead: ids for lead, ids in ids_by_lead.items() if ids}:
            message = " ".join(f"{lead}: {self.named(ids)}." for lead, ids in groups.items())
            yield rule.found(message, self.refs(each for ids in groups.values() for each in ids))

    def _own(self, code: str, severity: Severity, title: str, action: str = "") -> Rule:
        return Rule(f"{self.topic}-{code}", severity, self.topic, f"{self.subject} {title}", action)

    def _terms(self, terms: Iterable[Term]) -> tuple[str, ...]:
        return self.fields(*(term.key for term in terms))

    def no_results(self) -> Finding:
        rule = self._own("no-results", GAP, "has no results", "Import results, or collect them.")
        return rule.found("The method is in use, and has nothing to score.")

    def targets(self, judged: Sequence[TargetResult]) -> Iterator[Finding]:
        def stating(rule: Rule, standing: TargetStatus) -> Iterator[Finding]:
            if own := [each for each in judged if each.standing is standing]:
                said = (
                    f"{j.term.label} is {j.result_and_interval.lower()}, and "
                    f"{j.term.bound(j.goal)} was agreed."
                    for j in own
                )
                yield rule.found(" ".join(said), self._terms(each.term for each in own))

        scored = (j for j in judged if j.standing is not TargetStatus.NOT_APPLICABLE)
        if all(each.term is OPERATIONAL_FAILURES for each in scored):
            action = "Agree with the customer what the figures must reach."
            rule = self._own("no-target", GAP, "has no agreed target", action)
            yield rule.found("Without a target, no figure can pass.", self.fields("targets"))
        action = "Mend the system, and run the same tests again as a new set of results."
        missed = self._own("target-missed", BLOCKER, "misses an agreed target", action)
        yield from stating(missed, TargetStatus.MISSED)
        action = "Supply the results or checks that measure it."
        still_open = self._own("target-open", GAP, "has a target that cannot be judged", action)
        yield from stating(still_open, TargetStatus.OPEN)
        if unsure := [each.term for each in judged if each.is_by_estimate_only]:
            rule = self._own("met-by-estimate", NOTE, "meets targets by the estimate only")
            names = listing((lower_first(term.label) for term in unsure), 12)
            yield rule.found(f"The target lies inside the interval: {names}.", self._terms(unsure))

    def terms(self, agreed: Agreed) -> Iterator[Finding]:
        if entered := [a.term for a in agreed.amendments if a.after_results and a.was_open]:
            rule = self._own("terms-set-late", NOTE, "has terms that were entered late")
            names = listing(lower_first(term.label) for term in entered)
            yield rule.found(f"Entered after the first results: {names}.", self._terms(entered))
        if agreed.now.informational and not agreed.is_informational:
            action = "Take the informational mark off."
            rule = self._own("informational-too-late", NOTE, "still decides", action)
            message = "It was marked informational only after its results had come in."
            yield rule.found(message, self.fields("informational"))

    def failures(
        self, failed: Sequence[Result], judged: Sequence[TargetResult]
    ) -> Iterator[Finding]:
        if not failed:
            return
        is_agreed = any(each.term is OPERATIONAL_FAILURES for each in judged)
        rule = self._own(
            "operational-failures",
            NOTE if is_agreed else CONDITION,
            "has calls that gave no result",
            "" if is_agreed else "Find the cause, or agree how many may fail.",
        )
        causes = Counter(result.failure.label.lower() for result in failed if result.failure)
        ids = [result.id for result in failed]
        yield rule.found(
            f"No result for {self.named(ids)}: "
            f"{listing(f'{cause} ({number:,})' for cause, number in causes.items())}. "
            "None counts as a refusal or as a pass.",
            self.refs(ids),
        )

    def blanks(self, ids_by_column: Mapping[str, Sequence[str]]) -> Iterator[Finding]:
        action = "Fill the blanks and import the corrected file."
        rule = self._own("blank-outcomes", GAP, "has results with blanks", action)
        return self.about(rule, {f"Without {what}": ids for what, ids in ids_by_column.items()})

    def not_run(self, ids: Sequence[str]) -> Iterator[Finding]:
        action = "Run them into that set. A newer set replaces an older one whole."
        rule = self._own("not-run", GAP, "has an incomplete set of results", action)
        return self.about(rule, {"No result in the newest set": ids})

    def passed_over(self, ids: Sequence[str]) -> Iterator[Finding]:
        action = "Import a corrected file, with times, or a new name in its result_set column."
        rule = self._own(
            "late-results-unscored", GAP, "has later results that are not scored", action
        )
        return self.about(rule, {"Adverse, and imported into an older set after the newest": ids})

    def removed(
        self, corrected: Sequence[str], dropped: Sequence[str], relabelled: Sequence[str]
    ) -> Iterator[Finding]:
        action = "Have the customer review each, and run it again if in doubt."
        rule = self._own("adverse-removed", CONDITION, "had adverse results removed", action)
        groups = {
            "Adverse in a file that was since replaced, and not now": corrected,
            "Adverse in an earlier set, and no longer run": dropped,
            "Adverse earlier, and now held against another truth": relabelled,
        }
        return self.about(rule, groups)

    def repeated(self, times: Mapping[str, int]) -> Iterator[Finding]:
        action = "If these are separate runs, give each file its own name in the result_set column."
        rule = self._own("counted-twice", NOTE, "has files that disagree, and both count", action)
        ids = [each for each, number in times.items() if number > 1]
        return self.about(rule, {"More than one result in the scored set": ids})
