"""Each trial's own row of the log, with the columns that no field reads."""

import json

import pytest
from support.status import take
from support.tables import write_csv, write_xlsx

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.log_columns import log_columns
from workbench.readers.tables.mapping import Mapping

HEADER = ["case_id", "reference", "outcome", "Specific Data", "Robot"]
ROWS = [
    ["q", "A1", "success", '{"DynamicProperties": {"Amount": "12.50", "Lines": [1]}}', "R1"],
    ["q", "A2", "failure", "", "{odd"],
]


def test_a_log_is_read_again_in_the_encoding_that_was_stated(session, tmp_path):
    rows = [["case_id", "outcome", "Город"], ["q", "ok", "Москва"]]
    path = write_csv(tmp_path / "log.csv", rows, encoding="cp1251")
    import_paths(session, [path], mapping=Mapping(encoding="cp1251"))
    assert log_columns(session.evidence.tables, session.folder.store)["Город"] == ["Москва"]


def as_json(path):
    rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    rows[0]["Specific Data"] = json.loads(rows[0]["Specific Data"])
    path.with_suffix(".json").write_text(json.dumps({"value": rows}))
    return path.with_suffix(".json")


@pytest.mark.parametrize(
    "write",
    [
        lambda path: write_csv(path.with_suffix(".csv"), [["Title"], [], HEADER, *ROWS], ";"),
        lambda path: write_xlsx(path.with_suffix(".xlsx"), Cover=[["Hi"]], Log=[HEADER, *ROWS]),
        as_json,
    ],
)
def test_each_run_has_its_row_with_nested_keys(session, tmp_path, write):
    take(session, write(tmp_path / "log"))
    take(
        session,
        write_csv(tmp_path / "more.csv", [["case_id", "outcome", "Shift"], ["z", "ok", "2"]]),
    )
    columns = log_columns(session.evidence.tables, session.folder.store)
    assert columns["project_run"] == ["R-0001", "R-0002", "R-0003"]
    assert columns["Specific Data.DynamicProperties.Amount"] == ["12.50", None, None]
    assert columns["Robot"] == ["R1", "{odd", None]
    assert columns["Shift"] == [None, None, "2"]
