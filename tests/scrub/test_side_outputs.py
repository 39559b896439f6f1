import json
import zipfile

import pytest
from pypdf import PdfReader
from support.scrubbing import PERSON, leaks
from support.status import STATEMENTS

from workbench.actions.exporting.working_files import OutputKind, write_output
from workbench.base.errors import Refusal
from workbench.cli.main import run
from workbench.scrub.text import TextRules


def text_of(path):
    if path.suffix == ".csv":
        return path.read_text("utf-8-sig")
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(path).pages)
    with zipfile.ZipFile(path) as archive:
        return " ".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".xml"))


@pytest.fixture
def quoting(clinic):
    ruling = {"risk": "irreversible", "by": PERSON, "reason": "It posts"}
    source = {"economics.hourly_rate.source": f"Asked {PERSON}", "steps.save.risk": ruling}
    clinic.edit("State", STATEMENTS)
    clinic.edit("Quote", source)
    return clinic


@pytest.mark.parametrize("kind", OutputKind)
def test_each_output_is_scrubbed_or_says_where_it_must_stay(quoting, kind, tmp_path):
    scrubbed = write_output(quoting, kind, tmp_path / f"scrubbed{kind.suffix}")
    raw = write_output(quoting, kind, tmp_path / f"raw{kind.suffix}", raw=True)
    assert leaks(text_of(scrubbed.path), [PERSON, "Keep it within"]) == []
    assert len(scrubbed.warnings) == 3 and "scrub release" in scrubbed.warnings[-1]
    assert raw.warnings == []
    assert "Keep it within" in text_of(raw.path)
    assert leaks(text_of(raw.path), [PERSON, "post-invoice"])


@pytest.mark.parametrize("kind", ["docx", "coverage-csv", "economics-xlsx", "plan"])
def test_an_output_is_scanned_before_it_is_written(quoting, kind, tmp_path, monkeypatch):
    quoting.edit("Exclude", {"workflow.exclusions": [f"The invoices of {PERSON}"]})
    monkeypatch.setattr(TextRules, "_use", lambda _, text, *rest: text)
    out = tmp_path / f"out{OutputKind(kind).suffix}"
    with pytest.raises(Refusal, match="The last scan stopped"):
        write_output(quoting, kind, out)
    assert not out.exists()


def test_the_command_overwrites_only_when_told(clinic, tmp_path):
    out = tmp_path / "coverage.csv"
    out.write_text("mine")
    command = ["write", str(clinic.folder.path), "coverage-csv", "--out", str(out)]
    assert run(command) == 2 and out.read_text() == "mine"
    assert run([*command, "--overwrite"]) == 0 and out.read_text().startswith("step_id,")
    assert run([*command[:-1], str(tmp_path / "project/project.json"), "--overwrite"]) == 2


def test_the_scrub_review_from_the_command_line(quoting, capsys):
    project = str(quoting.folder.path)
    quoting.close()

    def listed():
        capsys.readouterr()
        assert run(["scrub", "list", project, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    key = next(value["key"] for value in listed()["values"] if value["original"] == "save")
    assert run(["scrub", "approve", project, key[:8]]) == 0
    assert run(["scrub", "release", project, PERSON]) == 0
    assert run(["scrub", "approve", project, "12345678"]) == 2
    assert run(["scrub", "release", project, "hunter-Two-22"]) == 2
    after = listed()
    assert [value["original"] for value in after["values"] if value["approved"]] == ["save"]
    assert [hit["released"] for hit in after["hits"]] == [True, True]
