"""Whatever is done to a pack, `verify` exits 1 and names the cause."""

import io
import json
import shutil
import zipfile

import pytest
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from support.disk import copy_of, edit_json, files_in, truncate, zip_of
from support.packs import (
    flipped,
    list_payload_again,
    list_tags_again,
    seal_again,
    sign_tags_again,
    write_pem,
)

from workbench.pack.checking.signature_checks import detached_problem
from workbench.vault.signer import self_made


def one_of_each_kind(pack):
    """Every file, but of the run folders, which are alike, only the first."""
    names = [path.relative_to(pack).as_posix() for path in files_in(pack)]
    return [name for name in names if "/runs/" not in name or "/R-0001/" in name]


def append_update(report):
    writer = IncrementalPdfFileWriter(io.BytesIO(report.read_bytes()))
    writer.set_info(generic.DictionaryObject({"/Title": generic.TextStringObject("Another")}))
    with report.open("wb") as target:
        writer.write(target)


def test_a_changed_byte_in_any_file(pack, failure):
    names = one_of_each_kind(pack)
    assert {"report.pdf", "data/bundle/workflow.json", "data/runs/R-0001/report.json"} < {*names}
    for name in names:
        content = (pack / name).read_bytes()
        (pack / name).write_bytes(flipped(content, len(content) // 2))
        assert name in failure(pack)["problems"]
        (pack / name).write_bytes(content)


def test_any_file_removed(pack, failure):
    for name in one_of_each_kind(pack):
        content = (pack / name).read_bytes()
        (pack / name).unlink()
        found = failure(pack)
        assert f"{name}: it is missing" in found["problems"]
        assert found["intact"] is False
        (pack / name).write_bytes(content)


def test_every_byte_of_the_detached_signature_counts(go):
    """No manifest lists this file, and CMS leaves much of it unsigned."""
    listed = (go.pack / "tagmanifest-sha256.txt").read_bytes()
    signature = (go.pack / "signature.p7s").read_bytes()
    assert detached_problem(listed, signature, go.identity.certificates) == ""
    changed = [flipped(signature, place) for place in range(len(signature))]
    changed += [signature + b"\0", signature[:-1], b""]
    assert all(detached_problem(listed, other, go.identity.certificates) for other in changed)


@pytest.mark.parametrize(
    "name", ["note.txt", "data/note.txt", "data/runs/R-0001/.hidden", "__MACOSX/report.pdf"]
)
@pytest.mark.parametrize("zipped", [False, True])
def test_an_added_file(name, zipped, pack, failure, tmp_path):
    (pack / name).parent.mkdir(exist_ok=True)
    (pack / name).write_text("added")
    found = failure(zip_of(pack, tmp_path / "pack.zip") if zipped else pack)
    assert f"{name}: it was added" in found["problems"]
    assert (found["intact"], found["signed"], found["reproduced"]) == (False, True, True)


def test_a_link_in_place_of_a_file_is_not_followed(pack, failure, tmp_path):
    outside = shutil.move(pack / "data/trials.csv", tmp_path / "trials.csv")
    (pack / "data/trials.csv").symlink_to(outside)
    assert "data/trials.csv: it is a link" in failure(pack)["problems"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "cause"), [("report.pdf", "this name twice"), ("../report.pdf", "points outside")]
)
def test_a_zip_entry_that_would_replace_a_file_on_unpacking(name, cause, go, failure, tmp_path):
    archive = go.write(tmp_path / "pack.zip")
    with zipfile.ZipFile(archive, "a") as adding:
        adding.writestr(name, "another report")
    assert cause in failure(archive)["problems"]


def test_a_zip_that_is_cut_short(go, failure, tmp_path):
    truncate(go.write(tmp_path / "pack.zip"))
    assert "cut short" in failure(tmp_path / "pack.zip")["problems"]


def test_a_regenerated_manifest(pack, go, failure):
    (pack / "data/trials.csv").write_text("run\n")
    list_payload_again(pack)
    assert "manifest-sha256.txt: it has changed" in failure(pack)["problems"]
    list_tags_again(pack)
    assert "not a signature of this tagmanifest" in failure(pack)["problems"]
    sign_tags_again(pack, go.identity)
    assert "the manifest was made again" in failure(pack)["problems"]


@pytest.mark.parametrize("name", ["data/trials.csv", "data/new.csv"])
def test_the_tag_manifest_cannot_overrule_the_manifest_in_the_report(name, pack, go, failure):
    """Or the signer could change the evidence under a report that the customer has accepted."""
    (pack / name).write_text("run\n")
    sign_tags_again(pack, go.identity, pack / name)
    assert name in failure(pack)["problems"]


def test_a_report_with_an_appended_update(pack, go, failure):
    append_update(pack / "report.pdf")
    assert "appended to it after it was signed" in failure(pack / "report.pdf")["problems"]
    sign_tags_again(pack, go.identity)
    found = failure(pack)
    assert "report.pdf: something was appended" in found["problems"]
    assert found["signed"] is False


def test_another_packs_report(pack, go, empty, failure, tmp_path):
    shutil.copyfile(empty.pack / "report.pdf", pack / "report.pdf")
    assert "another key than signer.pem signed it" in failure(pack)["problems"]
    same_signer = empty.write(tmp_path / "other", empty.signed_by(go.identity))
    shutil.copyfile(same_signer / "report.pdf", pack / "report.pdf")
    sign_tags_again(pack, go.identity)
    assert "It belongs to another pack" in failure(pack)["problems"]


def test_another_signer_of_the_same_name(go, workbench, failure, tmp_path):
    real, impostor = self_made("First Person"), self_made("First Person")
    forged = go.write(tmp_path / "forged", go.signed_by(impostor))
    trusted = write_pem(tmp_path / "real.pem", real.certificate)
    for path in (forged, forged / "report.pdf"):
        found = failure(path, "--trust", trusted)
        assert (found["intact"], found["signed"], found["trusted"]) == (True, True, False)
        assert "is not the trusted First Person" in found["problems"]
    assert workbench("verify", forged, "--trust", trusted).out.startswith("UNTRUSTED")


def test_the_trusted_certificate_put_into_someone_elses_pack(pack, failure):
    trusted = write_pem(pack / "signer.pem", self_made("First Person").certificate)
    list_tags_again(pack)
    found = failure(pack, "--trust", trusted)
    assert (found["signed"], found["trusted"]) == (False, False)


def test_sealing_an_unchanged_pack_again_passes(pack, go, workbench):
    """So the cases below fail for what was changed, and not for how they were sealed."""
    seal_again(pack, go.identity)
    assert workbench("verify", pack).code == 0


def _more_verified(data):
    data["metrics"]["sprint.verified"]["value"] += 1


def _wrong_record(data):
    data["evidence"]["checks"][0]["found"] = "wrong"


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("assessment.json", _more_verified, "sprint.verified.value is 4"),
        ("assessment.json", {"recommendation": "no-go"}, "recommendation is no-go"),
        ("facts.json", _wrong_record, "does not follow from the facts"),
        ("facts.json", {"project": 7}, "data/facts.json: project"),
        ("pack.json", {"expires": "2999-01-01"}, "The decision in data/pack.json"),
        ("pack.json", {"rules_version": 999}, "rules version 999"),
        ("pack.json", {"format_version": 999}, "format version 999"),
        ("runs/R-0001/report.json", {"success": None}, "not the report that the facts give"),
    ],
)
def test_validly_signed_but_not_reproduced(name, change, cause, pack, go, failure):
    edit_json(pack / "data" / name, change)
    seal_again(pack, go.identity)
    found = failure(pack)
    assert (found["intact"], found["signed"], found["reproduced"]) == (True, True, False)
    assert cause in found["problems"]


