"""How to read a file whose columns, words or numbers are not the workbench's own."""

import codecs
import re
import zoneinfo
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator

from workbench.base.cross_platform import is_clutter, is_reserved
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import save_file
from workbench.base.formatting import listing
from workbench.base.jsonio import parse_json_file, readable
from workbench.base.limits import read_document
from workbench.base.paths import shipped, user_data
from workbench.base.records import (
    Authored,
    Name,
    Observed,
    Record,
    describe_invalid,
    refusing_invalid,
)

_PLAIN_NAME = re.compile(r"\w[\w -]{0,62}")
_time_zones = cache(zoneinfo.available_timezones)


class Override(Record):
    """Where a row has all the values of `when`, its fields take those of `then`."""

    when: dict[Observed, Observed] = Field(min_length=1)
    then: dict[Name, Observed]


class Executions(Record):
    """For a tool's export of trials: the columns and states by which it keeps its executions."""

    id: Observed = ""
    """The tool's own id, by which another export is known to show the same execution."""
    process: Observed = ""
    """Tells the processes or queues of one file apart."""
    process_name: Observed = ""
    """Names the case."""
    retry_of: Observed = ""
    """The id of the attempt that a row repeats."""
    attempt: Observed = ""
    """Counts an item's attempts from 1. They may share an id."""
    unfinished: tuple[Observed, ...] = ()
    """The states that do not say how an item ended."""
    not_started: tuple[Observed, ...] = ()
    """The states of an item that waits. It is unfinished if it has been tried before."""

    @property
    def labels(self) -> list[str]:
        return [self.id, self.process, self.process_name, self.retry_of, self.attempt]


class Paging(Record):
    """The keys beside a JSON list that tell of further pages, such as page.total."""

    total: Observed = ""
    next: Observed = ""


