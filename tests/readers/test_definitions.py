"""A workflow's own files become the bundle and give its steps."""

import hashlib
import json

import pytest
from support import definitions as made
from support.definitions import PASSWORD, node, save, xaml
from support.honest import (
    CONSULTANT,
    STEPS,
    as_csv,
    deciding,
    faults,
    give_trials,
    passes,
    plan,
)
from support.scrubbing import draft
from support.tables import give

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import confirm_risk, rule_on_typed_text
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Presence, Risk
from workbench.readers.recognise import read_paths

READ, WRITE = "read-only", "consequential"
ROBOT = [
    ("Read the invoices to post", READ),
    ("Type [typed text] into 'Password'", READ),
    ("Click 'Search'", READ),
    ("Click 'Save'", WRITE),
    ("Note it in [typed text]", WRITE),
    ("Get ledger balance", WRITE),
    ("Tell Okonkwo", WRITE),
]
FLOW = [
    ("Get invoices", READ),
    ("Ask the owner", WRITE),
    ("Create the entry", WRITE),
    ("Send a summary", WRITE),
]
DIAGRAM = [("Receive the invoice", READ), ("Zeile prüfen", WRITE), ("Pay the invoice", WRITE)]
ORDERS = [("Fetch orders", READ), ("Enrich", WRITE), ("Add the row", WRITE)]
FILES = {
    "robot.nupkg": (made.NUPKG, ROBOT),
    "robot.zip": ({f"Robot/{name}": text for name, text in made.UIPATH.items()}, ROBOT),
    "export.zip": (made.LEGACY_EXPORT, FLOW),
    "solution.zip": (made.SOLUTION, FLOW),
    "definition.json": (made.FLOW, FLOW),
    "process.bpmn": (made.BPMN, DIAGRAM),
    "process.xml": (made.BPMN.replace("UTF-8", "UTF-16").encode("utf-16"), DIAGRAM),
    "orders.json": (made.N8N, ORDERS),
    "workflow.json": (made.N8N, ORDERS),
}


def read(path, kind=""):
    reading = read_paths([path], Progress(), kind)
    reading.close()
    return reading


def steps_in(path):
    return read(path).bundles[0].defined_steps


def listed(steps):
    return [(step.description, step.risk) for step in steps]


def project_with(tmp_path, body):
    files = {"project.json": json.dumps(made.PROJECT), "Main.xaml": xaml(body)}
    return save(tmp_path / "robot", files)


@pytest.mark.parametrize("kind", ["", "bundle"])
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_steps_and_is_named_by_its_own_hash(tmp_path, name, kind):
    content, expected = FILES[name]
    path = save(tmp_path / name, content)
    (bundle,) = read(path, kind).bundles
    assert listed(bundle.defined_steps) == expected
    assert bundle.digest == bundle.contract == hashlib.sha256(path.read_bytes()).hexdigest()
    assert PASSWORD not in bundle.model_dump_json()
    guards = {(step.identity, step.effect, step.idempotency) for step in bundle.defined_steps}
    assert guards == {(Presence.UNKNOWN,) * 3}


@pytest.mark.parametrize("around", ["sent", "sent.zip"])
@pytest.mark.parametrize("name", FILES)
def test_it_is_found_beside_a_run_log(tmp_path, name, around):
    path = save(tmp_path / name, FILES[name][0])
    sent = save(tmp_path / around, {name: path.read_bytes(), "log.csv": as_csv(passes())})
    reading = read(sent)
    assert reading.bundles[0].digest == read(path).bundles[0].digest
    assert listed(reading.bundles[0].defined_steps) == FILES[name][1]
    assert (len(reading.tables), reading.problems, reading.skipped) == (1, [], [])


@pytest.mark.parametrize("files", [made.UIPATH, made.LEGACY_EXPORT, made.SOLUTION])
def test_a_folder_is_named_by_its_listing_wherever_it_lies(tmp_path, files):
    folder = save(tmp_path / "sent" / "robot", files)
    save(tmp_path / "sent" / "A description.bpmn", made.BPMN)
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    lines = "".join(f"{hashes[name]}  {name}\n" for name in sorted(files))
    for reading in (read(folder), read(folder, "bundle"), read(folder.parent)):
        assert reading.bundles[0].digest == hashlib.sha256(lines.encode()).hexdigest()
        assert listed(reading.bundles[0].defined_steps) in (ROBOT, FLOW)


def test_a_run_log_that_was_put_in_the_project_is_not_lost(tmp_path):
    files = made.UIPATH | {"log.csv": as_csv(passes())}
    assert len(read(save(tmp_path / "robot", files)).tables) == 1
    assert (
        "no trials were looked for in log.csv" in read(save(tmp_path / "r.zip", files)).warnings[0]
    )


