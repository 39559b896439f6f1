"""A pack or a project with something in it that is over a limit."""

import json

import pytest
from support.disk import copy_of, files_in
from support.oversized import archive, deepened, too_large, understated
from support.packs import go_specimen

from workbench.actions.review.pack_review import check_pack
from workbench.base.errors import Refusal
from workbench.base.progress import Progress

TOO_LARGE, TOO_DEEP = "it is larger than 512 MiB", "it is nested more than 200 levels deep"
FACTS = "data/facts.json"


@pytest.fixture
def pack(tmp_path_factory, tmp_path):
    return copy_of(go_specimen(tmp_path_factory.getbasetemp()).pack, tmp_path / "pack")


def members_of(pack):
    return {path.relative_to(pack).as_posix(): path.read_bytes() for path in files_in(pack)}


@pytest.fixture
def refused_everywhere(refused, project):
    def check(pack, message):
        assert message in refused("verify", pack)
        assert message in refused("diff", pack, project)
        with pytest.raises(Refusal, match=message):
            check_pack(pack, Progress())

    return check


@pytest.mark.parametrize("name", [FACTS, "manifest-sha256.txt", "report.pdf"])
def test_a_file_over_512_mib_in_a_pack(name, pack, refused_everywhere, tmp_path):
    sent = archive(tmp_path / "pack.zip", members_of(pack), {name: 2**29 + 1})
    refused_everywhere(sent, f"{name.rpartition('/')[2]}: {TOO_LARGE}")


@pytest.mark.parametrize("name", [FACTS, "data/assessment.json"])
def test_deep_json_in_a_pack(name, pack, refused):
    (pack / name).write_text(deepened(json.loads((pack / name).read_bytes()), 201))
    assert f"{name}: {TOO_DEEP}" in refused("verify", pack)


def test_a_pack_that_unpacks_past_50_gib(pack, refused_everywhere, tmp_path):
    sent = archive(tmp_path / "pack.zip", members_of(pack), {"data/trials.csv": 50 * 2**30})
    refused_everywhere(sent, "pack.zip: it unpacks to more than 50 GiB")


def test_a_pack_that_understates_its_facts_is_not_intact(pack, capped, tmp_path):
    ran = capped("verify", understated(tmp_path / "pack.zip", members_of(pack), FACTS), "--json")
    assert (ran.code, ran.json["intact"]) == (1, False)
    assert f"{FACTS}: it is damaged in the archive" in ran.json["problems"][0]


def test_a_report_alone_over_512_mib(refused, tmp_path):
    report = too_large(tmp_path / "r.pdf", b"%PDF-1.7")
    assert f"r.pdf: {TOO_LARGE}" in refused("verify", report, lowered=True)


def test_a_returned_report_over_512_mib(refused, project, tmp_path):
    report = too_large(tmp_path / "r.pdf", b"%PDF-1.7")
    assert f"r.pdf: {TOO_LARGE}" in refused("accept", project, report, lowered=True)


@pytest.mark.parametrize("name", ["project.json", "journal.jsonl"])
def test_a_project_file_over_512_mib(name, capped, project):
    (project / "project.last-good.json").unlink()
    too_large(project / name)
    ran = capped("status", project, lowered=True)
    assert ran.code == 2
    assert f"{name}: {TOO_LARGE}" in " ".join(ran.err.split())


def test_a_project_file_that_is_too_deep(refused, project):
    for path in project.glob("project*.json"):
        path.write_text(deepened(json.loads(path.read_bytes()), 201))
    assert f"project.json: {TOO_DEEP}" in refused("set", project, "economics.runs_per_month", 1)
