"""Files that are kept whole: expected records, the system of record, and attachments."""

import pytest

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.batch import FileRole
from workbench.pack.payload import raw_payload

LEDGER = b"Document;Reference;Amount\n51;INV-1;12,50\n"


@pytest.fixture
def project(tmp_path):
    with Session.create(tmp_path / "project") as session:
        yield session


def written(tmp_path, name, content=LEDGER):
    (tmp_path / name).write_bytes(content)
    return [tmp_path / name]


@pytest.mark.parametrize("kind", ["expected", "records", "attachment"])
def test_a_kept_file_is_stored_once_listed_by_role_and_in_a_raw_pack(project, tmp_path, kind):
    paths = written(tmp_path, "ledger.csv")
    import_paths(project, paths, kind=kind)
    assert not import_paths(project, paths, kind=kind).adds_evidence

    (kept,) = project.folder.evidence().kept_as(FileRole(kind))
    assert (kept.id, kept.name) == ("F-0001", "ledger.csv")
    assert project.folder.store.read(kept.sha256) == LEDGER
    payload = raw_payload(project.assessment, project.folder.files(), [])
    assert [file.sha256 for file in payload.files] == [kept.sha256]


def test_a_run_log_can_also_be_kept_as_the_expected_records(project, tmp_path):
    paths = written(tmp_path, "log.csv", b"case_id,outcome,Amount\na,success,5\n")
    import_paths(project, paths)
    import_paths(project, paths, kind="expected")
    assert [file.role for file in project.folder.files()] == [FileRole.TABLE, FileRole.EXPECTED]


@pytest.mark.parametrize(
    ("name", "content", "kind", "cause"),
    [
        ("scan.pdf", b"%PDF-1.7\n", "records", "holds no table"),
        ("ledger.xlsx", b"not a workbook", "records", "damaged"),
        ("empty.png", b"", "attachment", "empty"),
        ("server.pem", b"secret", "attachment", "never imported"),
    ],
)
def test_what_cannot_serve_is_refused_by_name(project, tmp_path, name, content, kind, cause):
    with pytest.raises(Refusal, match=f"{name}.*{cause}"):
        import_paths(project, written(tmp_path, name, content), kind=kind)
    assert not project.evidence.kept