class Mapping(Record):
    description: Authored = ""
    untried: bool = False
    """Nobody has tried it on a real export. Every import with it says so."""
    kind: Name = ""
    """A kind of table or a results format. Empty: recognise it."""
    recognise: tuple[Annotated[tuple[Observed, ...], Field(min_length=2)], ...] = ()
    """A file with all the columns of one of these sets is read with it. It may lack the others."""
    sheet: Observed = ""
    header_row: int | None = Field(default=None, ge=1)
    columns: dict[Name, Observed] = {}
    """For a field, the file's column. An empty name leaves the field unread."""
    spellings: dict[Observed, tuple[Observed, ...]] = {}
    """For a column that the mapping names, the file's columns. A row's first value counts."""
    values: dict[Name, dict[Observed, Observed]] = {}
    """For a field, what the file's words stand for."""
    constants: dict[Name, Observed] = {}
    """For a field, the value of every row that gives none."""
    overrides: tuple[Override, ...] = ()
    skip: dict[Observed, tuple[Observed, ...]] = {}
    """For a column of the file, the values that mark a row as no evidence."""
    date_column: Observed = ""
    """The column with each row's date, for times that give only the time of day."""
    executions: Executions | None = None
    pages: Paging | None = None
    case: Name = ""
    """The case of an export's new items, in place of the one that is named after its process."""
    decimal_mark: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    time_zone: Name = ""
    """Of times that give none, such as Europe/Berlin. Empty: UTC."""
    encoding: Name = ""

    scorer: Observed = ""
    """This and the rest are for results files."""
    pass_mark: float | None = None
    system: Observed = ""
    """The model, the prompt and provider, or an export's process, that is under test."""
    repeats: Literal["trials", "cases", "retries", "copies"] | None = None
    """What tests that share a name are, or rows of a table that may be copies."""

    @property
    def labels(self) -> list[str]:
        """The file's columns that its fields, overrides and executions read."""
        conditions = (label for override in self.overrides for label in override.when)
        others = self.executions.labels if self.executions else ()
        named = [*self.columns.values(), self.date_column, *conditions, *others]
        return list(dict.fromkeys(filter(None, named)))

    def spellings_of(self, label: str) -> tuple[str, ...]:
        return self.spellings.get(label) or (label,)

    @field_validator("decimal_mark", mode="before")
    @classmethod
    def _mark_by_name(cls, mark: Any) -> Any:
        return {".": "point", ",": "comma"}.get(mark, mark) if isinstance(mark, str) else mark

    @field_validator("time_zone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        # Where a disk ignores letter case, ZoneInfo takes spellings that other machines do not.
        if name and name not in _time_zones():
            raise ValueError("This is not a time zone, such as Europe/Berlin")
        return name

    @field_validator("encoding")
    @classmethod
    def _encoding_exists(cls, name: str) -> str:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("This is not an encoding, such as cp1252") from None
        return name and codecs.lookup(name).name

    def with_answers(self, **answers: Any) -> "Mapping":
        """Make a validated copy with these answers. An answer of None changes nothing."""
        given = {key: value for key, value in answers.items() if value is not None}
        try:
            return type(self).model_validate(self.dump_non_defaults() | given)
        except ValidationError as error:
            raise Refusal(f"{describe_invalid(error)}.") from error


class OwnMapping(Record):
    path: Observed
    member: Observed = ""
    """The table's path in `path`, where that is a ZIP."""
    mapping: Mapping
    is_whole_file: bool = False
    """The file's other sheets are not wanted."""


class Mappings(Mapping):
    """For an import in which single tables have a mapping of their own, and the rest this one."""

    own: tuple[OwnMapping, ...] = ()


def with_own(mapping: Mapping | None, own: OwnMapping) -> Mappings:
    """Add a table's own mapping. It takes the place of an earlier one for the same sheet."""
    every = Mappings.model_validate(mapping.dump_non_defaults() if mapping else {})
    return every.model_copy(update={"own": (*every.own, own)})


def for_file(mapping: Mapping, path: Path, member: str) -> tuple[Mapping, dict[str, Mapping]]:
    """The file's mapping, and by name those of its sheets that have their own."""
    sheets: dict[str, Mapping] = {}
    for own in mapping.own if isinstance(mapping, Mappings) else ():
        if (own.path, own.member) == (str(path), member):
            if own.is_whole_file:
                mapping, sheets = own.mapping, {}
            sheets[own.mapping.sheet] = own.mapping
    return mapping, sheets


def mapping_files() -> dict[str, Path]:
    """List the presets and the user's own mappings by name. The user's override presets."""
    folders = (_presets_folder(), user_data() / "mappings")
    paths = (path for folder in folders for path in sorted(folder.glob("*.json")))
    return {path.stem: path for path in paths if not is_clutter(path.name)}


def recognising_mappings() -> list[Mapping]:
    """The mappings that say which files they are for, the user's own first."""
    own_first = sorted(mapping_files().values(), key=lambda path: path.parent == _presets_folder())
    found = []
    for path in own_first:
        # A damaged one says what is wrong with it when it is listed or chosen.
        with suppress(Refusal, OSError):
            found.append(_parsed(read_document(path), path))
    return [mapping for mapping in found if mapping.recognise]


@cache
def presets() -> list[Mapping]:
    """The mappings that ship with the workbench, whatever the user has saved in their place."""
    return list(map(load_mapping, sorted(_presets_folder().glob("*.json"))))


def _presets_folder() -> Path:
    return shipped("resources", "mappings")


@cache
def _parsed(content: bytes, path: Path) -> Mapping:
    with refusing_invalid(path):
        return Mapping.model_validate(parse_json_file(content, path))


def load_mapping(name_or_file: str | Path) -> Mapping:
    saved = mapping_files()
    path = saved.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise Refusal(
            f"‘{name_or_file}’ is neither a saved mapping nor a file. "
            f"The saved ones are: {listing(saved, limit=20)}."
        )
    with refusing_os_errors("read the mapping"):
        return _parsed(read_document(path), path)


def mapping_path(name_or_file: str | Path) -> Path:
    """Locate a mapping: a name is in the user's data folder, and what ends in .json is a file."""
    if isinstance(name_or_file, Path) or name_or_file.lower().endswith(".json"):
        return Path(name_or_file)
    if not _PLAIN_NAME.fullmatch(name_or_file) or is_reserved(name_or_file):
        raise Refusal(
            f"‘{name_or_file}’ cannot name a mapping. Use letters, digits, spaces and hyphens, "
            "or a file name that ends in .json."
        )
    return user_data() / "mappings" / f"{name_or_file}.json"


def save_mapping(mapping: Mapping, name_or_file: str | Path) -> Path:
    path = mapping_path(name_or_file)
    save_file("save the mapping", path, readable(mapping.dump_non_defaults()))
    return path
