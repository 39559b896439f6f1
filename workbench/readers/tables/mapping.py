"""How to read a file whose columns, words or numbers are not the workbench's own."""

import codecs
import re
import zoneinfo
from functools import cache
from pathlib import Path
from typing import Any, Literal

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


class Mapping(Record):
    description: Authored = ""
    untried: bool = False
    """Nobody has tried it on a real export. Every import with it says so."""
    kind: Name = ""
    """A kind of table or a results format. Empty: recognise it."""
    sheet: Observed = ""
    header_row: int | None = Field(default=None, ge=1)
    columns: dict[Name, Observed] = {}
    """For a field, the file's column. An empty name leaves the field unread."""
    values: dict[Name, dict[Observed, Observed]] = {}
    """For a field, what the file's words stand for."""
    constants: dict[Name, Observed] = {}
    """For a field, the value of every row that gives none."""
    overrides: tuple[Override, ...] = ()
    skip: dict[Observed, tuple[Observed, ...]] = {}
    """For a column of the file, the values that mark a row as no evidence."""
    decimal_mark: Literal["point", "comma"] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    time_zone: Name = ""
    """Of times that give none, such as Europe/Berlin. Empty: UTC."""
    encoding: Name = ""

    scorer: Observed = ""
    """This and the rest are for results files."""
    pass_mark: float | None = None
    system: Observed = ""
    """The model, or the prompt and provider, under test."""
    repeats: Literal["trials", "cases", "retries", "copies"] | None = None
    """What tests that share a name are, or rows of a table that may be copies."""

    @property
    def labels(self) -> list[str]:
        """The file's columns that its fields and overrides read."""
        conditions = (label for override in self.overrides for label in override.when)
        return list(dict.fromkeys(filter(None, [*self.columns.values(), *conditions])))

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
    folders = (shipped("resources", "mappings"), user_data() / "mappings")
    paths = (path for folder in folders for path in sorted(folder.glob("*.json")))
    return {path.stem: path for path in paths if not is_clutter(path.name)}


def load_mapping(name_or_file: str | Path) -> Mapping:
    saved = mapping_files()
    path = saved.get(str(name_or_file), Path(name_or_file))
    if not path.is_file():
        raise Refusal(
            f"‘{name_or_file}’ is neither a saved mapping nor a file. "
            f"The saved ones are: {listing(saved, limit=20)}."
        )
    with refusing_os_errors("read the mapping"), refusing_invalid(path):
        return Mapping.model_validate(parse_json_file(read_document(path), path))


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
