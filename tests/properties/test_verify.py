"""`verify` gives a verdict or a refusal on anything, and a changed pack never passes."""

import io
import json
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from functools import cache

import pytest
from hypothesis import event, given
from hypothesis import strategies as st
from support.countersigning import archive, countersign
from support.disk import copy_of, zip_of
from support.effort import examples
from support.mutation import changed_bytes, changed_json
from support.outcome import scratch
from support.packs import go_specimen, issue, report_of, seal_again, write_pem

from workbench.actions.review.pack_review import Review
from workbench.cli.main import run
from workbench.pack.verify import verify
from workbench.vault.signer import self_made

TAG_FILES = ["signature.p7s", "signer.pem", "manifest-sha256.txt", "tagmanifest-sha256.txt"]
TAG_FILES += ["bagit.txt", "report.pdf"]
DATA_FILES = ["data/facts.json", "data/pack.json", "data/assessment.json", "data/journal.jsonl"]


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    return go_specimen(tmp_path_factory.getbasetemp()).pack


@cache
def another_key():
    return self_made("Someone Else")


def seal_with_another_key(pack):
    write_pem(pack / "signer.pem", another_key().certificate)
    seal_again(pack, another_key())


def verdict(*arguments):
    """None for a refusal. The exit code must agree with the four answers."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = run(["verify", *map(str, arguments), "--json"])
    if code == 2:
        assert (out.getvalue(), bool(err.getvalue())) == ("", True)
        return None
    said = json.loads(out.getvalue().encode(), parse_constant=pytest.fail)
    failed = False in [said[key] for key in ("intact", "signed", "trusted", "reproduced")]
    assert (code, bool(said["problems"])) == (int(failed), failed)
    return said | {"passed": not failed}


def passes(*arguments):
    said = verdict(*arguments)
    return bool(said and said["passed"])


@examples(12)
@given(name=st.sampled_from(TAG_FILES + DATA_FILES), data=st.data())
def test_a_changed_file_in_a_folder(go, name, data):
    with scratch() as root:
        pack = copy_of(go, root / "pack")
        (pack / name).write_bytes(data.draw(changed_bytes((go / name).read_bytes())))
        assert not passes(pack)


@examples(10)
@given(data=st.data())
def test_a_changed_report_alone(go, data):
    """Its end holds the signature and the tables that lead to it."""
    whole = (go / "report.pdf").read_bytes()
    kept = data.draw(st.sampled_from([0, whole.rindex(b"/Contents <") - 2000, len(whole) - 1500]))
    with scratch() as root:
        (root / "r.pdf").write_bytes(whole[:kept] + data.draw(changed_bytes(whole[kept:])))
        assert not passes(root / "r.pdf")


@pytest.fixture(scope="module")
def returned(go, tmp_path_factory):
    """The report as the customer signs it, and then as an archive stamps it."""
    root = tmp_path_factory.mktemp("returned")
    signed = countersign(go / "report.pdf", root / "signed.pdf", issue("Second Person"))
    stamped = archive(signed, root / "stamped.pdf")
    assert passes(signed) and passes(stamped)
    return signed.read_bytes(), stamped.read_bytes()


@examples(8)
@given(data=st.data())
def test_a_changed_countersignature(go, returned, data):
    """Only what is inside the last signature, and so not signed itself, may change unnoticed."""
    whole, start = data.draw(st.sampled_from(returned)), (go / "report.pdf").stat().st_size
    signature = whole.rindex(b"/Contents <")
    end = whole.index(b">", signature)
    first, last = data.draw(
        st.sampled_from([(start, signature), (signature, signature + 1800), (end, len(whole))])
    )
    changed = whole[:first] + data.draw(changed_bytes(whole[first:last])) + whole[last:]
    with scratch() as root:
        (root / "r.pdf").write_bytes(changed)
        if passes(root / "r.pdf"):
            assert (changed[:signature], changed[end:]) == (whole[:signature], whole[end:])


def unpacked(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


@examples(8)
@given(data=st.data())
def test_a_changed_zip_passes_only_with_the_same_files_in_it(go, data):
    with scratch() as root:
        path = zip_of(go, root / "pack.zip")
        whole, files = path.read_bytes(), unpacked(path)
        kept = data.draw(st.sampled_from([0, whole.index(b"PK\x01\x02", len(whole) - 20_000)]))
        path.write_bytes(whole[:kept] + data.draw(changed_bytes(whole[kept:])))
        assert not passes(path) or unpacked(path) == files


@examples(6)
@given(data=st.data())
def test_a_changed_certificate_to_trust(go, data):
    with scratch() as root:
        (root / "c.pem").write_bytes(data.draw(changed_bytes((go / "signer.pem").read_bytes())))
        said = verdict(go / "report.pdf", "--trust", root / "c.pem")
        assert said is None or (said["intact"], said["signed"]) == (True, True)


@examples(10)
@given(name=st.sampled_from(["data/facts.json"] * 3 + DATA_FILES), data=st.data())
def test_changed_data_that_another_key_has_signed(go, name, data):
    """Every hash and signature fits, so the changed values reach the rules and the window."""
    content = (go / name).read_bytes()
    if name.endswith(".jsonl"):
        lines = content.splitlines()
        place = data.draw(st.integers(0, len(lines) - 1))
        lines[place] = data.draw(changed_json(lines[place]))
        content = b"\n".join(lines) + b"\n"
    else:
        content = data.draw(changed_json(content))
    with scratch() as root:
        pack = copy_of(go, root / "pack")
        (pack / name).write_bytes(content)
        seal_with_another_key(pack)
        said = verdict(pack, "--trust", go / "signer.pem")
        assert (said["intact"], said["signed"], said["trusted"]) == (True, True, False)
        event(f"reproduced: {said['reproduced']}")
        with Review(pack, verify(pack)) as review:
            if review.assessment:
                report_of(review.assessment)


@pytest.mark.parametrize("name", DATA_FILES)
def test_a_repeated_key_that_two_readers_would_read_differently(go, name, tmp_path):
    pack = copy_of(go, tmp_path / "pack")
    content = (go / name).read_bytes()
    key = content.split(b'"')[1]
    (pack / name).write_bytes(content.replace(b"{", b'{"%b": 0, ' % key, 1))
    seal_with_another_key(pack)
    said = verdict(pack)
    assert (said["intact"], said["reproduced"]) == (True, False)
    assert name in said["problems"][0]
