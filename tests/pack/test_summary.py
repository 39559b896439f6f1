"""The two-page summary is signed like the report, and speaks for that report alone."""

import hashlib
import shutil
from dataclasses import replace

import pytest
from support.packs import flipped, pages_of, report_of, sign_tags_again, signed_off, with_long_notes
from support.scene import NOON, Scene

from workbench.document.blocks import Paragraph, Section
from workbench.report.edition import Edition, Signatory
from workbench.report.layout import lay_out
from workbench.report.summary import build_summary, with_report_hash


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_it_is_page_one_and_one_more_that_names_the_report(go):
    first, second = pages_of(go.pack / "summary.pdf")
    assert "two-page summary" in first
    assert go.prepared.unsigned.report.cover.verdict_detail[:30] in first
    assert "What was tested" in second
    assert sha256(go.pack / "report.pdf") in second


def test_verify_checks_it_alone_and_says_what_it_is(go, workbench):
    summary, report = (
        workbench("verify", go.pack / name, "--json") for name in ("summary.pdf", "report.pdf")
    )
    assert (summary.code, summary.json["signed"], summary.json["intact"]) == (0, True, True)
    assert summary.json["summary_of"] == report.json["report_sha256"]
    assert report.json["summary_of"] is None
    assert "This is a summary" in workbench("verify", go.pack / "summary.pdf").out


def test_a_changed_summary_fails_alone_and_in_its_pack(pack, failure):
    summary = pack / "summary.pdf"
    summary.write_bytes(flipped(summary.read_bytes(), 2000))
    assert failure(summary)["intact"] is False
    assert "summary.pdf: it has changed" in failure(pack)["problems"]


def test_the_signer_cannot_pass_it_off_for_another_export(go, pack, failure, tmp_path):
    shutil.copy(go.write(tmp_path / "other") / "summary.pdf", pack)
    sign_tags_again(pack, go.identity)
    assert "summary.pdf: it does not summarise this report.pdf" in failure(pack)["problems"]


def test_the_signer_cannot_pass_it_off_as_the_report(go, pack, failure):
    (pack / "summary.pdf").replace(pack / "report.pdf")
    sign_tags_again(pack, go.identity)
    assert "report.pdf: it is a summary" in failure(pack)["problems"]


def test_it_stays_two_pages_however_much_there_is_to_say(tmp_path):
    scene = with_long_notes(Scene()).set({"branding.paper": "letter"})
    for case in range(50):
        scene.add("failure", case=f"case-{case}", times=4, reference=f"INV-{case}")
    assessment = signed_off(scene.add("verified", "wrong", reference="INV-WORST"))
    signed = {"signatory": Signatory("Name", "f" * 64, False, True), "manifest_sha256": "a" * 64}
    edition = Edition(NOON, raw=True, **signed)
    summary = build_summary(report_of(assessment, **signed), assessment, edition)
    summary = with_report_hash(summary, "b" * 64)
    (tmp_path / "summary.pdf").write_bytes(lay_out(summary, {}, "", tmp_path))
    _, second = pages_of(tmp_path / "summary.pdf")
    assert "INV-WORST" in second
    assert "b" * 64 in second


@pytest.mark.parametrize(("lines", "has_terms"), [(1, True), (200, False)])
def test_the_terms_are_printed_whole_or_not_at_all(lines, has_terms, tmp_path):
    assessment = signed_off(Scene())
    summary = build_summary(report_of(assessment), assessment, Edition(NOON, raw=True))
    terms = Section("", "Terms", [Paragraph("A term of ours.")] * lines)
    summary = replace(with_report_hash(summary, "b" * 64), terms=terms)
    (tmp_path / "summary.pdf").write_bytes(lay_out(summary, {}, "", tmp_path))
    _, second = pages_of(tmp_path / "summary.pdf")
    assert ("A term of ours." in second) is has_terms
    assert all(part in second for part in ("How it would be run", "b" * 64, "Page 2 of 2"))
