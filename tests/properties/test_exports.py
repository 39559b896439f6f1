"""Any tool's export, and any customer's folder, gives a project that works or a refusal."""

import json

from hypothesis import given
from hypothesis import strategies as st
from support.customer_folder import invoice, log_rows
from support.effort import examples
from support.exports import APPLICATION, BUSINESS, TOOLS, as_odata, as_rows, execution, item
from support.mutation import changed_bytes, changed_json, changed_rows
from support.outcome import as_proposed, assert_imported_or_refused, csv_of

QUEUE = [
    item(1),
    item(2, "Failed", BUSINESS),
    item(3, "Retried", APPLICATION),
    item(4, reference="INV-3", retry=1, of=3),
    item(5, "In Progress"),
]
DOCUMENTS = [
    {"@odata.count": len(QUEUE), "value": list(map(as_odata, QUEUE))},
    {"data": [execution(1, "error"), execution(2, of=1)], "nextCursor": None},
    *({key: [make(f"x{n}", s) for n, s in enumerate(states)]} for make, key, states, _ in TOOLS),
]
FOLDER = {
    "robot log.csv": log_rows(10),
    "November.csv": [["Invoice", "Amount"], *([invoice(n), 100 + n] for n in range(10))],
    "download.csv": [
        ["Document No", "Your Ref", "Amount", "Created By"],
        *([5100 + n, invoice(n), 100 + n, "ROBOT01"] for n in range(9)),
    ],
}


@examples(8)
@given(st.sampled_from(DOCUMENTS), st.data())
def test_an_export_in_json(document, data):
    assert_imported_or_refused({"e.json": data.draw(changed_json(json.dumps(document).encode()))})


@examples(6)
@given(changed_rows(as_rows(QUEUE)), st.booleans())
def test_the_cells_of_a_queue_export(rows, has_an_earlier_one):
    earlier = {"a.csv": csv_of(as_rows(QUEUE[:3]))} if has_an_earlier_one else {}
    assert_imported_or_refused(earlier | {"e.csv": csv_of(rows)})


@examples(6)
@given(st.sampled_from(list(FOLDER)), st.data())
def test_a_folder_whose_files_are_guessed(name, data):
    files = {each: csv_of(rows) for each, rows in FOLDER.items()}
    in_its_form = changed_rows(FOLDER[name]).map(csv_of)
    files[name] = data.draw(st.one_of(in_its_form, in_its_form, changed_bytes(files[name])))
    assert_imported_or_refused(files, by=as_proposed)
