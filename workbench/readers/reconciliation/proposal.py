"""Proposing the key, the fields and the filter, from the names and values of two files."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from workbench.model.evidence.reconciliation import (
    ColumnPair,
    FileForm,
    MatchingRules,
    RowFilter,
    ValueKind,
)
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.comparison import Match, moments_in
from workbench.readers.reconciliation.fields import (
    DATE_NAME,
    Field,
    as_amount,
    is_named_money,
    kind_of_pair,
    read_field,
    unpadded,
)
from workbench.readers.reconciliation.items import Key, keys_of, rows_by_key
from workbench.readers.reconciliation.postings import passing_filters
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.sides import Trials
from workbench.readers.reconciliation.stakes import names_a_currency
from workbench.readers.reconciliation.values import kind_of, plain, sample, written
from workbench.readers.tables.grid import BrokenCell, each_cell
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.trouble_words import says_to_decline

_ITEMS_TRIED = 100
_MOST_CHOICES = 30
_MOST_KEY_COLUMNS = 3
_NEARLY_ALL = 0.95
_ALIKE_NAMES = 0.85
_USER_NAME = re.compile("user|benutzer|usnam|erfasser|utilisateur|usuario|operator|clerk|by$|von$")
_ROBOT = re.compile("robot|rpa|^bot|bot\\d*$|^svc|uipath|automat")
_DOCUMENT_NAME = re.compile("doc|beleg|belnr|voucher|journal|posting|entry|pièce")
_REVERSAL_NAME = re.compile("revers|storn")
_REVERSAL_WORD = re.compile("revers|storn|cancel|void|annul")
_SIGN_WORD = re.compile("debit|credit|soll|haben|gutschrift|avoir|sign|shkzg|drcr")
_ECHO_NAME = re.compile("request|expected|input|submitted|angefordert|erwartet")
_TELLING_VALUES, _TELLING_LENGTH = 3, 4
_TIME_OF_A_RUN = re.compile(
    "(started|ended|stopped|finished|completed|created)(at|on|absolute)?"
    "|(start|end|creation)(time|processing)"
)
_DEBIT, _CREDIT = ("d", "dr", "debit", "s", "soll"), ("c", "cr", "credit", "h", "haben")
_YES = ("x", "yes", "y", "true", "1", "ja", "j")
_OWN_TO_EACH_FILE = (
    *("id", "key", "status", "state", "type", "priority", "no", "nr", "number"),
    *("comment", "comments", "note", "notes", "remark", "remarks", "message", "error"),
)
_EXPECTATION_NAMES = ("expected", "expectedoutcome", "expectedresult", "expectedstatus")
_BEFOREHAND = re.compile(
    "expect|erwart|soll|plan|should|target|supplier|vendor|customer|order|block|sperr|hold"
)
_OTHER_FIGURE = re.compile(
    "^open|^offen|outstanding|remaining|balance|saldo|^net|net$|^tax|^vat|^due|due$"
    "|postingdate|baseline|^clearing|^po(amount|date)|^order|^deliver|^received"
)

_Lines = list[tuple[list[int], list[int]]]
"""For some items, their rows in each of the two files."""


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: ValueKind
    examples: tuple[str, ...]
    choices: tuple[tuple[str, int], ...]
    """Each value with its number of rows, the commonest first. Empty where there are many."""


def summarise(sheet: Sheet) -> list[ColumnSummary]:
    return [
        ColumnSummary(
            name,
            kind_of(cells),
            tuple(dict.fromkeys(map(written, sample(cells))))[:3],
            tuple(_choices(cells).most_common()),
        )
        for name, cells in sheet.columns.items()
    ]


def _choices(cells: Sequence[Any]) -> Counter[str]:
    counted, choices = Counter(cells), Counter[str]()
    if len(counted) <= _MOST_CHOICES:
        for cell, rows in counted.items():
            choices[written(cell)] += rows
    return choices


def decline_rule(work_list: Sheet) -> RowFilter | None:
    """Find a column such as `expected` that says "halt" or "decline" of some items."""
    for name, cells in work_list.columns.items():
        if fold(name) in _EXPECTATION_NAMES:
            said = sorted({written(cell) for cell in set(cells)})
            if values := tuple(filter(says_to_decline, said)):
                return RowFilter(column=name, values=values)
    return None


def propose(trials: Trials, expected: Sheet, records: Sheet, form: FileForm) -> MatchingRules:
    decline = None if trials.is_log else decline_rule(expected)
    wanted, found = _names(expected), _names(records)
    references = {unpadded(plain(trials.runs[place].reference)) for place in trials.places}
    keys = _keys(wanted, found, references, is_log=trials.is_log)
    if not keys:
        return MatchingRules(form=form, decline=decline)

    successes = [trials.runs[place].reported in CLAIMS_SUCCESS for place in trials.places]
    own = successes if trials.is_log else None
    wanted_rows = rows_by_key(keys_of([wanted[key.expected] for key in keys]), own)
    found_keys = keys_of([found[key.record] for key in keys])
    where = _user_filter(records, [key != "" and key in wanted_rows for key in found_keys])
    found_rows = rows_by_key(found_keys, passing_filters(records, where))
    shared = [key for key in wanted_rows if key != "" and key in found_rows]
    lines = [
        (wanted_rows[key][-1:] if trials.is_log else wanted_rows[key], found_rows[key])
        for key in shared[:: max(1, len(shared) // _ITEMS_TRIED)]
    ]

    taken = {key.expected for key in keys} | {decline.column if decline else ""}
    if trials.is_log:
        # When a run began or ended says nothing of what it wrote.
        taken |= {name for name in wanted if _TIME_OF_A_RUN.fullmatch(fold(name))}
    filtered = {key.record for key in keys} | {rule.column for rule in where}
    blank = [n for n, cells in records.columns.items() if n not in found and not any(cells)]
    theirs = [name for name in (*found, *blank) if name not in filtered]
    columns = [name for name in wanted if name not in taken], theirs
    fields = _fields(*_narrowed(expected, records, columns, lines), form)
    rules = MatchingRules(
        negative_mark=_negative_mark(fields, records),
        keys=tuple(keys),
        fields=tuple(field.pair for field in fields),
        where=where,
        decline=decline,
        form=form,
    )
    return _with_lines(rules, fields, records, lines)


def _names(sheet: Sheet) -> dict[str, list[Any]]:
    """Spell each filled column's values as keys."""
    sound = {n: c for n, c in sheet.columns.items() if BrokenCell not in set(map(type, c))}
    spelled = {
        n: each_cell(lambda cell: unpadded(plain(cell)), cells) for n, cells in sound.items()
    }
    return {name: values for name, values in spelled.items() if any(values)}


