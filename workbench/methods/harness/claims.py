"""The `claims` column: the claims that a decision used, as a JSON list."""

from datetime import UTC, date, datetime, time
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, field_validator

from workbench.base.records import describe_invalid
from workbench.methods.common.columns import in_utc


class UsedClaim(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    claim: str | None = None
    source: str | None = None
    representation: str | None = None
    """The form in which the system held the claim, such as a passage or a record."""
    valid_from: datetime | None = None
    valid_until: datetime | None = None

    @field_validator("valid_from", "valid_until", mode="before")
    @classmethod
    def _as_moment(cls, value: Any, about: Any) -> datetime | None:
        """Read a date or a time. A window given in days includes the whole of its last one."""
        if value is None or value == "":
            return None
        try:
            edge = time.max if about.field_name == "valid_until" else time.min
            return datetime.combine(date.fromisoformat(str(value)), edge, UTC)
        except ValueError:
            return in_utc(datetime.fromisoformat(str(value)))

    @property
    def has_window(self) -> bool:
        return bool(self.valid_from or self.valid_until)

    def is_valid_at(self, moment: datetime) -> bool:
        return (self.valid_from or moment) <= moment <= (self.valid_until or moment)

    @property
    def has_chain(self) -> bool:
        return all(part and part.strip() for part in (self.source, self.claim, self.representation))


_CLAIMS = TypeAdapter(list[UsedClaim], config=ConfigDict(defer_build=True))


def read_claims(cell: str) -> list[UsedClaim]:
    try:
        return _CLAIMS.validate_json(cell)
    except ValidationError as error:
        raise ValueError(f"is not a JSON list of claims ({describe_invalid(error)})") from None


def checked_claims(cell: str) -> str:
    read_claims(cell)
    return cell
