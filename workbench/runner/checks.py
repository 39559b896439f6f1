"""Reading the system of record, and holding what is there against what a case should leave."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from workbench.base.errors import Cancelled, Refusal
from workbench.base.formatting import count
from workbench.base.jsonio import parse_json
from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Found
from workbench.model.project.running import Check, Finds, Via
from workbench.runner import sql
from workbench.runner.json_paths import Missing, pick
from workbench.runner.placeholders import fill_address, fill_command
from workbench.runner.process import CannotStart, Ending, Launcher
from workbench.runner.waiting import within
from workbench.runner.web import NoReply, Request, Web, credential

Records = list[dict[str, Any]]
_NAMES = {Via.SQL: "A read-only SQL query", Via.HTTP: "An HTTP GET", Via.COMMAND: "A command"}


class Indeterminate(Exception):
    """The system of record could not be read. That says nothing of what it holds."""


def read_records(
    check: Check, values: Mapping[str, str], launcher: Launcher, progress: Progress
) -> Records:
    read = {Via.SQL: _by_query, Via.HTTP: _by_get, Via.COMMAND: _by_command}[check.via]
    try:
        records: Records = launcher.secrets.clean_json(read(check, values, launcher, progress))
    except Indeterminate as error:
        raise Indeterminate(launcher.secrets.clean_text(str(error))) from None
    return records


def _by_query(
    check: Check, values: Mapping[str, str], launcher: Launcher, progress: Progress
) -> Records:
    url = sql.address(check.database, launcher.folder)
    password = launcher.secrets[check.secret] if check.secret else ""
    try:
        columns, rows = within(
            check.timeout_s,
            progress,
            lambda: sql.select(url, check.query, values, password, check.timeout_s),
        )
    except TimeoutError:
        raise Indeterminate(f"the query took more than {check.timeout_s:g} s") from None
    except sql.QueryFailed as error:
        raise Indeterminate(f"the query failed: {error}") from None
    if absent := [name for name in check.fields if name not in columns]:
        raise Indeterminate(f"the query selects no column {absent[0]}")
    return [{name: _plain(value) for name, value in row.items()} for row in rows]


def _plain(value: Any) -> Any:
    """Convert a database value to JSON, so that a record compares alike after a restart."""
    if isinstance(value, Decimal) and value.is_finite():
        return {"decimal": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def _by_get(
    check: Check, values: Mapping[str, str], launcher: Launcher, progress: Progress
) -> Records:
    url, secrets = fill_address(check.url, values), launcher.secrets
    hidden = credential(check.secret_header, secrets[check.secret]) if check.secret else {}
    headers = {"Accept": "application/json", "Cache-Control": "no-cache"}
    try:
        with Web(url, secrets, check.timeout_s) as web:
            reply = web.send(Request("GET", url, headers=headers, credentials=hidden), progress)
    except NoReply as error:
        raise Indeterminate(f"the address {error}") from None
    if reply.status == 404 and check.not_found_is_absent:
        return []
    if reply.status != 200:
        raise Indeterminate(f"the address replied with status {reply.status}")
    return _records_in(reply.body, check.records)


def _by_command(
    check: Check, values: Mapping[str, str], launcher: Launcher, progress: Progress
) -> Records:
    try:
        ended = launcher.run(fill_command(check.command, values), check.timeout_s, progress)
    except CannotStart as error:
        raise Indeterminate(str(error).rstrip(".")) from None
    if ended.how is Ending.CANCELLED:
        raise Cancelled
    if not ended.succeeded:
        raise Indeterminate(f"the check's command {ended.describe()}")
    return _records_in(ended.output.encode(), check.records)


def _records_in(content: bytes, path: str) -> Records:
    try:
        found = pick(parse_json(content), path)
    except Refusal as error:
        raise Indeterminate(f"the reply cannot be read: {error}") from None
    except Missing:
        raise Indeterminate(f"the reply has no {path}") from None
    records = found if isinstance(found, list) else [found] if found not in (None, {}) else []
    if not all(isinstance(record, dict) for record in records):
        raise Indeterminate("the reply is neither a record nor a list of records")
    return records


def _holds(record: dict[str, Any], field: str, wanted: str) -> bool:
    """Whether a field has the wanted value. Text is compared as text, so 007 is not 7."""
    try:
        value = pick(record, field)
    except Missing:
        return False
    if isinstance(value, bool):
        return wanted.lower() in (("true", "yes", "1") if value else ("false", "no", "0"))
    is_decimal = isinstance(value, dict) and value.keys() == {"decimal"}
    if is_decimal or isinstance(value, int | float):
        try:
            return Decimal(str(value["decimal"] if is_decimal else value)) == Decimal(wanted)
        except InvalidOperation:
            return False
    return wanted == ("" if value is None else value)


@dataclass(frozen=True)
class Expectation:
    """What a case should leave in the system of record."""

    finds: Finds
    fields: Mapping[str, str]
    should_verify: bool
    """The case expects success, so finding no record can be right, as after a deletion."""

    def differing(self, records: Records) -> list[str]:
        fields = {} if self.finds is Finds.NONE else self.fields
        return [n for n, v in fields.items() if not all(_holds(r, n, v) for r in records)]

    def judge(self, records: Records, before: Records | None = None) -> Found:
        """Say whether the records are right, wrong, or show that nothing was written."""
        if not records:
            if self.finds is Finds.NONE:
                return Found.RIGHT if self.should_verify else Found.NOTHING
            return Found.WRONG if before else Found.NOTHING
        is_count_right = self.finds is Finds.RECORD or (
            self.finds is Finds.EXACTLY_ONE and len(records) == 1
        )
        if is_count_right and not self.differing(records):
            return Found.RIGHT
        return Found.NOTHING if records == before else Found.WRONG

    def account(self, via: Via, records: Records) -> str:
        """Describe what the check found. It names no field or value, as the report prints it."""
        differing = len(self.differing(records))
        wrong = f", with {count(differing, 'field')} wrong" if differing else ""
        return (
            f"{_NAMES[via]} found {count(len(records), 'record')}{wrong}. "
            f"The case should leave {self.finds.label.lower()}."
        )
