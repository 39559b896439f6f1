import io
import json
import zipfile

import pytest
from support import engine
from support.scrubbing import draft
from support.secret_service import choose_backend, running_secret_service

from workbench.actions.exporting.working_files import write_output
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.review.scrub_review import survey
from workbench.base.errors import Refusal
from workbench.base.files import CHUNK
from workbench.base.progress import Progress
from workbench.cli.main import run
from workbench.scrub.keyring_values import KeyringValues
from workbench.vault import secrets

VALUE = 'Vé"lo\\ciraptor 88'


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status, printed = run(list(arguments)), capsys.readouterr()
        assert "ciraptor" not in printed.out + printed.err
        return status, printed.out + printed.err

    return call


def test_secrets_live_in_a_real_keyring_and_nowhere_else(
    command, monkeypatch, private_home, clinic
):
    with running_secret_service() as service:
        service.use(monkeypatch)
        assert command("secret", "set", "erp", typed=VALUE + "\n")[0] == 0
        assert command("secret", "set", "spare", typed="another one")[0] == 0
        assert command("secret", "list") == (0, "erp\nspare\n")
        assert command("secret", "test", "erp")[0] == command("secret", "delete", "spare")[0] == 0
        assert service.secrets() == {"secret:erp": VALUE}
        assert not any(b"ciraptor" in path.read_bytes() for path in private_home.iterdir())

        service.lock()
        status, said = command("secret", "test", "erp")
        assert status == 2 and "locked" in said
        with pytest.raises(Refusal, match="locked"):
            draft(clinic)
        assert "locked" in survey(clinic, Progress()).warnings[0]
        assert command("secret", "delete", "erp", "--name-only")[0] == 0
        assert draft(clinic).files


@pytest.mark.parametrize(("backend", "said"), [("fail", "no keyring"), ("null", "switched off")])
def test_without_a_keyring_nothing_is_stored(command, monkeypatch, backend, said):
    choose_backend(monkeypatch, f"keyring.backends.{backend}.Keyring")
    status, printed = command("secret", "set", "erp", typed=VALUE)
    assert status == 2 and said in printed and secrets.names() == []


@pytest.mark.parametrize(
    "arguments", [["erp", VALUE], ["erp", f"--value={VALUE}"], [f"erp={VALUE}"], ["erp"]]
)
def test_a_value_on_the_command_line_or_an_empty_one_is_refused(command, memory_keyring, arguments):
    assert command("secret", "set", *arguments)[0] == 2 and memory_keyring.kept == {}


def test_a_keyring_value_is_scrubbed_and_the_export_says_so(clinic, memory_keyring, tmp_path):
    secrets.set_secret("erp", VALUE)
    clinic.edit("Slip", {("cases", f"with {VALUE}", "description"): f"Sign in with {VALUE}"})
    packed, found = draft(clinic), survey(clinic, Progress())
    assert "ciraptor" not in f"{packed.text}{packed.contents.warnings}{found.groups}{found.hits}"
    assert packed.contents.key and "ciraptor" not in str(packed.contents.key)
    assert "keyring value" in packed.contents.warnings[-1]
    with pytest.raises(Refusal, match="the secret erp") as refusal:
        draft(clinic, raw=True)
    assert "ciraptor" not in str(refusal.value)
    with pytest.raises(Refusal, match="the secret erp"):
        write_output(clinic, "docx", tmp_path / "raw.docx", raw=True)


def test_a_raw_pack_is_refused_for_a_value_in_a_stored_file(session, memory_keyring, tmp_path):
    engine.write_run(tmp_path / "run", engine.report(execution_entry_url=f"x?p={VALUE}"))
    import_paths(session, [tmp_path / "run"])
    secrets.set_secret("other", "not in the evidence")
    assert draft(session, raw=True).files
    secrets.set_secret("erp", VALUE)
    with pytest.raises(Refusal, match=r"R-0001/report\.json holds the value of the secret erp"):
        draft(session, raw=True)


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as target:
        target.writestr("Main.xaml", content * 50)
    return archive.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(VALUE).encode(),
        VALUE.encode("utf-16"),
        b"V%C3%A9%22lo%5Cciraptor+88",
        b" " * (CHUNK - 5) + VALUE.encode(),
        zipped(VALUE),
        b'{"pin": "4821"}',
        b"Server=erp;Pwd=4821;",
        b"https://robot:4821@erp.example",
        b"Password: 4821",
    ],
    ids=["json", "utf-16", "url", "across two reads", "zip", *(f"short {n}" for n in range(4))],
)
def test_a_raw_file_is_searched_in_each_usual_spelling(content):
    values = KeyringValues({"erp": VALUE, "pin": "4821"})
    values.refuse_if_in("a file", io.BytesIO(b'{"total_ms": 14821.5}'))
    with pytest.raises(Refusal, match="a file holds the value"):
        values.refuse_if_in("a file", io.BytesIO(content))
