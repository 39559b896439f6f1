"""Setting and getting by dotted key, as text."""

import pytest
from support.disk import fingerprint

from workbench.actions.get_set import get_value, set_value
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.keys import to_key


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("economics.runs_per_month", "4000", 4000),
        ("economics.runs_per_month", '{"value": 4e3, "source": "Counted"}', 4000),
        ("economics.hourly_rate.low", " 47.50 ", 47.5),
        ("economics.hourly_rate.date", "2026-01-05", "2026-01-05"),
        ("economics.intervention_rate", "2,5 %", 0.025),
        ("economics.currency", "eur", "EUR"),
        ("plan.targets.verified_rate", "99.9%", 0.999),
        ("plan.targets.model_calls_agreed", "yes", True),
        ("plan.policy.consequential.identity", "false", False),
        ("identification.customer", "null", "null"),
        ("identification.customer", "{007} =Ω", "{007} =Ω"),
        ("identification.substrate", "citrix", "citrix"),
        ("decision.limitations", "One\n\nTwo", ["One", "Two"]),
        ("decision.limitations", '["One, two"]', ["One, two"]),
        ("deployment.open_items.0.text", "Order a runner", "Order a runner"),
        ('cases."v1.2 order".description', "Large", "Large"),
        (r"cases.v1\.2 order.description", "a=b", "a=b"),
        ("economics.hourly_rate.source", "source=x", "source=x"),
    ],
)
def test_what_is_set_is_got_after_reopening(session, key, text, value):
    set_value(session, key, text)
    with Session.open(session.folder.path, write=False) as reopened:
        assert get_value(reopened, key) == value


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("economics.runs_per_mnth", "1", "nearest is economics.runs_per_month"),
        ("economics.runs_per_month", "-1", "greater than or equal to 0"),
        ("economics.runs_per_month", "4,000", "valid decimal"),
        ("economics.runs_per_month", "NaN", "finite"),
        ("economics.runs_per_month", "1e999", "runs_per_month"),
        ("economics.intervention_rate", "3", "less than or equal to 1"),
        ("plan.targets.trials_per_case", "2", "greater than or equal to 3"),
        ("plan.targets", "{", "takes JSON"),
        ("identification.customer.name", "x", "single value"),
        ("identification.customer", "\udcff", "not valid text"),
        ("decision.limitations", "One\n\udcff", "not valid text"),
        ("decision.limitations.3", "x", "next free entry of this list is 0"),
        ("waivers.focus_theft.reason", "No desktop", "by: This is needed"),
        ("waivers.made_up", '{"by": "A", "reason": "B"}', "no fault class"),
        ("plan.faults.wrong_record.accepts", "verified", "is fixed"),
        ("runs.R-0001.case", "x", "no run R-0001"),
        ("steps.save.identity", "present", "no step"),
        ("workflow.bundle", "abc", "does not name one bundle"),
        ("sign_off.recommendation", "go", "cannot be set"),
        ("synthetic", "false", "cannot be set"),
        ("", "x", "Give a key"),
    ],
)
def test_a_wrong_value_is_explained_and_changes_nothing(session, key, text, cause):
    before = fingerprint(session.folder.path)
    with pytest.raises(Refusal, match=cause):
        set_value(session, key, text)
    assert fingerprint(session.folder.path) == before


def test_an_empty_value_puts_the_default_back_and_keeps_its_neighbours(session):
    set_value(session, "economics.hourly_rate", '{"value": 48, "source": "Payroll"}')
    set_value(session, "plan.targets.verified_rate", "0.5")
    for key in ("economics.hourly_rate", "plan.targets.verified_rate"):
        set_value(session, key, "")
    assert get_value(session, "economics.hourly_rate") is None
    assert get_value(session, "economics.hourly_rate.source") == "Payroll"
    assert get_value(session)["plan"]["targets"]["verified_rate"] == 0.9


@pytest.mark.parametrize(
    ("key", "fields", "as_json"),
    [
        (
            "deployment.flows.0",
            ['data=x = "y"', "crossing=crosses"],
            r'{"data": "x = \"y\"", "crossing": "crosses"}',
        ),
        ("economics.hourly_rate", ["value=48", "source=007"], '{"value": 48, "source": "007"}'),
        ("workflow.steps.0", ["step_id=1"], '{"step_id": "1"}'),
        ("economics", ["hourly_rate=48"], '{"hourly_rate": {"value": 48}}'),
    ],
)
def test_a_record_is_the_same_by_its_fields_as_in_json(session, key, fields, as_json):
    before = get_value(session)
    set_value(session, key, as_json)
    expected = get_value(session)
    session.undo()
    set_value(session, key, *fields)
    assert get_value(session) == expected != before


@pytest.mark.parametrize(
    ("key", "words", "cause"),
    [
        ("waivers.focus_theft", ["by=A", "reason=No", "desktop"], "‘desktop’ is not FIELD=VALUE"),
        ("waivers.focus_theft", ["by=A", "by=B", "reason=C"], "by: This is given twice"),
        ("waivers.focus_theft", ["by=A", "raeson=B"], "nearest is waivers.focus_theft.reason"),
        ("waivers.focus_theft", ["by=A"], "reason: This is needed"),
        ("identification.customer", ["Example", "Ltd"], "takes one value"),
    ],
)
def test_wrong_fields_are_explained_and_change_nothing(session, key, words, cause):
    before = fingerprint(session.folder.path)
    with pytest.raises(Refusal, match=cause):
        set_value(session, key, *words)
    assert fingerprint(session.folder.path) == before


def test_a_dot_after_a_backslash_is_a_part_of_the_name():
    assert to_key(r"steps.Flows\Main\.xaml.risk") == ("steps", r"Flows\Main.xaml", "risk")
