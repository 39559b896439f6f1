"""The customer signs the field provided, an archive adds its timestamp, and nothing else passes."""

import pytest
from pyhanko.pdf_utils import generic
from pyhanko.sign import fields
from support.countersigning import archive, countersign, countersign_with_poppler, writer_of
from support.disk import copy_of
from support.outside import tool
from support.packs import flipped, issue
from support.window import User

from workbench.actions.exporting.export import export_result, record_export
from workbench.actions.session import Session
from workbench.base.files import sha256_bytes
from workbench.vault.certificates import fingerprint

CUSTOMER = issue("Second Person")


@pytest.fixture
def report(go):
    return go.pack / "report.pdf"


@pytest.fixture
def returned(report, tmp_path):
    return countersign(report, tmp_path / "returned.pdf", CUSTOMER)


@pytest.fixture
def project(go, report, tmp_path):
    """A copy of the project, with the export in its journal."""
    path = copy_of(go.project, tmp_path / "project")
    with Session.open(path) as session:
        sha256 = sha256_bytes(report.read_bytes())
        record_export(session, export_result(go.prepared, go.pack, sha256))
    return path


def acceptances(project):
    with Session.open(project, write=False) as session:
        assert not session.assessment.is_draft
        return session.project.acceptances


def test_a_signed_report_has_one_visible_field_and_a_draft_none(report, empty):
    def empty_fields(path):
        return list(fields.enumerate_sig_fields(writer_of(path), filled_status=False))

    ((name, _, field),) = empty_fields(report)
    left, bottom, right, top = field.get_object()["/Rect"]
    assert name == "Customer" and right - left > 200 and top - bottom > 50
    assert empty_fields(empty.pack / "report.pdf") == []


def test_verify_shows_the_countersignature(report, returned, workbench):
    ran = workbench("verify", returned, "--json")
    assert (ran.code, ran.json["intact"], ran.json["signed"]) == (0, True, True)
    assert ran.json["countersignature"]["name"] == "Second Person"
    assert ran.json["countersignature"]["fingerprint"] == fingerprint(CUSTOMER.certificate)
    assert ran.json["report_sha256"] == sha256_bytes(report.read_bytes())
    assert "Countersigned by:   Second Person" in workbench("verify", returned).out
    assert workbench("verify", report, "--json").json["countersignature"] is None


def test_countersigned_by_poppler_it_passes_every_verifier(report, workbench, tmp_path):
    out = tmp_path / "returned.pdf"
    countersign_with_poppler(report, out, "Second Person", "-sign", "Customer")
    ran = workbench("verify", out, "--json")
    assert (ran.code, ran.json["problems"]) == (0, [])
    assert ran.json["countersignature"]["name"] == "Second Person"
    assert tool("pdfsig", out).stdout.count("Signature is Valid") == 2
    assert tool("verapdf", "--flavour", "3b", "--format", "text", out).stdout.startswith("PASS")


def test_a_tool_may_lock_the_document_and_draw_in_the_blank_appearance(report, workbench, tmp_path):
    writer = writer_of(report)
    ((_, _, reference),) = fields.enumerate_sig_fields(writer, with_name="Customer")
    field = reference.get_object()
    field["/Lock"] = writer.add_object(
        fields.FieldMDPSpec(fields.FieldMDPAction.ALL).as_sig_field_lock()
    )
    field["/AP"]["/N"]["/Name"] = generic.NameObject("/Signed")
    writer.mark_update(field["/AP"].raw_get("/N"))
    out = countersign(report, tmp_path / "returned.pdf", CUSTOMER, writer=writer)
    assert workbench("verify", out, "--json").json["problems"] == []


@pytest.mark.parametrize("with_validation_data", [False, True])
def test_an_archive_timestamp_is_no_tampering(
    with_validation_data, report, returned, empty, workbench, tmp_path
):
    for source in (report, returned, empty.pack / "report.pdf"):
        out = archive(source, tmp_path / "kept.pdf", with_validation_data=with_validation_data)
        ran = workbench("verify", out, "--json")
        assert (ran.code, ran.json["problems"]) == (0, [])
        assert ran.json["archived_at"]
        assert bool(ran.json["countersignature"]) == (source == returned)


def test_a_report_countersigned_inside_its_pack(pack, workbench):
    countersign(pack / "report.pdf", pack / "report.pdf", CUSTOMER)
    ran = workbench("verify", pack, "--json")
    assert (ran.code, ran.json["intact"], ran.json["reproduced"]) == (0, True, True)
    assert ran.json["countersignature"]["name"] == "Second Person"
    assert any("sha256sum" in caution for caution in ran.json["cautions"])


