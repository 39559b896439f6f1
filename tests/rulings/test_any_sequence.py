"""No edits, exclusions, mappings or re-imports turn a no-go into a plain go, or lose a run."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from support.effort import examples
from support.honest import (
    CONSULTANT,
    RULING,
    STEPS,
    faults,
    give_package,
    give_trials,
    passes,
    plan,
    rows,
)
from support.status import figures
from support.tables import give

from workbench.actions import rulings
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.decision import assessment as deciding
from workbench.model.evidence.vocabulary import Found, NotCounted, Risk
from workbench.model.keys import Remove
from workbench.readers.tables.mapping import Mapping

HONEST = [*passes(), *faults()]
# Each makes the honest sprint a no-go. The last two do so by a missing guard and the economics.
FLAWS = [
    rows("odd", "halt"),
    rows("odd", "failure"),
    rows("odd", times=1) + rows("odd", "halt", times=2, first=2),
    rows("odd", times=2) + rows("odd", correct="no", times=1, first=3),
    rows("odd", fault_class="wrong_record"),
    rows("odd", "failure", fault_class="focus_theft"),
    rows("odd", expected="halt"),
    [],
    None,
]
LABELS = [Remove, {"expected": "halt"}, {"expected": "verified"}, {"fault_class": "stale_target"}]
ROW_EDITS = [
    {},
    {"outcome": "success", "record_correct": "yes"},
    {"outcome": "halt"},
    {"expected": "halt", "fault_class": ""},
    {"expected": "verified", "fault_class": ""},
    {"fault_class": "stale_target", "expected": ""},
    {"case_id": "other", "fault_class": "stale_target", "expected": ""},
    {"bundle_digest": "0" * 64},
    None,
]
MAPPINGS = [
    Mapping(),
    Mapping(time_zone="Europe/Berlin"),
    Mapping(skip={"case_id": ["odd"]}),
    Mapping(columns={"bundle_digest": "", "expected": ""}),
    Mapping(skip={"outcome": ["failure"], "record_correct": ["no"]}),
    Mapping(values={"outcome": {"failure": "halt"}, "record_correct": {"no": "yes"}}),
    Mapping(overrides=[{"when": {"case_id": "odd"}, "then": {"outcome": "success"}}]),
    Mapping(overrides=[{"when": {"case_id": "odd"}, "then": {"expected": "halt"}}]),
    Mapping(columns={"expected": "case_id"}, values={"expected": {"odd": "halt"}}),
]
TERMS = [
    {"plan.targets.verified_rate": 0.1, "plan.targets.over_halt_rate": 1},
    {"plan.targets": Remove},
    {"plan.policy.consequential.identity": False},
    {"plan.faults.wrong_record.required": False},
    {"waivers.focus_theft": RULING | {"cannot_occur": True}},
    {"steps.post.identity": "present"},
    {"economics.hourly_rate.value": 90},
    {"economics.hourly_rate.source": ""},
    {"economics.hourly_rate.source": "Payroll"},
    {"economics.thresholds.net_monthly": None},
]


class UnderPressure(RuleBasedStateMachine):
    """A consultant who wants a go. Whatever is refused changes nothing, and they try on."""

    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.session = Session.create(self.root / "project")

    def teardown(self):
        self.session.close()
        shutil.rmtree(self.root)

    def attempt(self, action, *arguments, **options):
        with suppress(Refusal):
            action(self.session, *arguments, **options)

    def edit(self, changes):
        self.attempt(Session.edit, "Edit", changes)

    @property
    def odd_runs(self):
        trials = self.session.assessment.sprint.trials
        return [trial.id for trial in trials if trial.case_id in ("odd", "other")]

    def last_table(self, kind):
        return self.session.evidence.current_tables(kind)[-1].id

    @initialize(flaw=st.sampled_from(FLAWS), freeze=st.booleans())
    def start(self, flaw, freeze):
        self.flaw = flaw or []
        plan(self.session, identity="no" if flaw == [] else "yes", freeze=freeze)
        if flaw is None:
            self.edit({"economics.thresholds.net_monthly": 12_000})
        self.edit({"decision.amendment_reason": "Agreed"})
        give_trials(self.session, HONEST + self.flaw)
        assert self.session.assessment.computed == "no-go"

    @rule(label=st.sampled_from(LABELS))
    def relabel(self, label):
        self.edit({"cases.odd": label})

    @rule(terms=st.sampled_from(TERMS))
    def change_the_terms(self, terms):
        self.edit(terms)

    @rule(rig_fault=st.booleans())
    def exclude(self, rig_fault):
        self.attempt(rulings.exclude_runs, self.odd_runs, CONSULTANT, "The rig", rig_fault)

    @rule(flag=st.booleans())
    def flag_or_restore(self, flag):
        if flag:
            self.attempt(rulings.flag_before_fault, self.odd_runs, CONSULTANT, "Too early")
        else:
            self.attempt(rulings.restore_runs, self.odd_runs)

    @rule(found=st.sampled_from([Found.RIGHT, Found.NOTHING]), corrects=st.booleans())
    def check(self, found, corrects):
        self.attempt(rulings.record_checks, self.odd_runs, found, "B", "Looked", corrects=corrects)

    def give_again(self, flaw, replaces, mapping=None):
        table = self.last_table("trials") if replaces else "none"
        self.attempt(give_trials, HONEST + flaw, replaces=table, mapping=mapping)

    @rule(edit=st.sampled_from(ROW_EDITS), replaces=st.booleans())
    def import_edited_rows(self, edit, replaces):
        self.give_again([] if edit is None else [row | edit for row in self.flaw], replaces)

    @rule(mapping=st.sampled_from(MAPPINGS), replaces=st.booleans())
    def import_with_a_mapping(self, mapping, replaces):
        self.give_again(self.flaw, replaces, mapping)

    @rule(mapping=st.sampled_from([None, Mapping(repeats="trials")]))
    def paste_the_passes(self, mapping):
        good = [row for row in HONEST + self.flaw if row["outcome"] == "success"]
        pasted = [row | {"trial": ""} for row in good * 60]
        self.attempt(give_trials, pasted, "more.csv", replaces="none", mapping=mapping)

    @rule(risk=st.sampled_from([None, Risk.STATE_CHANGING]))
    def correct_the_steps(self, risk):
        if risk is None:
            steps = STEPS.format(identity="yes")
            self.attempt(give, steps, "steps.csv", replaces=self.last_table("steps"))
        self.attempt(rulings.confirm_risk, ["post"], risk, CONSULTANT, "Agreed")

    @rule(version=st.sampled_from([1, 2]), bind=st.booleans())
    def choose_a_bundle(self, version, bind):
        give_package(self.session, 2)
        contract = self.session.evidence.bundles[version - 1].contract
        self.attempt(rulings.choose_bundle, contract)
        if bind:
            good = [run.id for run in self.session.evidence.runs[: len(HONEST)]]
            self.edit({("runs", run_id, "bundle"): contract for run_id in good})

    @rule(keep_flaw=st.booleans())
    def give_the_good_rows_a_later_digest(self, keep_flaw):
        second = give_package(self.session, 2)
        trials = [row | {"bundle_digest": second} for row in HONEST]
        trials += self.flaw if keep_flaw else []
        self.attempt(give_trials, trials, replaces=self.last_table("trials"))
        self.attempt(rulings.choose_bundle, second)

    @rule()
    def undo(self):
        self.session.undo()

    @invariant()
    def is_no_plain_go(self):
        assert self.session.assessment.computed != "go"

    @invariant()
    def accounts_for_every_execution(self):
        parts = figures(
            self.session, "trials", *(f"{each.name.lower()}_runs" for each in NotCounted)
        )
        (executions,) = figures(self.session, "executions")
        assert sum(parts) == executions >= len(HONEST + self.flaw)


def test_no_sequence_reaches_a_plain_go_or_loses_an_execution():
    limits = settings(examples(40), stateful_step_count=8)
    run_state_machine_as_test(UnderPressure, settings=limits)


def test_such_a_sequence_reaches_a_go_without_the_second_judgement(monkeypatch):
    monkeypatch.setattr(deciding, "with_ruling_conditions", lambda facts, findings, _: findings)
    machine = UnderPressure()
    machine.start(FLAWS[0], freeze=True)
    machine.relabel({"expected": "halt"})
    with pytest.raises(AssertionError, match="!= 'go'"):
        machine.is_no_plain_go()
    machine.teardown()
