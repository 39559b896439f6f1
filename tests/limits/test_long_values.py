"""Small files, within every limit, on which careless work would outlast the cap."""

from support.customer_folder import log_rows
from support.exports import item, write_export
from support.tables import write_csv


def test_a_long_text_in_a_column_of_times(refused, project, tmp_path):
    long = item(1) | {"Started (absolute)": "a" + " " * 200_000 + "b"}
    sent = write_export(tmp_path / "q.csv", [long, item(2)])
    assert "is not a date" in refused("import", project, sent)


def test_a_log_of_2000_columns_is_guessed(capped, project, tmp_path):
    header, *rows = log_rows(4)
    wide = [header + [f"Field {n}" for n in range(2000)], *(row + ["x"] * 2000 for row in rows)]
    sent = write_csv(tmp_path / "log.csv", wide)
    assert capped("import", project, sent, "--as", "run-log", "--json").json["new_runs"] == 4


def test_a_report_that_claims_a_billion_objects(capped, tmp_path):
    table = b"1 0 obj <</Type/XRef/Size 999999999/W[0 0 0]/Length 0>> stream\n\nendstream endobj"
    (report := tmp_path / "r.pdf").write_bytes(b"%PDF-1.7\n" + table + b"\nstartxref\n9\n%%EOF\n")
    ran = capped("verify", report, "--json")
    assert ran.code == 1 and "its table of objects is damaged" in ran.json["problems"][0]
