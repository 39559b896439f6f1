"""The figures survive the loss of all text."""

from support.index import IndexScene, decision, run, value
from support.scene import RULING

from workbench.actions.exporting.scrubbed_copy import scrubbed_copy
from workbench.actions.importing.import_plan import import_paths
from workbench.base.progress import Progress
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.methods.registry import before_scrubbing, method_tables
from workbench.model.evidence.table import FieldType
from workbench.model.facts import Facts
from workbench.pack.reproduce import differences

FILES = {
    "index-cases.csv": "case_id,run,type,expected_state,observed_state,repaired\n"
    "Quillon,1,ordinary,Posted,posted,no\nVantry,1,ordinary,posted,stuck,no\n"
    "Wexmoor,1,ordinary,posted,stuck,no\n",
    "index-fields.csv": "case_id,run,field,expected,observed\n"
    "Quillon,1,supplier,Zorblat Ltd,ZORBLAT LTD\nQuillon,1,total,10.50,10.5\n"
    "Vantry,1,supplier,Zorblat Ltd,Zorblat Ltd \n",
    "index-decisions.csv": "decision_id,input_ref,config_version,output,decision,actor,timestamp,"
    "evidence_link\nD1,a,b,c,d,Yarrick,2026-01-05,evidence:T-0001\n"
    "D2,a,b,c,d,Yarrick,2026-01-05,evidence:Zorblat\n",
}
SHARES = {"task_success": (1, 2), "critical_field_accuracy": (2, 3), "audit_completeness": (1, 2)}


def shares(assessment):
    metrics = {name: assessment.metrics[f"index.{name}"] for name in SHARES}
    return {name: (metric.numerator, metric.denominator) for name, metric in metrics.items()}


def without_values(facts):
    """Each text of the tables, other than the keys, becomes a number of its own."""
    seen, tables = {None: None}, []
    for table in facts.evidence.tables:
        kind = method_tables()[table.kind]
        texts = {f.name for f in kind.fields if f.type is FieldType.TEXT} - set(kind.key)
        columns = {
            name: [seen.setdefault(cell, f"[{len(seen)}]") for cell in cells]
            if name in texts
            else cells
            for name, cells in table.columns.items()
        }
        tables.append(table.model_copy(update={"columns": columns}))
    evidence = facts.evidence.model_copy(update={"tables": tuple(tables)})
    return facts.model_copy(update={"evidence": evidence})


def test_what_the_text_decided_is_kept_as_typed_columns():
    scene = IndexScene().set({"index.normalisation.case": True})
    scene.table("cases", [run("A", observed_state="POSTED"), run("B", observed_state="stuck")])
    scene.table("fields", [value("A", "x", "X"), value("B", "x", "x"), value("C", "x", "y")])
    links = {"D1": "evidence:T-0001", "D2": "evidence:gone"}
    scene.table("decisions", [decision(name, evidence_link=link) for name, link in links.items()])
    assert shares(scene.assess()) == SHARES
    assert shares(assess(without_values(before_scrubbing(scene.facts)))) == SHARES
    untyped = shares(assess(without_values(scene.facts)))
    assert all(untyped[name] != SHARES[name] for name in SHARES)


def test_a_scrubbed_project_reproduces_and_names_nobody(session, tmp_path):
    session.edit("Agree", {"index.normalisation": {"case": True, "numeric_fields": ["total"]}})
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
        import_paths(session, [tmp_path / name])
    session.edit("Exclude", {"index.exclusions.Wexmoor": RULING})
    folder = session.folder
    scrubbed = scrubbed_copy(
        session.assessment, folder.journal.entries, folder.files(), folder.store, {}, Progress()
    ).assessment
    packed = scrubbed.facts.model_dump_json(exclude_defaults=True)
    again = assess(Facts.model_validate_json(packed))
    assert shares(session.assessment) == shares(again) == SHARES
    assert list(differences(to_json(scrubbed), to_json(again))) == []
    ((_, annex),) = again.annexes
    leaving = f"{packed} {annex.blocks()} {annex.pack_files()} {again.findings}".lower()
    assert [w for w in ("zorblat", "yarrick", "quillon", "vantry", "wexmoor") if w in leaving] == []


def test_no_file_can_supply_a_derived_column(session, tmp_path):
    path = tmp_path / "index-fields.csv"
    path.write_text("case_id,run,field,expected,observed,matches\nA,1,total,007,7,yes\n")
    import_paths(session, [path])
    assert session.assessment.metrics["index.critical_field_accuracy"].value == 0
