"""A project that a release saved opens whole in this one, in any year."""

import json
import re
from datetime import timedelta

import keyring
import pytest
from support.disk import fingerprint
from support.formats.growth import lacking
from support.formats.releases import releases
from support.formats.schemas import check
from support.memory_keyring import MemoryKeyring
from support.status import take

from workbench.actions.exporting.export import ExportOptions, gather_contents
from workbench.actions.rounds.new_round import start_round
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.base.progress import Progress
from workbench.decision.assessment_json import to_json
from workbench.decision.digests import format_1_digest
from workbench.model.journal import Event
from workbench.model.project.decision import Recommendation
from workbench.pack.reproduce import detail_differences, differences
from workbench.readers.tables.mapping import load_mapping
from workbench.vault import secrets, signer, trust

every_release = pytest.mark.parametrize("release", releases(), ids=str)
KEPT = [(release, name) for release in releases() for name in release.names("projects")]
_OF_THE_SAVE = ("format_version", "as_of", "journal_head", "revision")
# The findings that later rules have added, so that a sign-off of format 1 is not confirmed.
ADDED = {
    "workflow": {"check-corrected", "rulings-improved-result"},
    "assistant": {
        *("index-fixtures-missing", "rulings-improved-result", "pilot-lane-undersized"),
        *("beis-target-open", "beis-permission-classes-untested", "beis-permission-open"),
        *("harness-met-by-estimate", "beis-met-by-estimate"),
    },
    "second-round": {"runs-may-predate-bundle"},
}
# What else they changed: some intervals, and an unchecked pass, which is no longer a failure.
CHANGED = {
    "workflow": r"metrics\.sprint\.\w+_rate\.(low|high) is",
    # Its outsider was never allowed anything, so those denials do not count.
    "assistant": r"metrics\.((index|pilot)\.[\w.]+\.(low|high)|beis\.permission_\w+\.\w+) is",
    "second-round": r"runs\[0\]\.judgement is|changes\.(cases|conditions|new\.(draft|signed_at))",
}
OF_EARLIER_RULES = ["differences is missing", "recommendation_today is missing"]


def stated_in(folder):
    stated = json.loads((folder / "project.json").read_bytes())
    return {key: value for key, value in stated.items() if key not in _OF_THE_SAVE}


def test_there_are_releases_to_keep_to():
    assert {name for _, name in KEPT} >= {"workflow", "assistant", "second-round", "closed"}


@pytest.mark.parametrize(("release", "name"), KEPT, ids=str)
def test_it_opens_whole_and_is_saved_whole(release, name, tmp_path, monkeypatch):
    folder = release.unpack(f"projects/{name}", tmp_path / name)
    expected, untouched = release.promised(f"{name}.results"), fingerprint(folder / "evidence")
    stated, journal = stated_in(folder), (folder / "journal.jsonl").read_bytes()
    with Session.open(folder) as session:
        assessment = session.assessment
        status = to_json(assessment)
        assert_same_result(expected, status, assessment, name, release)
        check("assessment", status)
        if name == "closed":
            assert "closed out" in session.read_only
            missing = OF_EARLIER_RULES if release.has_earlier_rules else []
            assert list(differences(expected["status"], status)) == missing
            return
        assert (session.read_only, session.notice) == ("", "")
        assert_every_record_is_held(session)

        # An edit brings the project up to today, by when a pilot's decisions may have lapsed.
        monkeypatch.setattr(clock, "now", lambda: release.made)
        session.edit("Edit", {"decision.boundary": "Another boundary"})
        assert session.assessment.sign_off_is_void
        session.undo()
        assert session.assessment.sign_off == assessment.sign_off
    assert stated_in(folder) == stated
    assert (folder / "journal.jsonl").read_bytes() == journal
    assert fingerprint(folder / "evidence") == untouched


def assert_same_result(expected, status, assessment, name, release):
    """All is as the release gave it, but for the added findings and what follows from them."""
    then = expected["status"]
    added = ADDED.get(name, set()) if release.has_earlier_rules else set()
    kept = [finding for finding in assessment.findings if finding.code not in added]
    assert added <= {finding.code for finding in assessment.findings}
    before = [(f["code"], f["severity"]) for f in then["findings"] if f["code"] not in added]
    assert [(finding.code, finding.severity) for finding in kept] == before
    if not added:
        assert (
            list(differences({"findings": then["findings"]}, {"findings": status["findings"]}))
            == []
        )
        assert assessment.is_covered_by(expected["digest"])
        assert assessment.is_draft == then["draft"]
        assert list(detail_differences(then, status)) == []
        return
    signed = Recommendation(then["computed_recommendation"])
    is_gap_added = any(f.severity == "gap" for f in assessment.findings if f.code in added)
    assert status["computed_recommendation"] == ("incomplete" if is_gap_added else signed)
    if is_gap_added:
        status = status | {key: then[key] for key in ("recommendation", "computed_recommendation")}
    assert format_1_digest(assessment.facts, kept, signed) == expected["digest"]
    assert status["earlier_sign_off"].items() <= then["sign_off"].items()
    conditions = [c for c in status["conditions"] if c["key"].rpartition(".")[2] not in added]
    as_signed = status | {"draft": False, "sign_off": then["sign_off"], "conditions": conditions}
    changed = detail_differences(then, as_signed)
    assert [line for line in changed if not re.match(CHANGED[name], line)] == []


