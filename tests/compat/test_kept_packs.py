"""A pack that a release signed verifies in this one, in any year."""

import csv
import json
import re
import zipfile
from datetime import timedelta

import pytest
from support.formats.releases import releases
from support.formats.schemas import check

from workbench.base import clock
from workbench.pack.format import FILE_LIST
from workbench.pack.payload import Payload
from workbench.pack.verify import verify

ANSWERS = ("intact", "signed", "trusted", "reproduced", "recommendation", "problems")
TRUSTED_AND_SIGNED_AS = {
    "workflow-raw": (True, "go-with-conditions"),
    "assistant-scrubbed": (True, "go-with-conditions"),
    "second-round-draft": (None, None),
}
# The gaps and conditions that later rules have added. Without one, a pack must reproduce.
ADDED = {
    "workflow-raw": ["check-corrected", "rulings-improved-result"],
    "assistant-scrubbed": [
        "index-fixtures-missing",
        "beis-target-open",
        "beis-permission-classes-untested",
        "beis-permission-open",
        "rulings-improved-result",
    ],
    "second-round-draft": ["runs-may-predate-bundle"],
}
KEPT = [(release, name) for release in releases() for name in release.names("packs")]
every_release = pytest.mark.parametrize("release", releases(), ids=str)


def answers(printed):
    check("verify", printed)
    return [printed[key] for key in ANSWERS]


def expected(release, name):
    trusted, recommendation = TRUSTED_AND_SIGNED_AS[name]
    reproduced = None if release.has_earlier_rules else True
    return [True, True, trusted, reproduced, recommendation, []]


def names_in(path, content):
    """A file's columns or outermost keys, which a later pack may only add to."""
    if path.endswith(".csv"):
        return set(next(csv.reader(content.decode("utf-8-sig").splitlines()), ()))
    data = json.loads(content) if path.endswith(".json") else {}
    return {key for each in (data if isinstance(data, list) else [data]) for key in each}


@pytest.mark.parametrize(("release", "name"), KEPT, ids=str)
def test_it_verifies(release, name, private_home):
    release.unpack("home", private_home)  # It remembers the signer.
    result = verify(release.pack(name))
    assert answers(result.to_json()) == expected(release, name)
    added = re.findall(r"\[(.+)\]", "\n".join(result.differences))
    assert added == (ADDED[name] if release.has_earlier_rules else [])
    assert result.stage == (None if release.has_earlier_rules or "draft" in name else "pilot")

    with zipfile.ZipFile(release.pack(name)) as kept:
        for file in Payload(result.assessment, []).complete(result.about):
            if file.path in kept.namelist() and file.path != FILE_LIST:
                old = names_in(file.path, kept.read(file.path))
                assert old <= names_in(file.path, file.content)


@every_release
def test_it_verifies_once_all_has_expired(release, tmp_path, monkeypatch, workbench):
    later = clock.now() + timedelta(days=40 * 365)
    monkeypatch.setattr(clock, "now", lambda: later)
    pack = release.unpack("projects/closed", tmp_path / "closed") / "close-out/pack.zip"
    signer = release.unpack("home", tmp_path / "home") / "signer.pem"
    ran = workbench("verify", pack, "--trust", signer, "--json")
    assert answers(ran.json) == expected(release, "workflow-raw")
    assert ran.json["expired"] and "certificate expired" in " ".join(ran.json["cautions"])


@every_release
def test_its_report_verifies_alone(release, tmp_path, workbench):
    pack = release.unpack("packs/workflow-raw", tmp_path / "pack")
    ran = workbench("verify", pack / "report.pdf", "--trust", pack / "signer.pem", "--json")
    assert answers(ran.json) == [True, True, True, None, "go-with-conditions", []]