def test_a_draft_relabelled_as_a_go(empty, failure, tmp_path):
    pack = copy_of(empty.pack, tmp_path / "draft")
    for name in ("pack.json", "assessment.json"):
        edit_json(pack / "data" / name, {"draft": False, "recommendation": "go"})
    seal_again(pack, empty.identity)
    assert "recommendation is go, and the facts give incomplete" in failure(pack)["problems"]


@pytest.mark.parametrize(("drift", "code"), [(1e-10, 0), (1e-8, 1)])
def test_floats_may_differ_by_a_billionth(drift, code, pack, go, workbench):
    def shift(data):
        data["metrics"]["economics.payback_months"]["value"] += drift

    edit_json(pack / "data/assessment.json", shift)
    seal_again(pack, go.identity)
    assert workbench("verify", pack).code == code


def test_an_entry_taken_out_of_the_journal(pack, go, failure):
    journal = pack / "data/journal.jsonl"
    first, _, *rest = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join([first, *rest]))
    seal_again(pack, go.identity)
    assert "data/journal.jsonl" in failure(pack)["problems"]


def test_a_report_alone(go, workbench):
    ran = workbench("verify", go.pack / "report.pdf", "--trust", go.pack / "signer.pem", "--json")
    answers = [ran.json[key] for key in ("intact", "signed", "trusted", "reproduced")]
    assert (ran.code, answers) == (0, [True, True, True, None])
    assert ran.json["recommendation"] == "go"
    in_pack = json.loads(workbench("verify", go.pack, "--json").out)
    assert ran.json["manifest_sha256"] == in_pack["manifest_sha256"]


def test_a_report_alone_with_a_changed_byte(go, failure, tmp_path):
    signed, report = (go.pack / "report.pdf").read_bytes(), tmp_path / "report.pdf"
    start = signed.rindex(b"/Contents <") + len(b"/Contents <")
    end = signed.index(b">", start)
    in_the_signature = [*range(start, start + 120, 7), end - 1]
    for place in [*range(0, len(signed), len(signed) // 12), *in_the_signature, len(signed) - 1]:
        report.write_bytes(flipped(signed, place))
        assert failure(report)["signed"] is False, place


def test_a_report_that_was_never_signed(go, failure, tmp_path):
    (tmp_path / "report.pdf").write_bytes(go.prepared.unsigned.pdf)
    assert "carries no signature" in failure(tmp_path / "report.pdf")["problems"]
