"""The schemas describe today's product, and it has only grown since each release."""

import json
import re
import zipfile

import pytest
from support.engine import write_campaign
from support.formats import growth, surface
from support.formats.releases import releases, versions
from support.formats.schemas import (
    OF_A_PACK,
    OF_A_PROJECT,
    PRINTED,
    PUBLISHED,
    STORED,
    check,
    schema_files,
    schema_of,
)
from support.formats.specimens import RESULTS

every_release = pytest.mark.parametrize("release", releases(), ids=str)


def test_the_published_schemas_are_current():
    published = {path.name: path.read_bytes() for path in PUBLISHED.iterdir()}
    stale = {name for name, _ in published.items() ^ schema_files().items()}
    assert not stale, "Run: python tests/compat/write_schemas.py"


@every_release
def test_no_format_has_lost_or_changed_anything(release):
    with zipfile.ZipFile(release.folder / "promised.zip") as archive:
        kept = [name.split(".")[0] for name in archive.namelist() if ".schema." in name]
    assert "project" in kept
    for name in kept:
        old = release.promised(f"{name}.schema")
        assert list(growth.breaks(old, schema_of(name), stored=name in STORED)) == [], name


@every_release
@pytest.mark.parametrize(
    ("version", "names"), [("FORMAT_VERSION", OF_A_PROJECT), ("PACK_VERSION", OF_A_PACK)]
)
def test_a_format_that_grew_has_a_new_version(release, version, names):
    """Otherwise that release would call the new files damaged."""
    if versions()[version] == release.promised("release")[version]:
        for name in names:
            added = growth.additions(release.promised(f"{name}.schema"), schema_of(name))
            assert added == [], f"{name} has grown: raise {version}"


@every_release
def test_commands_flags_and_columns_are_only_added(release):
    old = (release.folder / "surface.txt").read_text("utf-8").splitlines()
    assert surface.lost(old, surface.surface()) == []


def test_the_manual_lists_every_command_and_uses_only_real_options():
    commands, manual = dict(surface.commands()), PUBLISHED.parent
    table = (manual / "command-line.md").read_text("utf-8")
    listed = {f"workbench {word}" for word in re.findall(r"`([a-z-]+)[ `]", table)}
    assert {name for name in commands if name.count(" ") == 1} <= listed
    for page in (*manual.glob("*.md"), manual.parent / "README.md"):
        for line in re.findall(r"workbench [^`#\n]+", page.read_text("utf-8")):
            name = max((name for name in commands if line.startswith(name)), key=len)
            known = {"--help", *(flag for each in commands[name].params for flag in each.opts)}
            assert set(re.findall(r" (--[a-z-]+)", line)) <= known, (page.name, line)


def test_stored_files_fit_their_schemas(tmp_path):
    """These are the newest release's. The test of a new pack checks fresh ones."""
    release = releases()[-1]
    folder = release.unpack("projects/second-round", tmp_path / "second")
    closed = release.unpack("projects/closed", tmp_path / "closed")
    for schema, path in (
        ("project", folder / "project.json"),
        ("project", closed / "project.json"),
        ("facts", closed / "close-out/facts.json"),
        ("deletion", closed / "close-out/record/deletion.json"),
    ):
        check(schema, json.loads(path.read_bytes()))
    for home in (folder, closed):
        for line in (home / "journal.jsonl").read_bytes().splitlines():
            check("journal-entry", json.loads(line))


def test_an_import_prints_and_stores_what_the_schemas_say(tmp_path, workbench):
    folder, source = tmp_path / "project", tmp_path / "source"
    write_campaign(source / "campaign")
    (source / "results.xml").write_text(RESULTS)
    (source / "campaign/cases/representative/trial-01/oracle.json").write_text("{}")
    (source / "notes.docx").write_text("Unread")
    workbench("new", folder)
    printed = workbench("import", folder, source, "--json").json
    assert all(printed[key] for key in ("records", "bundles", "problems", "skipped_files"))
    check("import", printed)
    check("scrub-list", workbench("scrub", "list", folder, "--json").json)
    check("assessment", workbench("status", folder, "--json").json)

    def checked(schema, sha256):
        content = (folder / "evidence" / sha256[:2] / sha256).read_bytes()
        lines = [json.loads(line) for line in content.splitlines()]
        for line in lines:
            check(schema, line)
        return lines

    detail = json.loads((folder / "journal.jsonl").read_bytes().splitlines()[1])["detail"]
    assert checked("files", detail["files"])
    batches = checked("records", detail["records"])
    (table,) = (table for batch in batches for table in batch.get("tables", ()))
    assert checked("rows", table["rows_sha256"])


def test_every_command_that_prints_json_has_a_schema():
    names = {
        "-".join(name.split()[1:])
        for name, command in surface.commands()
        if any("--json" in parameter.opts for parameter in command.params)
    }
    assert names - {"status", "get"} == PRINTED.keys() - {"assessment"}
