"""What a row of a queue's log gives its run: a reference, a latency and a business exception."""

import pytest
from support.status import take
from support.tables import rows_of, write_csv

from workbench.model.evidence.reasons import general_reason

LOG = """
case_id,reference,outcome,halt_reason,started_at,ended_at,latency_s
q,007,Completed,,2026-03-04 12:00:01,2026-03-04 12:00:21,
q,008,Business Exception,Invoice 008 has no order,2026-03-04 12:01:01,2026-03-04 12:01:09,5
q,009,halt,The screen changed,2026-03-04 12:02:01,2026-03-04 12:01:59,
q,,System Exception,,2026-03-04,2026-03-05,
q,011,Timed out,,2026-03-04 12:04:01,,
"""


def test_a_row_gives_its_reference_latency_and_business_exception(session, tmp_path):
    take(session, write_csv(tmp_path / "log.csv", rows_of(LOG)))
    runs = session.evidence.runs
    assert [(r.reference, r.reported, r.latency_s, r.declined, r.declined_for) for r in runs] == [
        ("007", "success", 20, False, ""),
        ("008", "halt", 5, True, "Invoice # has no order"),
        ("009", "halt", None, False, ""),
        ("", "failure", None, False, ""),
        ("011", "failure", None, False, ""),
    ]
    assert "Row 4 ends before it starts, and has no latency." in session.evidence.tables[0].notes


@pytest.mark.parametrize(
    ("texts", "general"),
    [
        (["Invoice INV-4711 has no order.", "invoice  12 has NO order"], "Invoice # has no order"),
        (["€1.234,50 is over 5 000 EUR", "USD -12.00 is over $7"], "# is over #"),
        (["Due on 2026-03-04", "Due on 4/3/26"], "Due on #"),
        (["Rule 7 refused #12", "Rule 7 refused 13"], "Rule 7 refused #"),
        (["請求書4711に注文がありません"], "請求書#に注文がありません"),
        (["BR-07"], "Br-07"),
    ],
)
def test_reasons_that_differ_only_by_a_number_are_one(texts, general):
    assert {general_reason(text) for text in (*texts, general)} == {general}
