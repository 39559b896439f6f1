"""Both editions of one sign-off, their names, and the last scan of index.html."""

import pytest
from support.packs import command_line
from support.scrubbing import PERSON, leaks

from workbench.actions.exporting.export import ExportOptions, export_pack, prepare_export
from workbench.actions.exporting.working_files import OutputKind, write_output
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.file_names import InFolder
from workbench.base.progress import Progress
from workbench.pack import export
from workbench.pack.verify import verify
from workbench.report import index_page

NAMED = {
    "identification.customer": "Żółć & Söhne / Ltd.",
    "identification.workflow_name": f"Admit {PERSON}",
    "scrub.words": [PERSON],
}


def test_both_editions_are_named_and_the_reviewers_name_hides_what_it_hides(
    clinic, tmp_path, capsys
):
    clinic.edit("Name", NAMED)
    clinic.close()
    out, today = tmp_path / "out", clock.today()
    arguments = ("export", clinic.folder.path, "--out", out, "--both", "--one-time-key")
    for _ in range(2):
        assert command_line(capsys)(*arguments).code == 0
    own = f"żółć-söhne-ltd-admit-odile-quenneville-customers-edition-{today}-draft"
    scrubbed = f"żółć-söhne-ltd-admit-reviewers-edition-{today}-draft"
    assert {path.name for path in out.iterdir()} == {own, scrubbed, f"{own}-2", f"{scrubbed}-2"}
    results = [verify(out / name) for name in (own, scrubbed)]
    assert [(result.passed, result.about.raw) for result in results] == [
        (True, True),
        (True, False),
    ]


def test_a_working_file_names_itself_in_the_same_way(clinic, tmp_path):
    clinic.edit("Name", NAMED | {"scrub.words": [PERSON, "Söhne"]})
    written = write_output(clinic, OutputKind.COVERAGE_CSV, InFolder(tmp_path, ".csv"))
    assert written.path.name.endswith(f"admit-coverage-reviewers-edition-{clock.today()}.csv")
    assert leaks(written.path.name, ["Odile", "Quenneville", "Söhne"]) == []


def test_a_long_name_in_any_script_fits_a_file_system(clinic):
    clinic.edit("Name", dict.fromkeys(list(NAMED)[:2], "請求書の登録" * 50))
    stem = prepare_export(clinic, ExportOptions(True, True), Progress()).stem
    assert stem.startswith("請求書の登録") and len(stem.encode()) < 130


@pytest.mark.parametrize("more", [("--raw", "--out", "both"), ("--out", "both.zip")])
def test_both_takes_a_folder_and_no_single_edition(more, tmp_path, capsys):
    ran = command_line(capsys)("export", tmp_path, "--both", *more)
    assert ran.code == 2 and "two packs into a folder" in ran.err


def test_if_the_reviewers_edition_is_refused_neither_is_written(
    clinic, tmp_path, capsys, monkeypatch
):
    clinic.close()
    monkeypatch.setattr(export, "index_page", lambda *_: f"<p>{PERSON}</p>".encode())
    out = tmp_path / "out"
    ran = command_line(capsys)(
        "export", clinic.folder.path, "--out", out, "--both", "--one-time-key"
    )
    assert ran.code == 2 and "index.html holds" in ran.err and not out.exists()


def test_the_last_scan_reads_the_page_as_a_browser_would(clinic, monkeypatch):
    clinic.edit("Word", {"scrub.words": ["O'Mahony & Kin"]})
    monkeypatch.setitem(index_page._FILES, "report.pdf", "For O'Mahony & Kin")
    with pytest.raises(Refusal, match=r"index\.html holds"):
        prepare_export(clinic, ExportOptions(one_time_key=True), Progress())


@pytest.mark.parametrize(("name", "is_named"), [("for-odile_quenneville", True), ("pack-2", False)])
def test_a_given_name_is_used_and_scanned(clinic, tmp_path, name, is_named):
    warnings = []
    export_pack(clinic, tmp_path / name, ExportOptions(one_time_key=True), warn=warnings.append)
    assert any("this edition hides" in warning for warning in warnings) == is_named
