"""Any definition gives a project that works to the end, or a refusal that changes nothing."""

import json

from hypothesis import given
from hypothesis import strategies as st
from support import definitions as made
from support.effort import examples
from support.mutation import changed_bytes, changed_json, changed_xml
from support.outcome import assert_imported_or_refused, zipped

PACKAGES = {"robot.nupkg": made.NUPKG, "export.zip": made.LEGACY_EXPORT, "flows.zip": made.SOLUTION}
FILES = {"n8n.json": json.dumps(made.N8N), "flow.json": json.dumps(made.FLOW), "p.bpmn": made.BPMN}


def changed(name, text):
    in_its_form = (changed_json if name.endswith(".json") else changed_xml)(text.encode())
    return st.one_of(in_its_form, in_its_form, changed_bytes(text.encode()))


@examples(6)
@given(st.sampled_from(list(FILES)), st.data())
def test_a_file(name, data):
    assert_imported_or_refused({name: data.draw(changed(name, FILES[name]))})


@examples(6)
@given(st.sampled_from(list(PACKAGES)), st.booleans(), st.data())
def test_a_part_of_a_package(name, is_unpacked, data):
    parts = {part: text.encode() for part, text in PACKAGES[name].items()}
    part = data.draw(st.sampled_from(list(parts)))
    parts[part] = data.draw(changed(part, PACKAGES[name][part]))
    assert_imported_or_refused(parts if is_unpacked else {name: zipped(parts)})


@examples(4)
@given(st.sampled_from(list(PACKAGES)), st.sampled_from(["", "bundle"]), st.data())
def test_the_bytes_of_a_package(name, kind, data):
    assert_imported_or_refused({name: data.draw(changed_bytes(zipped(PACKAGES[name])))}, kind=kind)
