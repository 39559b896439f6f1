"""Reading the system of record, and holding what is there against what a case should leave."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from workbench.base.errors import Cancelled, Refusal
from workbench.base.formatting import count, listing, shorten
from workbench.base.jsonio import parse_json
from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Found
from workbench.model.project.running import Check, Finds, Via
from workbench.readers.comparison import Match, compare
from workbench.readers.paging import Envelope
from workbench.runner.access_token import fetch_token
from workbench.runner.consent import visible
from workbench.runner.json_paths import Missing, pick
from workbench.runner.placeholders import fill, fill_address, fill_command
from workbench.runner.process import CannotStart, Ending, Launcher
from workbench.runner.redaction import Secrets
from workbench.runner.waiting import within
from workbench.runner.web import NoReply, Request, Web, credential, linked_address

Records = list[dict[str, Any]]
MOST_PAGES = 100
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
    from workbench.runner import sql  # Only such a check needs SQLAlchemy, which is large.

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
    url = fill_address(check.url, values)
    hidden, secrets = _credentials(check, launcher.secrets, progress)
    own = {name.lower(): fill(value, values) for name, value in check.headers.items()}
    headers = {"accept": "application/json", "cache-control": "no-cache"} | own
    records: Records = []
    asked, total = [url], 0
    try:
        with Web(url, secrets, check.timeout_s) as web:
            while True:
                request = Request("GET", asked[-1], headers=headers, credentials=hidden)
                reply = web.send(request, progress)
                if reply.status == 404 and check.not_found_is_absent and len(asked) == 1:
                    return []
                if reply.status != 200:
                    raise Indeterminate(f"the address replied with status {reply.status}")
                document, found = _parsed(reply.body, check.records)
                page = Envelope(document, found, reply.headers, asked[-1])
                records += secrets.clean_json(_as_records(found))
                total = max(total, page.total())
                if not page.next_link:
                    return _all_of(records, total, page.sign_of_more(len(asked)))
                following = linked_address(reply.url, page.next_link)
                if following in asked or len(asked) == MOST_PAGES:
                    raise Indeterminate(f"its pages had not ended after {len(asked)}")
                asked.append(following)
    except NoReply as error:
        raise Indeterminate(f"the address {error}") from None


def _credentials(
    check: Check, secrets: Secrets, progress: Progress
) -> tuple[dict[str, str], Secrets]:
    """Return the header that signs the GET in, and the secrets to take out of its replies."""
    if not check.token_url:
        hidden = credential(check.secret_header, secrets[check.secret]) if check.secret else {}
        return hidden, secrets
    try:
        token = fetch_token(check, secrets, progress)
    except NoReply as error:
        raise Indeterminate(f"the token address {error}") from None
    return credential(check.secret_header, token), secrets.including("access token", token)


def _all_of(records: Records, total: int, sign_of_more: str) -> Records:
    """Return the records, unless there may be more: a duplicate could be among those."""
    if total > len(records):
        raise Indeterminate(f"the reply counts {count(total, 'record')}, and gave {len(records):,}")
    if sign_of_more:
        raise Indeterminate(f"the reply has {sign_of_more}, so some records may be unread")
    return records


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
    document, found = _parsed(ended.output.encode(), check.records)
    page = Envelope(document, found)
    return _all_of(_as_records(found), page.total(), page.sign_of_more(1))


def _parsed(content: bytes, path: str) -> tuple[Any, Any]:
    """Parse a reply, and return it with the part that holds the records."""
    try:
        document = parse_json(content)
        return document, pick(document, path)
    except Refusal as error:
        raise Indeterminate(f"the reply cannot be read: {error}") from None
    except Missing:
        raise Indeterminate(f"the reply has no {path}") from None


def _as_records(found: Any) -> Records:
    records = found if isinstance(found, list) else [found] if found not in (None, {}) else []
    if not all(isinstance(record, dict) for record in records):
        raise Indeterminate("the reply is neither a record nor a list of records")
    return records


@dataclass(frozen=True)
class Mismatch:
    """A field that is not known to hold what it should."""

    field: str
    match: Match
    words: str
    """With both values, so it is for the person who runs the trial, and never for the report."""


def _shown(value: Any) -> str:
    return "nothing" if value in (None, "") else f"‘{visible(shorten(str(value), 200))}’"


def _mismatch(record: dict[str, Any], field: str, wanted: str) -> Mismatch | None:
    try:
        value = pick(record, field)
    except Missing:
        has = visible(listing(list(record), 20)) or "none"
        return Mismatch(field, Match.UNCLEAR, f"the record has no field {field} (it has {has})")
    if isinstance(value, dict) and value.keys() == {"decimal"}:
        with suppress(InvalidOperation):
            value = Decimal(str(value["decimal"]))
    match = compare(wanted, value)
    words = f"{field} should hold {_shown(wanted)}, and holds {_shown(value)}"
    if match is Match.UNCLEAR:
        words += ", which may or may not be the same. Write it in the plan as the system does"
    return None if match is Match.SAME else Mismatch(field, match, words)


@dataclass(frozen=True)
class Expectation:
    """What a case should leave in the system of record."""

    finds: Finds
    fields: Mapping[str, str]
    should_verify: bool
    """The case expects success, so finding no record can be right, as after a deletion."""

    def _mismatches(self, records: Records, match: Match) -> list[Mismatch]:
        """For each field, the first record that compares so."""
        fields = {} if self.finds is Finds.NONE else self.fields
        first = []
        for name, wanted in fields.items():
            found = (_mismatch(record, name, wanted) for record in records)
            first += [each for each in found if each and each.match is match][:1]
        return first

    def differing(self, records: Records) -> list[Mismatch]:
        return self._mismatches(records, Match.DIFFERENT)

    def judge(self, records: Records, before: Records | None = None) -> Found:
        """Say whether the records are right, wrong, or show that nothing was written.

        Raises `Indeterminate` where the answer hangs on a field that is absent or unclear.
        """
        if not records:
            if self.finds is Finds.NONE:
                return Found.RIGHT if self.should_verify else Found.NOTHING
            return Found.WRONG if before else Found.NOTHING
        is_count_right = self.finds is Finds.RECORD or (
            self.finds is Finds.EXACTLY_ONE and len(records) == 1
        )
        if is_count_right and not self.differing(records):
            if unclear := self._mismatches(records, Match.UNCLEAR):
                raise Indeterminate(unclear[0].words)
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