def test_what_a_robot_shows_beside_its_steps(tmp_path):
    (bundle,) = read(save(tmp_path / "robot.nupkg", made.NUPKG)).bundles
    assert (bundle.setting.workflow_name, bundle.setting.workflow_version) == (
        "InvoiceRobot",
        "1.4.0",
    )
    steps = bundle.defined_steps
    assert [step.in_loop for step in steps] == [False, *[True] * 5, False]
    assert [step.description for step in steps if step.may_type_secret] == [ROBOT[1][0]]
    assert not steps[0].looks_like_write


def test_a_flowchart_is_read_as_it_runs_and_not_as_it_is_nested(tmp_path):
    body = """<Flowchart StartNode="{x:Reference first}">
      <FlowStep x:Name="last"><ui:SendMail DisplayName="D"/></FlowStep>
      <FlowDecision x:Name="choice">
        <FlowDecision.True><FlowStep><ui:Click DisplayName="B"/>
          <FlowStep.Next><x:Reference>last</x:Reference></FlowStep.Next>
        </FlowStep></FlowDecision.True>
        <FlowDecision.False>
          <FlowStep Next="{x:Reference last}"><ui:Click DisplayName="C"/></FlowStep>
        </FlowDecision.False></FlowDecision>
      <FlowStep x:Name="first" Next="{x:Reference choice}"><ui:Click DisplayName="A"/></FlowStep>
    </Flowchart>"""
    assert [step.description for step in steps_in(project_with(tmp_path, body))] == list("ABCD")


@pytest.mark.parametrize(
    "activity",
    [
        '<ui:InvokeWorkflowFile WorkflowFileName="Missing.xaml"/>',
        '<ui:InvokeWorkflowFile WorkflowFileName="[chosen]"/>',
        '<ui:InvokeCode Code="Post()"/>',
        "<ui:Click DisplayName=\"Click 'OK'\"/>",
        '<ui:Click DisplayName="Search and replace"/>',
        '<ui:TypeInto Text="[amount + &quot;[k(enter)]&quot;]"/>',
        '<ui:ExecuteQuery Sql="select 1; delete from ledger"/>',
        '<ui:HttpClient Method="POST"/>',
        "<Sequence",
    ],
)
def test_what_may_write_is_never_proposed_as_harmless(tmp_path, activity):
    again = '<ui:InvokeWorkflowFile WorkflowFileName="Main.xaml"/>'
    (step,) = steps_in(project_with(tmp_path, f"<Sequence>{activity}{again}</Sequence>"))
    assert step.risk is Risk.CONSEQUENTIAL


@pytest.mark.parametrize(
    ("kind", "settings", "risk"),
    [
        ("gmail", {}, WRITE),
        ("gmail", {"operation": "getAll"}, READ),
        ("gmail", {"operation": "={{ get() }}"}, WRITE),
        ("airtable", {}, WRITE),
        ("httpRequest", {"method": "DELETE"}, WRITE),
        ("code", {"jsCode": "await this.helpers.httpRequest(order)"}, WRITE),
        ("postgres", {"operation": "executeQuery", "query": "SELECT * FROM orders"}, READ),
        ("postgres", {"operation": "executeQuery", "query": "UPDATE orders SET a = 1"}, WRITE),
    ],
)
def test_an_n8n_node_is_judged_by_its_operation(tmp_path, kind, settings, risk):
    workflow = {"nodes": [node("A", kind, **settings)], "connections": {}}
    assert listed(steps_in(save(tmp_path / "w.json", workflow))) == [("A", risk)]


def test_parts_of_the_wrong_type_and_repeated_names_lose_no_step(tmp_path):
    nodes = [node("A", "gmail"), 7, node("A", "slack") | {"parameters": []}, {"name": "A"}]
    workflow = {"nodes": nodes, "connections": {"A": {"main": [None, [{"node": "Gone"}, 3]]}}}
    assert [s.id for s in steps_in(save(tmp_path / "w.json", workflow))] == ["A", "A (2)", "A (3)"]


def test_a_step_changes_its_fingerprint_with_its_settings_and_not_its_layout(tmp_path):
    def fingerprint(more):
        return steps_in(project_with(tmp_path, f'<ui:Click DisplayName="Go" {more}/>'))[
            0
        ].fingerprint

    assert fingerprint("") == fingerprint('sap2010:Annotation.AnnotationText="A note"')
    assert fingerprint("") != fingerprint('ClickType="Double"')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("robot.nupkg", "Not an archive", "is not a package"),
        ("robot.nupkg", {"library.nuspec": ""}, "holds no UiPath project"),
        ("process.bpmn", made.BPMN[:300], "cut short"),
        ("process.bpmn", '<!DOCTYPE a [<!ENTITY b "c">]><definitions>&b;</definitions>', "DTD"),
    ],
)
def test_what_cannot_be_parsed_is_explained_and_can_still_be_the_bundle(
    tmp_path, name, content, cause
):
    path = save(tmp_path / name, content)
    with pytest.raises(Refusal, match=f"{name}: .*{cause}.*--as bundle"):
        read(path)
    reading = read(path, "bundle")
    assert reading.bundles[0].defined_steps == ()
    assert cause in reading.warnings[0]


