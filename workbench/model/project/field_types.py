"""Building blocks of what people state."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from workbench.base import clock
from workbench.base.records import Authored, Record


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("This cannot be left empty")
    return text.strip()


def _from_percent(value: Any) -> Any:
    if isinstance(value, str) and (match := re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*%\s*", value)):
        return match[1].replace(",", ".") + "e-2"
    return value


Needed = Annotated[Authored, AfterValidator(_not_blank)]
Fraction = Annotated[float, BeforeValidator(_from_percent), Field(ge=0, le=1)]
FromPercent = BeforeValidator(_from_percent)


class Ruling(Record):
    """A person's decision that overrides or adds to the evidence. The report prints it."""

    by: Needed
    reason: Needed
    at: datetime

    @model_validator(mode="before")
    @classmethod
    def _stamp(cls, data: Any) -> Any:
        return {"at": clock.now(), **data} if isinstance(data, dict) else data