def stored_batches(folder):
    for entry in folder.journal.entries:
        if entry.event is Event.IMPORT:
            yield from map(json.loads, folder.store.read(entry.get("records")).splitlines())
        elif entry.event is Event.CHECK:
            yield entry.get("records")


def rows_of(stored):
    """Read blocks of columns as the manual describes them."""
    for entry in stored:
        if "values" not in entry:
            yield entry
            continue
        index = entry.get("index", {})
        columns = {
            name: [values[place] for place in index[name]] if name in index else values
            for name, values in entry["values"].items()
        }
        for row in zip(*columns.values(), strict=True):
            yield dict(zip(columns, row, strict=True))


def assert_every_record_is_held(session):
    held, files = session.evidence.model_dump(mode="json"), session.folder.files()
    assert len(files) == sum(each.files for each in session.evidence.imports)
    assert all(len(session.folder.store.read(file.sha256)) == file.size for file in files)
    written = {}
    for batch in stored_batches(session.folder):
        for part in ("bundles", "runs", "checks", "tables", "problems", "replaced"):
            for record in rows_of(batch.get(part, ())):
                own = written.setdefault(part, {})
                own[record.get("id", len(own))] = record
    assert written
    assert list(lacking({part: list(own.values()) for part, own in written.items()}, held)) == []


@every_release
def test_work_goes_on_to_a_new_pack(release, tmp_path, workbench):
    folder = release.unpack("projects/workflow", tmp_path / "project")
    table = tmp_path / "more.csv"
    table.write_text("case_id,trial,outcome,record_correct\ncredit-note,4,verified,yes\n")
    # One page is laid out in place of twenty. The report's content is still built and scanned.
    (tmp_path / "report.html").write_text("<title>Report</title><p>Report</p>")
    with Session.open(folder) as session:
        session.edit("Brand", {"branding.templates": str(tmp_path)})
        take(session, table)
        session.edit("Extend", {"decision.expires": clock.today() + timedelta(days=30)})
        owner = {"owner": "An owner", "due": "2040-01-01"}
        session.edit("Own", {f"decision.owners.{code}": owner for code in ADDED["workflow"]})
        sign_off(session, "A later consultant")
        options = ExportOptions(one_time_key=True)
        journal, files = session.folder.journal.entries, session.folder.files()
        store = session.folder.store
        gathered = gather_contents(session.assessment, journal, files, store, options, Progress())
    scrubbed = to_json(gathered.payload.assessment)
    assert (scrubbed["recommendation"], scrubbed["draft"]) == ("go-with-conditions", False)
    assert scrubbed["workflow"] == "post-invoice", "an approved value was withheld"
    assert any(file.path.endswith(".png") for file in gathered.payload.files)

    assert workbench("export", folder, "--out", tmp_path / "pack", "--one-time-key").code == 0
    assert workbench("verify", tmp_path / "pack", "--json").json["reproduced"] is True
    for name, schema in (("pack", "pack"), ("facts", "facts"), ("assessment", "assessment")):
        check(schema, json.loads((tmp_path / f"pack/data/{name}.json").read_bytes()))
    check("project", json.loads((folder / "project.json").read_bytes()))
    for line in (folder / "journal.jsonl").read_bytes().splitlines():
        check("journal-entry", json.loads(line))


@every_release
def test_a_closed_project_can_be_requalified_and_compared(release, tmp_path, workbench):
    closed = release.unpack("projects/closed", tmp_path / "closed")
    with Session.open(closed, write=False) as session:
        start_round(session, tmp_path / "next", Progress())
    ran = workbench("diff", closed, tmp_path / "next", "--json")
    assert (ran.json["old"]["recommendation"], ran.json["new"]["round"]) == (
        "go-with-conditions",
        2,
    )
    check("diff", ran.json)


@every_release
def test_the_users_own_files_still_serve(release, private_home, monkeypatch, workbench):
    release.unpack("home", private_home)
    memory = MemoryKeyring()
    memory.kept = json.loads((private_home / "keyring.json").read_bytes())
    monkeypatch.setattr(keyring, "get_keyring", lambda: memory)
    monkeypatch.setattr(clock, "now", lambda: release.made)  # An expired signer is refused.

    assert trust.is_remembered(signer.load_signer().certificate)
    assert secrets.all_values() == {"ledger": "a-synthetic-secret"}
    saved = json.loads((private_home / "mappings/queue.json").read_bytes())
    assert load_mapping("queue").dump_non_defaults() == saved
    check("mapping", saved)
    check("signer-show", workbench("signer", "show", "--json").json)
    check("secret-list", workbench("secret", "list", "--json").json)
