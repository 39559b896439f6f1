import pytest

from workbench.base.errors import Refusal
from workbench.base.jsonio import canonical, parse_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(encoding):
    assert parse_json('{"name":\r\n"Łódź"}'.encode(encoding)) == {"name": "Łódź"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "it is empty"),
        (b'{"a": [1,', "cut short"),
        (b'{"a": 1,}', "not valid JSON .*line 1"),
        (b'"\\ud800"', "not valid JSON"),
        ('{"name": "Zoë"}'.encode("cp1252"), "not valid utf-8 text"),
        (b"\xff\xfe{\x00a", "not valid utf-16 text"),
        (b"[" * 5000, "nested more than 200 levels"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        parse_json(content)


def test_the_canonical_form_keeps_floats_and_letters():
    data = parse_json('{"b": 5.0, "a": ["é", 5, 0.1, 1e-7]}'.encode())
    assert canonical(data).decode() == '{"a":["é",5,0.1,1e-07],"b":5.0}'
