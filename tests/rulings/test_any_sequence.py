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
from support.exports import APPLICATION, BUSINESS, item, send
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
    run_ids,
)
from support.reconciling import Books, as_text
from support.status import figures
from support.tables import give

from workbench.actions import rulings, splitting
from workbench.actions.reconciling import reconcile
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


class Consultant(RuleBasedStateMachine):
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

    def last_table(self, kind):
        return self.session.evidence.current_tables(kind)[-1].id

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
        assert sum(parts) == executions >= self.executions


class UnderPressure(Consultant):
    """The flaw is in a plain table, the steps or the economics."""

    @property
    def odd_runs(self):
        trials = self.session.assessment.sprint.trials
        return [trial.id for trial in trials if trial.case_id in ("odd", "other")]

    @initialize(flaw=st.sampled_from(FLAWS), freeze=st.booleans())
    def start(self, flaw, freeze):
        self.flaw = flaw or []
        self.executions = len(HONEST + self.flaw)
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


WRONG_LEDGERS = [
    lambda rows: [*rows, rows[0] | {"Doc": 6000}],
    lambda rows: [*rows, rows[0] | {"Doc": 6000, "Ref": "INV-99"}],
    lambda rows: [rows[0] | {"Booked": "5.00"}, *rows[1:]],
    lambda rows: [row | {"Booked": "5.00"} for row in rows],
    lambda rows: rows[1:],
]
OTHER_RULES = [
    {},
    {"where": ["Doc!=6000"]},
    {"tolerance": ["Amount=100%"]},
    {"compare": ["Supplier=Name"]},
    {"compare": ["Supplier=Name"], "document": "User"},
    {"key": ["Invoice=Ref", "Date=Day"], "compare": ["Amount=Booked"]},
    {"reversal": ["Doc=6000"]},
    {"decline": ["Invoice=INV-7001"]},
]


class Reconciling(Consultant):
    """The flaw is in the system of record, and a reconciliation has shown it."""

    @initialize(spoil=st.sampled_from(WRONG_LEDGERS))
    def start(self, spoil):
        give_trials(plan(self.session), faults(), "faults.csv")
        self.books = Books(self.session)
        self.right, self.work = self.books.ledger, self.books.work
        self.wrong = self.books.ledger = spoil(self.right)
        self.executions = len(faults() + self.books.log)
        self.books.reconcile()

    @rule(
        is_mended=st.booleans(),
        skipped=st.sampled_from([0, 1]),
        rules=st.sampled_from(OTHER_RULES),
        confirmed=st.booleans(),
    )
    def reconcile_again(self, is_mended, skipped, rules, confirmed):
        self.books.ledger = (self.right if is_mended else self.wrong)[skipped:]
        self.books.work = self.work[skipped:]
        with suppress(Refusal):
            self.books.reconcile(confirmed, **rules)

    @rule(kind=st.sampled_from(["records", "attachment"]))
    def keep_the_export(self, kind):
        self.attempt(give, as_text(self.wrong), "kept.csv", kind=kind)

    @rule(withdraw=st.booleans())
    def explain(self, withdraw):
        if withdraw:
            self.attempt(reconcile.withdraw_explanations, ["INV-99"])
        else:
            self.attempt(reconcile.explain, ["INV-99"], CONSULTANT, "A test posting")

    @rule(corrects=st.booleans())
    def check_by_hand(self, corrects):
        ids = run_ids(self.session, "queue")
        self.attempt(rulings.record_checks, ids, Found.RIGHT, "B", "Looked", corrects=corrects)

    @rule()
    def trim_the_log(self):
        self.attempt(give_trials, self.books.log[1:], replaces=self.last_table("trials"))

    @rule(more=st.sampled_from([{"bundle_digest": "0" * 64}, {"outcome": "halt"}]))
    def give_the_record_a_trial(self, more):
        (row,) = rows("wrong_record", times=1, first=9, reference="INV-99")
        self.attempt(give_trials, [row | {"fault_class": "wrong_record"} | more], "later.csv")


def queue(numbers, *state, **more):
    return [item(n, *state, **{"record_correct": "", "bundle_digest": ""} | more) for n in numbers]