def test_a_compiled_package_is_the_bundle_and_says_why_it_gives_no_steps(tmp_path):
    compiled = {"content/project.json": json.dumps(made.PROJECT), "lib/Robot.dll": "MZ"}
    reading = read(save(tmp_path / "robot.nupkg", compiled))
    assert reading.bundles[0].defined_steps == ()
    assert "Publish it with its sources" in reading.warnings[0]


def test_a_public_diagram_gives_its_five_tasks(shared):
    steps = steps_in(shared / "cases/exports/real/C.1.1.bpmn")
    assert [step.description for step in steps[:2]] == ["Assign Approver", "Approve Invoice"]
    assert len(steps) == 5


@pytest.fixture
def robot(session, tmp_path, monkeypatch):
    """The honest sprint's statements, with a package in the place of its table of steps."""
    import_paths(session, [save(tmp_path / "robot.nupkg", made.NUPKG)])
    for name in ("give_package", "give", "confirm_risk"):
        monkeypatch.setattr(f"support.honest.{name}", lambda *_: None)
    plan(session)
    monkeypatch.undo()
    return session


SAVE, BALANCE = "Post Invoice/NClick_7", "Post Invoice/GetLedgerBalance_4"


def state_guards(session, **differently):
    steps = session.assessment.sprint.steps
    guards = {"identity": "present", "effect": "present", "strength": "independent-system"}
    changes = {("steps", s.id, name): value for s in steps for name, value in guards.items()}
    session.edit("State", changes | {("steps", SAVE, n): v for n, v in differently.items()})
    confirm_risk(session, [step.id for step in steps], None, CONSULTANT, "Agreed")
    typing = [step.id for step in steps if step.classed.step.may_type_secret]
    rule_on_typed_text(session, typing, False, CONSULTANT, "A test login")


def test_guards_are_unknown_until_stated_and_then_it_is_a_go_that_leaks_nothing(robot):
    give_trials(robot, [*passes(), *faults()])
    assert deciding(robot) == (
        "incomplete",
        {"coverage-unknown", "unconfirmed-risk", "possible-secret"},
    )
    state_guards(robot)
    assert deciding(robot) == ("go", set())
    scrubbed = draft(robot)
    assert scrubbed.assessment.computed == "go"
    assert not [t for t in (PASSWORD, "Okonkwo", "ledger.example") if t in scrubbed.text]


def test_a_table_of_steps_takes_their_place_without_a_word(robot):
    give_trials(robot, [*passes(), *faults()])
    rule_on_typed_text(robot, ["Post Invoice/NTypeInto_1"], False, CONSULTANT, "A test login")
    give(robot, STEPS.format(identity="yes"), "steps.csv")
    assert [step.id for step in robot.assessment.sprint.steps] == ["open", "post"]
    assert robot.evidence.tables[-1].notes == ()
    confirm_risk(robot, ["open", "post"], None, CONSULTANT, "Agreed")
    assert deciding(robot) == ("go", set())


def test_a_guess_is_corrected_freely_and_a_known_write_is_not(robot):
    give_trials(robot, [*passes(), *faults()])
    confirm_risk(robot, [BALANCE], Risk.READ_ONLY, CONSULTANT, "It only reads")
    state_guards(robot)
    assert deciding(robot) == ("go", set())
    confirm_risk(robot, ["Main/SendMail_1"], Risk.READ_ONLY, CONSULTANT, "Only a mail")
    assert "risk-lowered" in deciding(robot)[1]


@pytest.mark.parametrize("way_out", ["table", "lower", "restate"])
@pytest.mark.parametrize("guard", ["identity", "idempotency"])
def test_a_step_that_was_found_lacking_leaves_no_way_to_a_plain_go(robot, guard, way_out):
    robot.edit("Policy", {"plan.policy.consequential.idempotency": guard == "idempotency"})
    give_trials(robot, [*passes(), *faults()])
    keyed = {("steps", s.id, "idempotency"): "present" for s in robot.assessment.sprint.steps}
    robot.edit("State", keyed | {("steps", SAVE, guard): "absent"})
    assert deciding(robot)[0] == "no-go"
    if way_out == "table":
        header, *rows = STEPS.format(identity="yes").splitlines()
        give(robot, "\n".join([f"{header},idempotency", *(f"{r},yes" for r in rows)]), "steps.csv")
        confirm_risk(robot, ["open", "post"], None, CONSULTANT, "Agreed")
    elif way_out == "lower":
        confirm_risk(robot, [SAVE], Risk.READ_ONLY, CONSULTANT, "It only reads")
        state_guards(robot, **{guard: "absent"})
    else:
        state_guards(robot, **{guard: "present"})
    assert deciding(robot) == ("go-with-conditions", {"rulings-improved-result"})
