"""Evidence that has been on Windows or macOS, and packs that are going there."""

import unicodedata
from dataclasses import replace

import pytest
from support import engine

from workbench.actions.importing.import_plan import import_paths
from workbench.base.cross_platform import is_reserved
from workbench.pack.payload import raw_payload


def problems_in(session):
    """But for the side file that the test campaign always leaves out."""
    return [
        problem for problem in session.evidence.problems if "(workflow.py)" not in problem.cause
    ]


@pytest.mark.parametrize(("listed", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_listed_file_is_found_however_its_accents_are_spelled(listed, on_disk, session, tmp_path):
    case = unicodedata.normalize(listed, "café")
    engine.write_campaign(tmp_path / "campaign", "C", {case: ["verified"]})
    folder = tmp_path / "campaign/artifacts/cases" / case
    folder.rename(folder.with_name(unicodedata.normalize(on_disk, case)))
    import_paths(session, [tmp_path / "campaign"])
    assert (len(session.evidence.runs), problems_in(session)) == (1, [])


@pytest.mark.parametrize("generation", "CD")
def test_what_finder_and_explorer_leave_is_no_tampering(generation, session, tmp_path):
    engine.write_campaign(campaign := tmp_path / "campaign", generation)
    for folder in [campaign, *(path for path in campaign.rglob("*") if path.is_dir())]:
        for name in (".DS_Store", "Thumbs.db", "._report.json"):
            (folder / name).write_bytes(b"\0\5\26\7")
    import_paths(session, [campaign])
    assert (len(session.evidence.runs), problems_in(session)) == (3, [])


def test_every_name_in_a_pack_can_be_unpacked_on_any_system(session, tmp_path):
    engine.write_run(tmp_path / "run", engine.report())
    import_paths(session, [tmp_path / "run"])
    picture = next(file for file in session.folder.files() if file.name.endswith(".png"))
    names = ["a.png", "A.png", "é.png", "e\u0301.png"]
    names += ["aux.png", "NUL/b.png", "c:d.png", "e./f.png"]
    files = [replace(picture, name=name) for name in names]

    paths = [file.path for file in raw_payload(session.assessment, files, []).files]

    assert len({unicodedata.normalize("NFC", path).casefold() for path in paths}) == len(names)
    assert [part for path in paths for part in path.split("/") if is_reserved(part)] == []
