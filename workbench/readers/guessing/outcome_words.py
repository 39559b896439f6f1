"""What a mapping makes of the words in a log's outcome column, and changing that."""

from workbench.readers.guessing.plain_table import PlainTable
from workbench.readers.tables.as_logged import NEVER_RAN, RETRIED, RUNNING, meaning_of
from workbench.readers.tables.cells import words_of
from workbench.readers.tables.mapping import Mapping, Override
from workbench.readers.tables.runs.derived import OUTCOME
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import BUSINESS_EXCEPTION

DECLINED = BUSINESS_EXCEPTION[0]
LEAVE_OUT = "leave out"

_READ_AS_THEY_ARE = words_of(OUTCOME)
_DECLINED_WORDS = frozenset(map(fold, BUSINESS_EXCEPTION))
_TECHNICAL = ("system", "application", "technical")


def kind_of_failure(word: str) -> str | None:
    """Say what a word in a column such as Exception type means: halt, failure or nothing known."""
    if fold(word).startswith(_TECHNICAL):
        return "failure"
    meant = meaning_of(word)
    return meant if meant in ("halt", "failure") else None


def meaning_in(mapping: Mapping, word: str) -> str:
    """Give an outcome, DECLINED or LEAVE_OUT. Empty for a word that is not read as any."""
    if fold(word) in map(fold, mapping.skip.get(_status(mapping), ())):
        return LEAVE_OUT
    given = {fold(old): new for old, new in mapping.values.get("outcome", {}).items()}
    return _read(given.get(fold(word), word))


def split_meaning(mapping: Mapping, word: str, split_by: str, kind: str) -> str:
    """Give the outcome of rows with this word and this kind. Empty where the word alone decides."""
    own = (each for each in mapping.overrides if _is_for(each, mapping, word, split_by, kind))
    return next((_read(override.then["outcome"]) for override in own), "")


def split_column(mapping: Mapping) -> str:
    """Name the second column on which the outcome depends, if there is one."""
    splits = (override for override in mapping.overrides if "outcome" in override.then)
    return next((label for each in splits for label in each.when if label != _status(mapping)), "")


def with_meaning(mapping: Mapping, word: str, meant: str) -> Mapping:
    status = _status(mapping)
    given = mapping.values.get("outcome", {})
    words = {old: new for old, new in given.items() if fold(old) != fold(word)}
    skipped = [old for old in mapping.skip.get(status, ()) if fold(old) != fold(word)]
    if meant == LEAVE_OUT:
        skipped.append(word)
    elif meant and meant != _read(word):
        words[word] = meant
    values, skip = mapping.values | {"outcome": words}, mapping.skip | {status: tuple(skipped)}
    return mapping.model_copy(
        update={
            "values": {name: entry for name, entry in values.items() if entry},
            "skip": {label: entry for label, entry in skip.items() if entry},
        }
    )


def with_split_meaning(
    mapping: Mapping, word: str, split_by: str, kind: str, meant: str
) -> Mapping:
    kept = [each for each in mapping.overrides if not _is_for(each, mapping, word, split_by, kind)]
    if meant:
        when = {_status(mapping): word, split_by: kind}
        kept.append(Override(when=when, then={"outcome": meant}))
    return mapping.model_copy(update={"overrides": tuple(kept)})


def without_split(mapping: Mapping) -> Mapping:
    kept = tuple(override for override in mapping.overrides if "outcome" not in override.then)
    return mapping.model_copy(update={"overrides": kept})


def without_words(mapping: Mapping) -> Mapping:
    values = {name: words for name, words in mapping.values.items() if name != "outcome"}
    skip = {label: words for label, words in mapping.skip.items() if label != _status(mapping)}
    return without_split(mapping).model_copy(update={"values": values, "skip": skip})


def with_known_words(mapping: Mapping, table: PlainTable, split_by: str) -> Mapping:
    """Translate the known words that the mapping leaves open, and split them by a second column."""
    status = _status(mapping)
    for word in table.totals(status):
        meant = meaning_of(word)
        if meant not in (None, RUNNING) and not meaning_in(mapping, word):
            is_no_trial = meant in (NEVER_RAN, RETRIED)
            mapping = with_meaning(mapping, word, LEAVE_OUT if is_no_trial else meant or "")
    if split_column(mapping):
        return mapping
    pairs = dict.fromkeys(zip(table.texts(status), table.texts(split_by), strict=False))
    for word, kind in pairs:
        ending = meaning_in(mapping, word), kind_of_failure(kind)
        if ending in (("failure", "halt"), ("success", "halt")):
            mapping = with_split_meaning(mapping, word, split_by, kind, DECLINED)
        elif ending == ("success", "failure"):  # Some robots log an item as done, however it went.
            mapping = with_split_meaning(mapping, word, split_by, kind, "failure")
    return mapping


def describe_mapping(mapping: Mapping) -> str:
    """Say in one line which columns are read, and what their words are taken to mean."""
    parts = [f"{name} from ‘{label}’" for name, label in mapping.columns.items() if label]
    parts += [f"dates from ‘{mapping.date_column}’"] if mapping.date_column else []
    parts += [f"‘{old}’ as {new}" for old, new in mapping.values.get("outcome", {}).items()]
    parts += [f"‘{word}’ left out" for word in mapping.skip.get(_status(mapping), ())]
    for override in mapping.overrides:
        words = " with ".join(f"‘{word}’" for word in override.when.values())
        parts.append(f"{words} as {', '.join(override.then.values())}")
    return "; ".join(parts) + "."


def _status(mapping: Mapping) -> str:
    return mapping.columns.get("outcome", "outcome")


def _read(word: str) -> str:
    return DECLINED if fold(word) in _DECLINED_WORDS else _READ_AS_THEY_ARE.get(fold(word), "")


def _is_for(override: Override, mapping: Mapping, word: str, split_by: str, kind: str) -> bool:
    when = {fold(label): fold(value) for label, value in override.when.items()}
    wanted = {fold(_status(mapping)): fold(word), fold(split_by): fold(kind)}
    return "outcome" in override.then and when == wanted