def _keys(
    wanted: dict[str, list[Any]], found: dict[str, list[Any]], references: set[Any], *, is_log: bool
) -> list[ColumnPair]:
    """Choose the columns that share the most values, and more until the rows are told apart."""
    ours = {name: set(values) - {""} for name, values in wanted.items()}
    theirs = {name: set(values) for name, values in found.items()}
    shared = {(a, b): n for a, b in product(ours, theirs) if (n := len(ours[a] & theirs[b]))}
    if not shared:
        return []

    def rank(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        # A wrong amount must show as a wrong amount, and not as a missing record.
        is_reference = 2 * len(ours[pair[0]] & references) > len(ours[pair[0]])
        is_telling = 2 * shared[pair] > len(ours[pair[0]])
        return is_reference, is_telling and kind_of(wanted[pair[0]]) is ValueKind.TEXT, shared[pair]

    def distinct(pairs: list[tuple[str, str]]) -> int:
        own: set[Key] = set(keys_of([wanted[name] for name, _ in pairs]))
        return len(own.intersection(keys_of([found[name] for _, name in pairs])))

    chosen = [max(shared, key=rank)]
    rows = len(references) if is_log else len(wanted[chosen[0][0]])
    while len(chosen) < _MOST_KEY_COLUMNS:
        if len(set(keys_of([wanted[name] for name, _ in chosen]))) >= _NEARLY_ALL * rows:
            break
        others = [
            pair
            for pair in shared
            if all(pair[0] != a and pair[1] != b for a, b in chosen)
            and kind_of(wanted[pair[0]]) is ValueKind.TEXT
        ]
        best = max(others, key=lambda pair: distinct([*chosen, pair]), default=None)
        if best is None or distinct([*chosen, best]) <= distinct(chosen):
            break
        chosen.append(best)
    return [ColumnPair(expected=a, record=b) for a, b in chosen]


def _user_filter(records: Sheet, is_expected: list[bool]) -> tuple[RowFilter, ...]:
    """Pick the users who are named like a robot, or else the one who posted most of the items."""
    for name, cells in sorted(records.columns.items(), key=lambda c: not is_user(c[0])):
        if not is_user(name) and not 1 < len(set(cells)) <= _MOST_CHOICES:
            continue
        users = Counter(written(c) for c, asked in zip(cells, is_expected, strict=True) if asked)
        named = {written(cell) for cell in set(cells)}
        robots = sorted(user for user in named if is_robot(user))
        if 2 * sum(users[robot] for robot in robots) <= users.total():
            robots = [user for user, _ in users.most_common(1) if is_user(name)]
        if robots and len(robots) < len(named):
            return (RowFilter(column=name, values=tuple(robots)),)
    return ()


def is_user(column: str) -> bool:
    return bool(_USER_NAME.search(fold(column)))


def is_robot(user: str) -> bool:
    return bool(_ROBOT.search(fold(user)))


def is_known_beforehand(column: str) -> bool:
    """Whether a work list's column is named for the plan or the item. A robot may fill the rest."""
    return bool(_BEFOREHAND.search(fold(column)))


def is_another_figure(pair: ColumnPair) -> bool:
    """Whether only the export's column is a balance, a part of the total or a day of its own."""
    one, other = (_OTHER_FIGURE.search(fold(name)) for name in (pair.expected, pair.record))
    return bool(other) and not one


def names_a_reversal(rule: RowFilter) -> bool:
    return any(_REVERSAL_WORD.search(fold(text)) for text in (rule.column, *rule.values))


def are_debit_and_credit(values: Collection[str]) -> bool:
    words = set(map(fold, values))
    return len(values) == 2 and not (words.isdisjoint(_DEBIT) or words.isdisjoint(_CREDIT))


def names_a_sign(rule: RowFilter) -> bool:
    """Whether it says debit or credit, in words or with a mark such as a minus."""
    words = [fold(text) for text in (rule.column, *rule.values)]
    return any(_SIGN_WORD.search(word) or word in (*_DEBIT, *_CREDIT, "") for word in words)


def document_column(records: Sheet, rules: MatchingRules) -> str:
    """Find the document number: the chosen column or one so named, if keys share no value of it."""
    keys = keys_of([records.cells(pair.record) for pair in rules.keys])
    used = {pair.record for pair in (*rules.keys, *rules.fields)}
    named = [n for n in records.columns if _DOCUMENT_NAME.search(fold(n)) and not _is_of_a_line(n)]
    for name in (records.label(rules.document), *named) if rules.document else named:
        cells = records.columns[name]
        pairs = set(zip(cells, keys, strict=True))
        if name not in used and len(set(cells)) >= _NEARLY_ALL * len(pairs):
            return name
    return ""


def _is_of_a_line(column: str) -> bool:
    return bool(DATE_NAME.search(fold(column)) or re.search("line|item|zeile|entry", fold(column)))


def _narrowed(
    expected: Sheet, records: Sheet, columns: tuple[list[str], list[str]], lines: _Lines
) -> tuple[Sheet, Sheet, _Lines]:
    """Keep of both files only these columns and rows, so that every pair can be tried."""
    sheets, places = [], []
    for side, sheet in enumerate((expected, records)):
        rows = [row for item in lines for row in item[side]]
        kept: dict[str, Sequence[Any]] = {
            name: [sheet.columns[name][row] for row in rows] for name in columns[side]
        }
        sheets.append(Sheet(sheet.name, kept, rows, counts_from_1904=sheet.counts_from_1904))
        place = {row: number for number, row in enumerate(rows)}
        places.append([[place[row] for row in item[side]] for item in lines])
    return sheets[0], sheets[1], list(zip(*places, strict=True))


def _fields(expected: Sheet, records: Sheet, lines: _Lines, form: FileForm) -> list[Field]:
    """Pair the columns that mostly agree, and those named alike: they may be wrong throughout."""
    scored, amounts = [], []
    for pair in _pairs(expected, records):
        field = read_field(pair, expected, records, form)
        share, named = _agreement(field, lines), _are_named_alike(pair)
        if field.is_amount and share < 1 / 2:
            turned = pair.model_copy(update={"opposite_sign": True})
            other = read_field(turned, expected, records, form)
            if (share_turned := _agreement(other, lines)) > _NEARLY_ALL:
                field, share = other, share_turned
        if share > 1 / 2 or named or _hold_the_same_texts(field):
            # A column that repeats what was asked for agrees best, and shows least.
            is_own = not (_is_echo(pair) or is_another_figure(pair))
            scored.append(((share > 1 / 2 and not _is_echo(pair), is_own, named, share), field))
        elif _holds_money(pair, records):
            amounts.append(((False, False, False, share), field))
    if not any(field.is_amount for _, field in scored):
        # With no amount compared, a robot that gets every one wrong would look faultless.
        scored += sorted(amounts, key=lambda entry: entry[0], reverse=True)[:1]
    chosen: dict[str, Field] = {}
    for _, field in sorted(scored, key=lambda entry: entry[0], reverse=True):
        used = {each.pair.record for each in chosen.values()}
        if field.pair.expected not in chosen and field.pair.record not in used:
            # The whole files decide on padding, and not these few rows.
            field.pair = field.pair.model_copy(update={"padded": None})
            chosen[field.pair.expected] = field
    return [chosen[name] for name in expected.columns if name in chosen]


def _pairs(expected: Sheet, records: Sheet) -> Iterator[ColumnPair]:
    """List the pairs of columns that could hold the same kind of value."""
    ours, theirs = ({n: _kinds(c) for n, c in s.columns.items()} for s in (expected, records))
    for one, other in product(ours, theirs):
        # Only its name shows a field that the robot left blank in every record.
        is_blank = ours[one] and not theirs[other] and fold(one.rpartition(".")[2]) == fold(other)
        if ours[one] & theirs[other] or is_blank:
            pair = ColumnPair(expected=one, record=other)
            yield pair.model_copy(update={"kind": kind_of_pair(pair, expected, records)})


def _kinds(cells: Sequence[Any]) -> set[ValueKind]:
    texts = [plain(cell) for cell in sample(cells)]
    if texts and all(text.isdigit() for text in texts):
        return set(ValueKind)
    may_count_days = all(moments_in(written(cell)) for cell in sample(cells))
    return {kind_of(cells), *([ValueKind.DATE] if may_count_days else [])} if texts else set()


def _agreement(field: Field, lines: _Lines) -> float:
    filled = [item for item in lines if any(field.expected[row] != "" for row in item[0])]
    agreeing = sum(field.match(*item, exactly=True) is not Match.DIFFERENT for item in filled)
    exact = any(field.match(*item, exactly=True) is Match.SAME for item in filled)
    return agreeing / len(filled) if exact else 0


def _hold_the_same_texts(field: Field) -> bool:
    """Whether two columns draw on the same long texts, in whichever rows.

    A robot may take each value from the wrong item, or the first one for all.
    """
    if field.pair.kind is not ValueKind.TEXT:
        return False
    ours, theirs = ({str(value) for value in side} - {""} for side in (field.expected, field.found))
    shared = {text for text in ours & theirs if len(text) >= _TELLING_LENGTH}
    return len(shared) >= _TELLING_VALUES or bool(shared and shared == theirs)


def _are_named_alike(pair: ColumnPair) -> bool:
    one, other = fold(pair.expected.rpartition(".")[2]), fold(pair.record)
    if pair.kind is ValueKind.AMOUNT and is_named_money(one) and is_named_money(other):
        return True
    if names_a_currency(one) and names_a_currency(other):
        return True
    is_alike = SequenceMatcher(None, one, other).ratio() >= _ALIKE_NAMES
    # A log's status is the robot's, and a record's is the system's.
    return is_alike and (pair.kind is not ValueKind.TEXT or one not in _OWN_TO_EACH_FILE)


def _is_echo(pair: ColumnPair) -> bool:
    """Whether only the export's column is named for what was asked, and not what was written."""
    one, other = fold(pair.expected.rpartition(".")[2]), fold(pair.record)
    return bool(_ECHO_NAME.search(other)) and not _ECHO_NAME.search(one)


def _holds_money(pair: ColumnPair, records: Sheet) -> bool:
    is_named = is_named_money(fold(pair.expected.rpartition(".")[2]))
    return is_named and kind_of(records.columns[pair.record]) is ValueKind.AMOUNT


def _negative_mark(fields: list[Field], records: Sheet) -> RowFilter | None:
    """Find a column that says debit or credit, where the amounts have no sign of their own."""
    found = (as_amount(value).readings for f in fields if f.is_amount for value in f.found)
    amounts = [reading for readings in found for reading in readings]
    if not amounts or min(amounts) < 0 or any(field.pair.opposite_sign for field in fields):
        return None
    for name, cells in records.columns.items():
        if are_debit_and_credit(_choices(cells)):
            # In a ledger of payables, the usual posting is the credit.
            rarer = _choices(cells).most_common()[-1][0]
            return RowFilter(column=name, values=(rarer,))
    return None


def _with_lines(
    rules: MatchingRules, fields: list[Field], records: Sheet, lines: _Lines
) -> MatchingRules:
    """Propose to add up lines where most records have several, and to heed marked reversals."""
    update: dict[str, Any] = {}
    used = {pair.record for pair in (*rules.keys, *rules.fields)}
    spare = {name: cells for name, cells in records.columns.items() if name not in used}
    several = [found for _, found in lines if len(found) > 1]
    has_amount = any(field.is_amount for field in fields)
    has_lines = 4 * sum(len(wanted) > 1 for wanted, _ in lines) > len(lines)
    for name, cells in spare.items():
        whole = sum(len({cells[row] for row in rows}) == 1 for rows in several)
        numbers = {cells[found[0]] for _, found in lines}
        is_document = _DOCUMENT_NAME.search(fold(name)) and not DATE_NAME.search(fold(name))
        if is_document and 2 * whole > len(several) > 1 and len(numbers) == len(lines):
            update = {"sums_lines": True, "document": name}
            break
    else:
        update["sums_lines"] = has_amount and has_lines
    for name, cells in spare.items():
        marks = sorted(v for v in _choices(cells) if fold(v) in _YES)
        if _REVERSAL_NAME.search(fold(name)) and marks:
            update["reversal_mark"] = RowFilter(column=name, values=tuple(marks))
    return rules.model_copy(update=update)
