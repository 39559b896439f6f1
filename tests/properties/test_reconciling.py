"""Any two files give a result that works to the end, or a refusal that changes nothing."""

import pytest
from hypothesis import event, given
from hypothesis import strategies as st
from support.disk import copy_of, fingerprint
from support.effort import examples
from support.exports import as_rows
from support.mutation import changed_bytes, changed_rows
from support.outcome import assert_usable, csv_of, scratch, strict_json
from support.reconciling import RULES, planned_books

from workbench.actions.reconciling import reconcile as action
from workbench.actions.reconciling.options import RuleOptions, rules_from
from workbench.actions.reconciling.result_json import reconcile_json
from workbench.actions.reconciling.workbook import save_differences
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import FileForm, Found

OPTIONS = [
    {},
    {"tolerance": ["Amount=0.5%", "Date=2", "Supplier=1"]},
    {"document": "Doc", "reversals": True},
    {"lines": True, "opposite_sign": ["Amount"], "padded": ["Invoice"]},
    {"since": "Day=2026-10-03", "read_as": ["Supplier=amount", "Amount=date"]},
    None,
]
"""None takes the rules that the files suggest."""


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    with Session.create(tmp_path_factory.mktemp("books") / "project") as session:
        return planned_books(session).import_log()


def reconciled(books, root, ledger, work, options):
    """Gives the result, or None for a refusal."""
    files = root / "ledger.csv", root / "work.csv"
    for path, content in zip(files, (ledger, work), strict=True):
        path.write_bytes(content)
    with Session.open(copy_of(books.session.folder.path, root / "project")) as session:
        before = fingerprint(root / "project")
        try:
            rules = rules_from(RuleOptions(**RULES | (options or {})), FileForm())
            if options is None and (found := action.describe_files(session, *files).proposed).keys:
                rules = found
            previewed = action.preview(session, rules, *files)
        except Refusal as refusal:
            event("refused")
            assert any(path.name in str(refusal) for path in files), refusal
            assert fingerprint(root / "project") == before
            return None
        action.record(session, previewed, confirmed=True)
        strict_json(reconcile_json(previewed.result, recorded=True))
        save_differences(session, root / "differences.xlsx")
        assert_usable(session)
    return previewed.result


@examples(10)
@given(side=st.integers(0, 1), options=st.sampled_from(OPTIONS), data=st.data())
def test_either_file(books, side, options, data):
    tables = as_rows(books.ledger), as_rows(books.work)
    contents = list(map(csv_of, tables))
    in_its_form = changed_rows(tables[side]).map(csv_of)
    contents[side] = data.draw(st.one_of(in_its_form, in_its_form, changed_bytes(contents[side])))
    with scratch() as root:
        reconciled(books, root, *contents, options)


def test_an_amount_that_no_spreadsheet_can_hold(books, tmp_path):
    work = as_rows([books.work[0] | {"Amount": "9" * 400 + ".00"}, *books.work[1:]])
    assert reconciled(books, tmp_path, csv_of(as_rows(books.ledger)), csv_of(work), {}).differences


@examples(4)
@given(data=st.data())
def test_an_item_is_right_only_if_its_amount_is_in_the_export(books, data):
    """Whatever else is changed, and however the other cells make the column read."""
    rows = as_rows([books.ledger[0] | {"Booked": "9037.11"}, *books.ledger[1:]])
    rest = data.draw(changed_rows([rows[0], *rows[2:]]))
    ledger, work = csv_of([*rows[:2], *rest[1:]]), csv_of(as_rows(books.work))
    with scratch() as root:
        result = reconciled(books, root, ledger, work, {})
    runs = books.session.evidence.runs
    right = [runs[place].reference for place in result.found.get(Found.RIGHT, ())] if result else []
    assert books.work[0]["Invoice"] not in right
