"""Types for the models of the JSON that commands print.

Those models are typed dictionaries. mypy holds the code that fills them against them, and the
published schemas are generated from them. A `NotRequired` key is there only where it applies.
"""

from datetime import date, datetime
from typing import Annotated, TypeVar, cast

from pydantic import Field, TypeAdapter

Shape = TypeVar("Shape")
IsoDate = Annotated[str, Field(json_schema_extra={"format": "date"})]
IsoTime = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


def iso_date(value: date | None) -> IsoDate | None:
    return value.isoformat() if value else None


def iso_time(value: datetime) -> IsoTime:
    """Write a time as stored records do, with Z for UTC."""
    return str(TypeAdapter(datetime).dump_python(value, mode="json"))


def copied_as(shape: type[Shape], record: object) -> Shape:
    """Fill a typed dictionary from the record's attributes of the same names."""
    return cast(Shape, {name: getattr(record, name) for name in shape.__annotations__})
