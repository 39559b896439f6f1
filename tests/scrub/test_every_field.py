"""The models themselves: a field that a later change adds is covered here without a new test."""

import enum
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, Literal, get_args, get_origin

import pytest
from pydantic import BaseModel
from pydantic.dataclasses import is_pydantic_dataclass
from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import Scene

from workbench.base.errors import Refusal
from workbench.base.records import Origin, Record, light_record
from workbench.methods.registry import method_tables
from workbench.model.evidence.table import FieldType, StoredTable
from workbench.model.facts import Facts
from workbench.model.project.scrubbing import Scrub
from workbench.scrub.facts import rebuild, scrub_assessment
from workbench.scrub.hits import Concern
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.tables import scrub_columns
from workbench.scrub.text import TextRules
from workbench.scrub.walk import Walk, fields_of, unwrap
from workbench.scrub.watchlist import Watchlist

MARK = "Zqxmarker"
PLAIN = {bool: True, int: 1, float: 1.0, Decimal: Decimal(1), date: date(2026, 1, 5)}
PLAIN[datetime] = datetime(2026, 1, 5, tzinfo=UTC)


def rules(*watched, concern=Concern.SEEN):
    watchlist = Watchlist((value, concern) for value in watched)
    return TextRules(Scrub(), ScanTargets(watchlist), "salt")


def filled(annotated, texts, place="facts"):
    """A value of this type with a marker in each text. `texts` hears of each, with its origin."""
    kind, origin = unwrap(annotated)
    if kind in (str, Any):
        texts[place] = origin
        return f"{MARK} {len(texts)}"
    if get_origin(kind) in (tuple, list):
        return get_origin(kind)([filled(get_args(kind)[0], texts, place + "[]")])
    if get_origin(kind) is dict:
        key, item = get_args(kind)
        return {filled(key, texts, place + "{key}"): filled(item, texts, place + "{}")}
    if get_origin(kind) is Literal:
        return get_args(kind)[0]
    if issubclass(kind, BaseModel):
        fields = fields_of(kind).items()
        return kind.model_construct(**{n: filled(k, texts, f"{place}.{n}") for n, k in fields})
    if is_pydantic_dataclass(kind):
        return kind(**{n: filled(k, texts, f"{place}.{n}") for n, k in fields_of(kind).items()})
    return next(iter(kind)) if issubclass(kind, enum.Enum) else PLAIN[kind]


def test_every_text_field_of_every_model_names_its_origin():
    texts = {}
    filled(Facts, texts)
    assert len(texts) > 150
    # Cells are described by their table's kind instead.
    assert [place for place, origin in texts.items() if origin is None] == [
        "facts.evidence.tables[].columns{}[]"
    ]


def test_no_field_lets_an_unknown_word_out():
    assert MARK not in rebuild(filled(Facts, {}), rules()).model_dump_json()


def test_only_current_prose_and_descriptions_keep_their_ordinary_words(monkeypatch):
    monkeypatch.setitem(globals(), "MARK", "parrot")
    texts = {}
    # A number in the evidence's text is masked, so each text is known by its number's placeholder.
    used = rules()
    left = rebuild(filled(Facts, texts), used).model_dump_json()
    for placeholder, original in used.originals().items():
        left = left.replace(f"parrot {placeholder}", f"parrot {original}")
    kept = {place for number, place in enumerate(texts, 1) if f'parrot {number}"' in left}
    by_word = {p for p, origin in texts.items() if origin in (Origin.AUTHORED, Origin.DESCRIPTIVE)}
    never_packed = ("facts.project.scrub", "facts.project.retention")
    by_word.remove("facts.evidence.checks[].checked_by")  # Here it came in a table.
    earlier = ("facts.history.signed", "facts.history.timeline", "facts.history.wrong_exceptions")
    superseded = {p for p in by_word if ".terms." in p or p.startswith(earlier)}
    assert kept == {place for place in by_word - superseded if not place.startswith(never_packed)}


class CarelessRecord(Record):
    note: str = ""
    anything: Any = None


@light_record
class CarelessLightRecord:
    note: str = ""
    anything: Any = None


@pytest.mark.parametrize("careless", [CarelessRecord, CarelessLightRecord])
def test_a_field_with_no_origin_fails_closed(careless):
    walk = Walk(rules(), {})
    assert walk.rebuild(careless(note="click")).note == "[text 1]"
    with pytest.raises(Refusal, match="no rule for scrubbing anything"):
        walk.rebuild(careless(anything={"name": MARK}))


@pytest.mark.parametrize("kind", [*method_tables(), "unheard-of"])
def test_no_cell_of_any_type_carries_text_out(kind):
    declared = method_tables().get(kind)
    fields = (*declared.fields, *declared.derived) if declared else ()
    columns = {field.name: [MARK, None] for field in fields} | {MARK: [MARK, 4471902]}
    table = StoredTable(kind=kind, path="", sha256="", columns=columns)
    scrubbed = scrub_columns(table, ("columns",), rules(MARK))
    assert MARK not in str(scrubbed) and "4471902" not in str(scrubbed)
    assert [scrubbed[field.name][1] for field in fields] == [None] * len(fields)


def test_choices_numbers_and_times_stay_in_their_columns():
    usual = {FieldType.NUMBER: 2.5, FieldType.YES_NO: False, FieldType.TIME: "2026-01-05T12:00:00"}
    for kind in method_tables().values():
        columns = {
            field.name: [usual.get(field.type, *field.choices[:1])]
            for field in kind.fields
            if field.type in usual or field.type is FieldType.CHOICE
        }
        table = StoredTable(kind=kind.name, path="", sha256="", columns=columns)
        assert scrub_columns(table, ("columns",), rules()) == columns


@pytest.mark.parametrize("economics", [True, False])
@pytest.mark.parametrize("rows", [BLOCKERS, GAPS, CONDITIONS, NOTES])
def test_every_finding_of_the_sprint_survives_scrubbing(rows, economics):
    for code, _, outside in rows:
        raw = outside(Scene()).assess()
        scrubbed = scrub_assessment(
            raw, rules("Ledger", concern=Concern.WORD), economics=economics
        ).assessment
        assert code in {finding.code for finding in scrubbed.findings}
        assert scrubbed.computed is raw.computed
        assert "Ledger" not in scrubbed.facts.model_dump_json()


def test_a_scrub_that_would_change_the_result_is_refused():
    class Merging(TextRules):
        def placeholder(self, text, kind):
            return f"[{kind} 1]" if kind == "input" else super().placeholder(text, kind)

    merging = Merging(Scrub(), ScanTargets(Watchlist([])), "salt")
    with pytest.raises(Refusal, match=r"would change the result: .*sprint\.distinct_inputs"):
        scrub_assessment(Scene().assess(), merging)
