"""Real files of each tool give the totals that are known for them."""

import csv

from support.packs import command_line

TOTALS = ("records", "passed", "failed", "errors", "skipped")
# Their headers speak of samples that the files do not hold.
BY_RECORDS = {
    "inspect/no-samples.json": [0, 0, 0, 0, 0],
    "inspect/tool-call-error.json": [1, 0, 0, 0, 0],
}


def test_each_file_gives_its_totals(shared, tmp_path, capsys):
    workbench = command_line(capsys)
    with (shared / "results" / "SOURCES.tsv").open(encoding="utf-8") as stream:
        sources = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert sources
    for number, source in enumerate(sources):
        name, project = source["file"], tmp_path / str(number)
        workbench("new", project)
        said = workbench("import", project, shared / "results" / name, "--json").json
        known = [int(source[column]) for column in ("cases", *TOTALS[1:])]
        assert [said[total] for total in TOTALS] == BY_RECORDS.get(name, known), name
        assert said["unscored"] == said["records"] - sum(said[total] for total in TOTALS[1:])
        if name in BY_RECORDS:
            assert "totals disagree with its records" in said["warnings"][0]
        assert (
            workbench("status", project, "--json").json["metrics"]["sprint.verified"]["value"] == 0
        )