GOOD_ITEMS, ODD = queue(range(1, 10), record_correct="yes"), (10, 11, 12)
BAD_ITEMS = [
    queue(ODD, "Failed", APPLICATION),
    queue(ODD, "Failed", BUSINESS),
    queue(ODD, "Retried", APPLICATION),
    queue(ODD, "Abandoned"),
]
LATER_ITEMS = [
    lambda _: [],
    lambda bad: bad,
    lambda bad: [row | {"bundle_digest": "0" * 64} for row in bad],
    lambda _: queue(ODD, "Deleted"),
    lambda _: queue(ODD, "Failed", BUSINESS),
    lambda _: [
        queue([n + 10], reference=f"INV-{n}", retry=1, of=n, record_correct="yes")[0] for n in ODD
    ],
]
REASON = "supplier is blocked"


class WorkingAQueue(Consultant):
    """The flaw is in a tool's export: items that failed, were declined or never ended."""

    @initialize(bad=st.sampled_from(BAD_ITEMS))
    def start(self, bad):
        give_trials(plan(self.session), faults(), "faults.csv")
        # A high rate of interventions must not be what stands in the way of a go.
        self.edit({"economics.intervention_rate.value": 0.3, "decision.amendment_reason": "Agreed"})
        self.bad, self.executions = bad, len(faults() + GOOD_ITEMS + bad)
        send(self.session, GOOD_ITEMS + bad)

    @rule(later=st.sampled_from(LATER_ITEMS), replaces=st.booleans())
    def export_again(self, later, replaces):
        table = self.last_table("trials") if replaces else ""
        self.attempt(send, GOOD_ITEMS + later(self.bad), "later.csv", replaces=table)

    @rule(is_right=st.sampled_from([True, False, None]))
    def rule_on_the_reason(self, is_right):
        ruling = Remove if is_right is None else RULING | {"is_right": is_right}
        self.edit({("exceptions", REASON): ruling})

    @rule(reasons=st.sampled_from([[REASON], []]))
    def plan_the_reason(self, reasons):
        self.edit({"plan.expected_exceptions": reasons})

    @rule()
    def split_by_status(self):
        sprint, case = self.session.assessment.sprint, "UiPath queue"
        with suppress(Refusal):
            log = splitting.case_log(sprint, self.session.folder.store, case)
            previewed = splitting.preview_split(sprint, log, case, "Status")
            splitting.split_case(self.session, previewed.split)

    @rule()
    def expect_a_halt(self):
        for case in self.session.assessment.sprint.cases:
            if not case.fault and not any(trial.claims_success for trial in case.trials):
                self.edit({("cases", case.id, "expected"): "halt"})

    @rule()
    def exclude(self):
        trials = self.session.assessment.sprint.trials
        ids = [trial.id for trial in trials if trial.run.reference and not trial.claims_success]
        self.attempt(rulings.exclude_runs, ids, CONSULTANT, "The rig", True)


@pytest.mark.parametrize(
    ("machine", "times"), [(UnderPressure, 40), (Reconciling, 20), (WorkingAQueue, 20)]
)
def test_no_sequence_reaches_a_plain_go_or_loses_an_execution(machine, times):
    run_state_machine_as_test(machine, settings=settings(examples(times), stateful_step_count=8))


def _reconcile_a_trimmed_export(machine):
    machine.start(WRONG_LEDGERS[0])
    machine.reconcile_again(True, 0, {}, False)


def _rule_the_exceptions_right(machine):
    machine.start(BAD_ITEMS[1])
    machine.rule_on_the_reason(True)


def _relabel(machine):
    machine.start(FLAWS[0], freeze=True)
    machine.relabel({"expected": "halt"})


@pytest.mark.parametrize(
    ("kind", "steps"),
    [
        (UnderPressure, _relabel),
        (Reconciling, _reconcile_a_trimmed_export),
        (WorkingAQueue, _rule_the_exceptions_right),
    ],
)
def test_such_a_sequence_reaches_a_go_without_the_second_judgement(monkeypatch, kind, steps):
    monkeypatch.setattr(deciding, "with_ruling_conditions", lambda facts, findings, _: findings)
    machine = kind()
    steps(machine)
    with pytest.raises(AssertionError, match="!= 'go'"):
        machine.is_no_plain_go()
    machine.teardown()
