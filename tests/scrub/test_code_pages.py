"""A secret that a Windows program prints is redacted from a run, and found in a raw export."""

import io
import json

import pytest

from workbench.base.errors import Refusal
from workbench.runner.redaction import Secrets
from workbench.scrub.keyring_values import KeyringValues

GERMAN, POLISH = "Pässwörd-synthetic-1", "Hasło-żółte-synthetic"
PAGES = {
    GERMAN: ("cp1252", "cp850", "cp437"),
    POLISH: ("cp1250", "cp852"),
    "секретный": ("cp1251", "cp866", "cp855"),
    "κωδικός": ("cp1253", "cp737"),
    "şifreğı-1": ("cp1254", "cp857"),
    "סיסמהסודית": ("cp1255", "cp862"),
    "كلمةالسر": ("cp1256", "cp720"),
    "slaptažodį": ("cp1257", "cp775"),
    "รหัสผ่าน": ("cp874",),
    "パスワード表示": ("cp932",),
    "我的秘密口令": ("cp936", "cp950"),
    "비밀번호입니다": ("cp949",),
}
PRINTED = [
    *((secret, secret.encode(page)) for secret, pages in PAGES.items() for page in pages),
    ("mật-khẩu", b"m\xe2\xf2t-kh\xe2\xd2u"),
    (POLISH, POLISH.encode("cp1252", "replace")),
    (POLISH, POLISH.encode("cp1252", "backslashreplace")),
    (POLISH, "Haslo-zólte-synthetic".encode("cp1252")),
    (GERMAN, "P\ufffdssw\ufffdrd-synthetic-1".encode()),
    (GERMAN, "PÃ¤sswÃ¶rd-synthetic-1".encode()),
    (GERMAN, GERMAN.encode("cp1252").decode("cp850").encode()),
    ("секретный", "секретный".encode().decode("cp1251").encode()),
]


@pytest.mark.parametrize(("secret", "printed"), PRINTED)
def test_a_secret_is_found_in_any_code_page(secret, printed):
    line = b"login failed for " + printed + b"."
    assert Secrets({"erp": secret}).clean(line) == b"login failed for [secret erp]."
    with pytest.raises(Refusal, match="the secret erp"):
        KeyringValues({"erp": secret}).refuse_if_in("output.txt", io.BytesIO(line))


def test_a_raw_export_finds_a_misread_secret_that_is_kept_in_json():
    kept = json.dumps(GERMAN.encode("cp1252").decode(errors="replace"))
    with pytest.raises(Refusal, match="the secret erp"):
        KeyringValues({"erp": GERMAN}).refuse_if_in_text("trial.json", kept)


@pytest.mark.parametrize(
    ("secret", "other"),
    [("секретный", "?" * 12), ("секретный", "\ufffd" * 12), ("Pässword", "Password")],
)
def test_text_that_keeps_too_little_of_a_secret_is_left_alone(secret, other):
    assert Secrets({"erp": secret}).clean_text(other) == other
    KeyringValues({"erp": secret}).refuse_if_in_text("output.txt", other)
