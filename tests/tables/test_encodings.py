import pytest
from support.tables import read

from workbench.base.errors import Refusal
from workbench.readers.text import decode

WESTERN = [
    "Jürgen Straße",
    "Françoise Lefèvre",
    "é",
    "5 €",
    "ÄÖ",
    "it’s §1 – ½",
    "\x1b[31mé\x1b[0m",
]
OTHERS = ["Łukasz Żółć", "Şükrü Çağlayan", "Счёт Иванова", "山田太郎"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def tables(name):
    """A short one, one that is ASCII until its very end, and one with the name in each row."""
    header, plain = "case_id,outcome,note\r\n", "A,success,fine\r\n"
    row = f"B,halt,{name}"
    return [header + row, header + plain * 20_000 + row, header + (row + "\r\n" + plain) * 50]


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_without_a_note(encoding):
    for name in WESTERN + OTHERS:
        for text in tables(name):
            assert decode(text.encode(encoding)) == (text, []), name


@pytest.mark.parametrize("name", WESTERN)
def test_anything_else_is_windows_1252_with_a_note(name):
    for text in tables(name):
        found, (note,) = decode(text.encode("cp1252"))
        assert found == text
        assert "Windows-1252" in note


@pytest.mark.parametrize(
    ("name", "encoding"), list(zip(OTHERS, ["cp1250", "cp1254", "cp1251", "cp932"], strict=True))
)
def test_a_given_encoding_overrules_all_but_a_byte_order_mark(name, encoding):
    text = tables(name)[0]
    for saved_as in (encoding, "utf-8-sig", "utf-16"):
        assert decode(text.encode(saved_as), encoding) == (text, [])


@pytest.mark.parametrize(
    ("encoding", "given"), [("utf-8", ""), ("utf-16", ""), ("cp1252", "cp1252")]
)
def test_cells_padded_with_nul(tmp_path, encoding, given):
    text = "case_id,outcome\r\n" + "Zoë\0\0\0\0\0,halt\0\0\0\0\r\n"
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "t.csv", encoding=given).columns["case_id"] == ["Zoë"]


@pytest.mark.parametrize(
    ("content", "given", "cause"),
    [
        (b"case_id\n\x81\xe9 A\n", "", "neither UTF-8, UTF-16 nor Windows-1252. Give --encoding"),
        (b"\xef\xbb\xbfcase_id\nZo\xeb A\n", "", "marked as Unicode, but is not valid"),
        (b"case_id\nZo\xeb A\n", "utf-8", "not valid utf-8 text"),
        (b"\xff\xfec\x00a", "", "not valid utf-16 text"),
    ],
)
def test_bytes_that_are_no_text_are_refused(content, given, cause):
    with pytest.raises(Refusal, match=cause):
        decode(content, given)