def first_page(writer):
    reference, _ = writer.find_page_for_modification(0)
    writer.mark_update(reference)
    return reference.get_object()


def paint_over(writer):
    writer.add_stream_to_page(0, writer.add_object(generic.StreamObject(stream_data=b"1 g f")))


def crop(writer):
    first_page(writer)["/CropBox"] = generic.ArrayObject(map(generic.NumberObject, (0, 0, 9, 9)))


def add_a_note(writer):
    note = {"/Type": "/Annot", "/Subtype": "/FreeText"}
    annotation = generic.DictionaryObject({key: generic.NameObject(v) for key, v in note.items()})
    writer.register_annotation(
        writer.find_page_for_modification(0)[0], writer.add_object(annotation)
    )


def stretch_the_field(writer):
    ((_, _, field),) = fields.enumerate_sig_fields(writer, with_name="Customer")
    field.get_object()["/Rect"] = generic.ArrayObject(map(generic.NumberObject, (0, 0, 595, 842)))
    writer.mark_update(field)


def add_a_visible_field(writer):
    fields.append_signature_field(writer, fields.SigFieldSpec("Cover", box=(0, 0, 595, 842)))


@pytest.mark.parametrize(
    "change", [paint_over, crop, add_a_note, stretch_the_field, add_a_visible_field]
)
def test_any_change_to_a_page_is_tampering(change, report, returned, failure, tmp_path):
    def changed(source):
        writer = writer_of(source)
        change(writer)
        return writer

    with (tmp_path / "after.pdf").open("wb") as target:
        changed(returned).write(target)
    countersign(report, tmp_path / "with.pdf", CUSTOMER, writer=changed(report))
    archive(returned, tmp_path / "stamped.pdf", writer=changed(returned))
    for name in ("after.pdf", "with.pdf", "stamped.pdf"):
        found = failure(tmp_path / name)
        assert (found["intact"], found["countersignature"]) == (False, None)


def test_a_signature_in_another_field_is_not_allowed(report, failure, tmp_path):
    out = countersign(report, tmp_path / "returned.pdf", CUSTOMER, field="Elsewhere")
    assert "outside the field provided" in failure(out)["problems"]


def test_bytes_changed_or_added_after_the_countersignature(report, returned, failure):
    content = returned.read_bytes()
    in_its_revision = content.index(b"/M (D", len(report.read_bytes())) + 21
    for damaged in (flipped(content, in_its_revision), content + b"more\n%%EOF\n"):
        returned.write_bytes(damaged)
        assert failure(returned)["intact"] is False


def test_an_expired_certificate_cannot_countersign(report, failure, tmp_path):
    out = countersign(report, tmp_path / "returned.pdf", issue("Second Person", days=(-9, -1)))
    assert "countersigned on" in failure(out)["problems"]


def test_accepting_records_it_once(project, report, returned, workbench):
    for _ in range(2):
        assert workbench("accept", project, returned).code == 0
    (accepted,) = acceptances(project)
    assert accepted.name == "Second Person"
    assert accepted.fingerprint == fingerprint(CUSTOMER.certificate)
    assert accepted.report_sha256 == sha256_bytes(report.read_bytes())


def test_what_is_no_acceptance(go, project, report, returned, workbench, tmp_path):
    another = go.write(tmp_path / "another", go.signed_by(issue("First Person"))) / "report.pdf"
    returned.write_bytes(returned.read_bytes() + b"more")
    causes = {
        report: "Nobody has signed",
        returned: "does not verify",
        countersign(report, tmp_path / "own.pdf", go.identity): "not by the customer",
        countersign(another, tmp_path / "other.pdf", CUSTOMER): "exported from this project",
    }
    for path, cause in causes.items():
        ran = workbench("accept", project, path)
        assert ran.code == 2 and cause in " ".join(ran.err.split())
    assert acceptances(project) == ()


def test_opening_the_returned_report_in_the_window_records_it(project, returned, qtbot):
    with User(qtbot) as user:
        user.drop(returned)
        assert "Open the project that it came from" in user.text()
        user.click("Close")
        user.open(project)
        user.step("Decision")
        user.tab("Customer's acceptance")
        user.click("Open a countersigned report")
        user.pick_path(returned)
        assert "Recorded: Second Person accepted this report" in user.text()
        user.click("Close")
        user.drop(returned)
        user.click("Close")
        (row,) = user.rows("Acceptances")
        assert "Second Person" in str(row) and "Countersigned" in str(row)
