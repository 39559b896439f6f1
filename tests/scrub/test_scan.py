"""The last scan, given what the scrub before it should never have produced."""

import dataclasses
import io
import json
import zipfile

import pytest
from support.scrubbing import BORN, PASSWORD, PERSON, draft
from support.tables import give

from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.document.blocks import Figure, Section
from workbench.document.charts import Bars
from workbench.pack.payload import PayloadFile
from workbench.scrub.text import TextRules


def office(text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("docProps/core.xml", f"<a><b>{text}</b></a>")
    return content.getvalue()


def titled_pdf(title):
    from pypdf import PdfWriter

    writer, content = PdfWriter(), io.BytesIO()
    writer.add_metadata({"/Title": title})
    writer.write(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        ("data/a.json", json.dumps({"x": [{"born": BORN}]}).encode(), "a.json, under born,"),
        ("data/a.json", json.dumps({"x": {PERSON: 1}}).encode(), "a.json, under x,"),
        ("data/a.json", b'{\n"x": "\\"",\n"y": [\n"\\u004fdile Quenneville"]}', "under y,"),
        ("data/a.jsonl", b'{}\n{"by": "o@example.org"}\n', "under by, holds an e-mail address"),
        ("data/a.csv", f"a,b\n1,{PERSON.upper()}\n".encode(), "a.csv, row 2,"),
        ("data/a.md", b"one\nOdileQuenneville", "a.md, line 2,"),
        ("data/odile_quenneville.png", b"", "The name of a file holds"),
        ("a.docx", office(PERSON), "in docProps/core.xml,"),
        ("report.pdf", titled_pdf(PERSON), "report.pdf, in its metadata,"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hit_in_a_file_stops_the_export_and_says_where(clinic, path, content, said):
    guard = draft(clinic).contents.guard
    with pytest.raises(Refusal) as refusal:
        guard.check_files([PayloadFile.of(path, content)], Progress())
    assert said in str(refusal.value)


def test_numbers_and_digests_are_passed_over(clinic):
    content = f"size,hash\n4471902,{'ab' * 8}4471902{'cd' * 8}\n".encode()
    guard = draft(clinic).contents.guard
    guard.check_files([PayloadFile.of("data/a.csv", content)], Progress())
    with pytest.raises(Refusal, match="row 1"):
        guard.check_files([PayloadFile.of("data/a.csv", b"MRN 4471902")], Progress())


def test_a_chart_label_is_scanned_and_typed_text_is_not_quoted(clinic):
    packed = draft(clinic)
    chart = Section("5", "Cases", [Figure(Bars((PASSWORD,), (), "Trials"), "Trials")])
    with pytest.raises(Refusal, match="Section 5 of the report holds text that the") as refusal:
        packed.contents.guard.check_report(dataclasses.replace(packed.report, sections=[chart]))
    assert PASSWORD not in str(refusal.value)


def test_a_scrub_that_lets_text_through_is_caught(clinic, monkeypatch):
    monkeypatch.setattr(TextRules, "_use", lambda _, text, *rest: text)
    with pytest.raises(Refusal, match=r"facts\.json, under reason, holds"):
        draft(clinic)


@pytest.mark.parametrize("name", ["report", "summary"])
def test_text_that_only_a_template_adds_is_found_in_the_pdf(name, clinic, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / f"templates/{name}.html").write_text("<p>For Odile<br>Quenneville</p>")
    clinic.edit("Brand", {"branding.templates": str(tmp_path / "templates")})
    with pytest.raises(Refusal, match=rf"{name}\.pdf, page 1, holds"):
        export_pack(clinic, tmp_path / "pack", ExportOptions(one_time_key=True))
    assert not (tmp_path / "pack").exists()


def test_a_typed_figure_that_equals_a_record_number_stops_no_export(session, tmp_path):
    give(session, "case_id,outcome,reference\npay,success,100000")
    figures = {"economics.runs_per_month.value": 100000, "economics.thresholds.first_year": 100000}
    session.edit("Economics", figures)
    export_pack(session, tmp_path / "pack", ExportOptions(one_time_key=True))
    assert '"100000"' in (tmp_path / "pack/data/facts.json").read_text("utf-8")
    leak = PayloadFile.of("data/a.json", b'{"value": "1", "reference": "100000"}')
    with pytest.raises(Refusal, match="under reference"):
        draft(session).contents.guard.check_files([leak], Progress())


def test_a_placeholder_that_reads_like_a_record_number_stops_no_export(session):
    give(session, "case_id,outcome,reference\npay,success,REFERENCE-10000")
    guard = draft(session).contents.guard
    guard.check_files([PayloadFile.of("data/a.md", b"See [reference 10000]")], Progress())
    guard.check_page("index.html", b"A narrow cell wraps [reference\n10000], and more.")
    with pytest.raises(Refusal, match="a record number"):
        guard.check_files([PayloadFile.of("data/a.md", b"See reference 10000")], Progress())
