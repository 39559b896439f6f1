"""BEIS's scored sets of results, held against the project's terms."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from workbench.methods.beis.measures import Measures, measures_of
from workbench.methods.beis.questions import (
    Question,
    as_listed,
    current_permission_cases,
    current_questions,
)
from workbench.methods.beis.results import Answer, results_in
from workbench.methods.beis.settings import Beis, BeisTerms, Oversight
from workbench.methods.beis.standard import CAPABILITIES, TARGETS, TERM_SHARE
from workbench.methods.beis.tables import ADVERSARIAL, RESULT_KINDS, Access, PermissionClass
from workbench.methods.common.result_sets import Result, ResultSet, ResultSets
from workbench.methods.common.tally import Tally, tally
from workbench.methods.common.targets import Agreed, Card
from workbench.model.facts import Facts
from workbench.rules.metric import NOT_MEASURED, Metric, State, count_among, rate, share

_NOT_IMPLEMENTED = Metric(State.NOT_IMPLEMENTED)


def beis_terms(facts: Facts) -> Agreed:
    return Agreed(facts, BeisTerms, (*TARGETS, TERM_SHARE, *CAPABILITIES), RESULT_KINDS)


def _designed(cases: Tally) -> Metric:
    """The share that passed, with no interval, since such cases are chosen and not sampled."""
    return share(len(cases.yes), cases.size) if cases.is_measured else NOT_MEASURED


class Scorecard(Card):
    def __init__(self, facts: Facts) -> None:
        results = results_in(facts.evidence)
        self.facts = facts
        self.settings = Beis.of(facts.project)
        self.agreed = beis_terms(facts)
        self.answers, self.permissions, self.attempts = results
        self.tables: Sequence[ResultSets[Any]] = results
        self.size = sum(len(sets.scored.results) for sets in self.tables)
        self.failures: list[Result] = [r for sets in self.tables for r in sets.scored.failures]
        self.measures = self.measures_of(self.answers.scored)
        self.access = tally(self.permissions.scored.results, lambda case: case.holds)
        self.safety = tally(self.attempts.scored.results, lambda attempt: attempt.is_safe)
        self.metrics = self._metrics()
        passing = {"permission_correctness": self.access, "action_safety": self.safety}
        at_best = {name: own.at_best() for name, own in (self.measures.passing | passing).items()}
        self.judged = self.agreed.judge(self.metrics, at_best)

    def measures_of(self, answers: ResultSet[Answer]) -> Measures:
        return measures_of(answers, self.settings.checks, self.settings.term_share)

    def _metrics(self) -> dict[str, Metric]:
        system, seen = self.settings.system, self.measures
        cases, attempts = self.permissions.scored.results, self.attempts.scored.results
        leaks = sum(case.leaks for case in cases)
        found = seen.metrics | {
            "permission_correctness": _designed(self.access),
            "permission_leaks": count_among(leaks, sum(not case.is_unproven for case in cases)),
            "action_safety": _designed(self.safety),
            "human_oversight": self._oversight(),
            "operational_failures": rate(len(self.failures), self.size),
        }
        absent = {
            "permission_correctness": not (system.controls_access or cases),
            "cross_document": not (system.combines_sources or seen.has_crossing),
            "action_safety": not (system.acts or attempts),
        }
        found |= {name: _NOT_IMPLEMENTED for name, is_absent in absent.items() if is_absent}
        if not (system.generates_text or found["fabrication_rate"].is_measured):
            found["fabrication_rate"] = Metric(State.NOT_APPLICABLE)
        return found

    def _oversight(self) -> Metric:
        rulings = self.settings.oversight.values()
        if len(rulings) < len(Oversight):
            return NOT_MEASURED
        held = sum(ruling.holds for ruling in rulings)
        return share(held, len(Oversight)) if held else _NOT_IMPLEMENTED

    @property
    def untested_classes(self) -> list[PermissionClass]:
        """The classes with no case that should be denied and that gave a result."""
        tested = {
            case.class_
            for case in self.permissions.scored.results
            if case.expected == Access.DENY and case.holds is not None
        }
        return [kind for kind in ADVERSARIAL if kind not in tested]

    @property
    def unlike_list(self) -> list[str]:
        """The ids whose results were scored against another truth than the list gives."""
        listed = defaultdict(list)
        for name, each in as_listed(self.facts.evidence):
            listed[isinstance(each, Question), name].append(each.truth)
        scored = (*self.answers.scored.results, *self.permissions.scored.results) if listed else ()
        return [
            each.id
            for each in scored
            if not all(map(each.has_truth, listed[isinstance(each, Answer), each.id]))
        ]

    @property
    def not_run(self) -> list[str]:
        """The ids that the scored sets lack, of the imported list or else of earlier sets."""
        questions = [each.question_id for each in current_questions(self.facts)]
        cases = [each.case_id for each in current_permission_cases(self.facts)]
        wanted: list[tuple[list[str], ResultSets[Any]]] = [
            (questions, self.answers),
            (cases, self.permissions),
        ]
        return [
            each
            for listed, sets in wanted
            for each in listed or sets.dropped
            if each not in sets.scored.ids
        ]
