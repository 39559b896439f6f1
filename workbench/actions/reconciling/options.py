"""The rules of a reconciliation as the command line spells them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.actions.reconciling.typed_values import read_time, read_tolerance
from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.records import refusing_invalid
from workbench.base.shell import own_arguments
from workbench.model.evidence.reconciliation import (
    ColumnPair,
    FileForm,
    MatchingRules,
    Period,
    RowFilter,
    ValueKind,
)
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold


@dataclass(frozen=True)
class RuleOptions:
    """Each field holds the texts given for the option of its name."""

    key: Sequence[str] = ()
    compare: Sequence[str] = ()
    where: Sequence[str] = ()
    since: str = ""
    until: str = ""
    tolerance: Sequence[str] = ()
    padded: Sequence[str] = ()
    opposite_sign: Sequence[str] = ()
    read_as: Sequence[str] = ()
    negative: Sequence[str] = ()
    lines: bool = False
    document: str = ""
    reversals: bool = False
    reversal: Sequence[str] = ()
    decline: Sequence[str] = ()


def file_form(**given: str | None) -> FileForm:
    """Check the form as an import's mapping would, which also takes . and , for the mark."""
    with refusing_invalid("The options"):
        checked = Mapping.model_validate({n: given[n] for n in ("encoding", "decimal_mark")})
        return FileForm.model_validate(given | {"decimal_mark": checked.decimal_mark})


def rules_from(options: RuleOptions, form: FileForm) -> MatchingRules:
    keys = [_pair("--key", text) for text in options.key]
    fields = [_pair("--compare", text) for text in options.compare]
    for column in options.padded:
        _named("--padded", column, [*keys, *fields])["padded"] = True
    for column in options.opposite_sign:
        _named("--opposite-sign", column, fields)["opposite_sign"] = True
    for text in options.tolerance:
        column, size = _split("--tolerance", text, "COLUMN=SIZE")
        _named("--tolerance", column, fields).update(read_tolerance("--tolerance", size))
    for text in options.read_as:
        column, kind = _split("--read-as", text, "COLUMN=KIND")
        if kind not in list(ValueKind):
            raise Refusal(f"--read-as {text}: the kind is {listing(ValueKind, joiner='or')}.")
        _named("--read-as", column, [*keys, *fields])["kind"] = kind
    return MatchingRules(
        keys=tuple(ColumnPair(**pair) for pair in keys),
        fields=tuple(ColumnPair(**pair) for pair in fields),
        where=_filters("--where", options.where),
        period=_period(options.since, options.until),
        negative_mark=_one_filter("--negative", options.negative),
        sums_lines=options.lines or bool(options.document),
        document=options.document,
        reversals=options.reversals,
        reversal_mark=_one_filter("--reversal", options.reversal),
        decline=_one_filter("--decline", options.decline),
        form=form,
    )


def _split(option: str, text: str, shape: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise Refusal(f"{option} {text}: write it as {shape}.")
    return name.strip(), value.strip()


def _pair(option: str, text: str) -> dict[str, Any]:
    expected, record = _split(option, text if "=" in text else f"{text}={text}", "EXPECTED=RECORD")
    if not record:
        raise Refusal(f"{option} {text}: write it as EXPECTED=RECORD.")
    return {"expected": expected, "record": record}


def _named(option: str, column: str, pairs: list[dict[str, Any]]) -> dict[str, Any]:
    for side in ("expected", "record"):
        for pair in pairs:
            if fold(pair[side]) == fold(column):
                return pair
    known = listing((f"‘{pair['expected']}’" for pair in pairs), 20) or "none"
    raise Refusal(f"{option} names ‘{column}’. The columns that it can name are: {known}.")


def _filters(option: str, texts: Sequence[str]) -> tuple[RowFilter, ...]:
    """Several values for one column are alternatives."""
    values: dict[tuple[str, bool], list[str]] = {}
    spelled: dict[str, str] = {}
    for text in texts:
        name, value = _split(option, text, "COLUMN=VALUE")
        column = spelled.setdefault(fold(name), name.removesuffix("!").strip())
        values.setdefault((column, name.endswith("!")), []).append(value)
    return tuple(
        RowFilter(column=column, values=tuple(own), excludes=excludes)
        for (column, excludes), own in values.items()
    )


def _one_filter(option: str, texts: Sequence[str]) -> RowFilter | None:
    filters = _filters(option, texts)
    if len(filters) > 1:
        raise Refusal(f"{option} can name only one column.")
    return filters[0] if filters else None


def _period(since: str, until: str) -> Period | None:
    columns, ends = [], {}
    for option, end, text in (("--from", "start", since), ("--until", "end", until)):
        if text:
            column, value = _split(option, text, "COLUMN=TIME")
            ends[end] = read_time(f"{option} {text}", value, is_end=end == "end")
            columns.append(column)
    if len(set(map(fold, columns))) > 1:
        raise Refusal("--from and --until must name the same column.")
    return Period(column=columns[0], **ends) if columns else None


def proposal_as_options(rules: MatchingRules) -> str:
    """Spell the rules that a proposal can hold, ready to be pasted."""

    def words() -> Iterator[str]:
        for option, pairs in (("--key", rules.keys), ("--compare", rules.fields)):
            for pair in pairs:
                yield from (option, f"{pair.expected}={pair.record}")
                if pair.opposite_sign:
                    yield from ("--opposite-sign", pair.expected)
        marks = (
            ("--negative", rules.negative_mark),
            ("--reversal", rules.reversal_mark),
            ("--decline", rules.decline),
        )
        for option, rule in (*(("--where", each) for each in rules.where), *marks):
            for value in rule.values if rule else ():
                yield from (option, f"{rule.column if rule else ''}={value}")
        if rules.sums_lines:
            yield from ("--document", rules.document) if rules.document else ("--lines",)

    return own_arguments(words())
