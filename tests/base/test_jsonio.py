import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.effort import examples
from support.mutation import json_values

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.json_size import refuse_oversized_json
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
        (b"[" * 201 + b"]" * 201, "nested more than 200 levels"),
        (b"1, 2", "not valid JSON"),
        (b'{"success": false, "s\\u0075ccess": true}', "the key ‘success’ twice .*line 1"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        parse_json(content)
    with pytest.raises(Refusal, match=cause):
        parse_json(content + b" " * 2**21)


def depth_and_width(value):
    if not isinstance(value, dict | list):
        return 0, 0
    inner = [depth_and_width(v) for v in (value.values() if isinstance(value, dict) else value)]
    depths, widths = zip((0, len(value)), *inner, strict=True)
    return 1 + max(depths), max(widths)


@examples(100)
@given(json_values, st.integers(1, 9), st.integers(1, 3))
def test_measuring_agrees_with_parsing_wherever_the_text_is_cut(value, size, limit):
    text, is_over = json.dumps(value).encode(), False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_DEPTH", limit)
        patch.setattr(limits, "MAX_ROWS", limit)
        try:
            refuse_oversized_json(text[at : at + size] for at in range(0, len(text), size))
        except limits.OverLimit:
            is_over = True
    assert is_over == (max(depth_and_width(value)) > limit)


def test_the_canonical_form_keeps_floats_and_letters():
    data = parse_json('{"b": 5.0, "a": ["é", 5, 0.1, 1e-7]}'.encode())
    assert canonical(data).decode() == '{"a":["é",5,0.1,1e-07],"b":5.0}'
