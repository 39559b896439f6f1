"""Runs and record checks from tables are stored and packed by column."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError
from support.packs import command_line
from support.scene import Scene

from workbench.base.records import describe_invalid
from workbench.decision.digests import inputs_digest
from workbench.model.evidence import columns
from workbench.model.evidence.batch import Batch
from workbench.model.evidence.run import Run
from workbench.model.facts import Facts
from workbench.pack.facts_file import facts_to_json
from workbench.storage.record_files import batch_from_lines, batch_to_lines

TABLE = """case_id,outcome,record_correct,halt_reason,input_id,started_at,latency_s
post,success,yes,,INV-4471901,2026-03-02 09:00,12.5
post,halt,,Zelwick is blocked,INV-4471902,2026-03-02 09:01,
post,success,no,,INV-4471903,,12.5
"""


@pytest.fixture
def mixed():
    """Facts with engine runs before and after five rows of a table."""
    scene = Scene()
    for number, ending in enumerate(["verified", "halt", "verified", "failure", "halt"]):
        started = datetime(2026, 1, 1 + number, tzinfo=UTC) if number else None
        scene.add(ending, report_sha256="", started_at=started).check("right", table="T-0001")
    return scene.add("verified", "wrong").assess().facts


def test_records_come_back_as_they_were_and_in_their_order(mixed, monkeypatch):
    monkeypatch.setattr(columns, "_ROWS_IN_A_BLOCK", 3)
    batch = Batch(runs=mixed.evidence.runs, checks=mixed.evidence.checks)
    assert batch_from_lines(batch_to_lines(batch)) == batch
    packed = json.loads(b"".join(facts_to_json(mixed)))
    for name in ("runs", "checks"):
        blocks = ["values" in entry for entry in packed["evidence"][name]]
        assert blocks[-4:] == [False, True, True, False]
    assert Facts.model_validate(packed) == mixed


def test_format_1_and_columns_give_the_same_facts_and_digest(mixed):
    one_by_one = mixed.model_dump_json(exclude_defaults=True)
    assert '"values"' not in one_by_one
    old, new = (
        Facts.model_validate(json.loads(form))
        for form in (one_by_one, b"".join(facts_to_json(mixed)))
    )
    assert old == new
    assert inputs_digest(old) == inputs_digest(new)


def test_a_value_is_written_once_and_a_default_not_at_all():
    first = Run(key="a", reported="halt", case_id="post")
    (line,) = batch_to_lines(Batch(runs=(first, replace(first, key="b")))).splitlines()
    assert json.loads(line)["runs"] == [
        {
            "values": {"key": ["a", "b"], "case_id": ["post"], "reported": ["halt"]},
            "index": {"case_id": [0, 0], "reported": [0, 0]},
        }
    ]


@pytest.mark.parametrize(
    ("values", "index", "cause"),
    [
        ({"key": ["a", "b"], "reported": ["halt"]}, {}, "columns of one length"),
        ({"key": ["a"], "reported": ["halt"], "case_id": []}, {}, "columns of one length"),
        ({}, {}, "columns of one length"),
        ({"key": ["a"]}, {}, "needs the column reported"),
        ({"key": ["a"], "reported": ["halt"]}, {"key": [1]}, "index of key points past"),
        ({"key": ["a"], "reported": ["halt"]}, {"other": [0]}, "index of other points past"),
        ({"key": ["a"], "reported": ["halt"]}, {"key": [-1]}, "index.key.0: This should be"),
        ({"key": ["a"], "reported": ["fine"]}, {}, "values.reported.0: This should be"),
        ({"key": ["a"], "reported": ["halt"], "other": [1]}, {}, "other: There is no such key"),
    ],
)
def test_a_damaged_block_is_refused_with_its_cause(values, index, cause):
    with pytest.raises(ValidationError) as raised:
        batch_from_lines(json.dumps({"runs": [{"values": values, "index": index}]}).encode())
    assert cause in describe_invalid(raised.value)


def test_a_scrubbed_pack_keeps_rows_in_tables_and_verifies(tmp_path, capsys):
    workbench = command_line(capsys)
    project, pack = tmp_path / "project", tmp_path / "pack"
    (tmp_path / "trials.csv").write_text(TABLE)
    workbench("new", project)
    workbench("import", project, tmp_path / "trials.csv")
    assert workbench("export", project, "--out", pack, "--one-time-key").code == 0
    assert not (pack / "data/runs").exists()
    assert len((pack / "data/trials.csv").read_text("utf-8").splitlines()) == 4
    facts = (pack / "data/facts.json").read_text("utf-8")
    (block,) = json.loads(facts)["evidence"]["runs"]
    assert block["values"]["id"] == ["R-0001", "R-0002", "R-0003"]
    assert "Zelwick" not in facts and "447190" not in facts
    assert workbench("verify", pack, "--json").json["reproduced"] is True
