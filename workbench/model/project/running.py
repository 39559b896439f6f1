"""How the workbench runs trials and collects results itself.

This holds commands and addresses, so a scrubbed pack leaves it out. Agreement to run them is no
part of a project.

A command is a program and its arguments. Text may hold placeholders, written `{{name}}`.
"""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from workbench.base.formatting import Labelled
from workbench.base.process.plugins import plugins
from workbench.base.records import Name, Observed, Record
from workbench.model.project.method_settings import with_sections

_PASSWORD = re.compile(
    r"://[^/@:]*:[^/]*@|[?&;](password|passwd|pwd|api[-_]?key|access_token)=", re.IGNORECASE
)
_CREDENTIAL = re.compile(r"authorization|cookie|api[-_]?key|token$", re.IGNORECASE)


def _without_password(address: str) -> str:
    if _PASSWORD.search(address):
        raise ValueError("This holds a password. Put that in the keyring, and name the secret")
    return address.strip()


def _web_address(address: str) -> str:
    address = _without_password(address)
    parts = urlsplit(address)
    if address and (parts.scheme not in ("http", "https") or not parts.hostname):
        raise ValueError("This should start with http:// or https:// and a host")
    if "{{" in parts.netloc or "@" in parts.netloc:
        raise ValueError("The host must be written out, with no placeholder or user name")
    return address


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("A name has letters, digits and underscores, and starts with no digit")
    return name


def _header(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise ValueError("A header's name has letters, digits and hyphens")
    return name


def _without_credentials(headers: dict[str, str]) -> dict[str, str]:
    if any(_CREDENTIAL.search(name) for name in headers):
        raise ValueError("A credential goes in the keyring. Name its secret and its header")
    return headers


Command = tuple[Observed, ...]
Identifier = Annotated[Observed, AfterValidator(_identifier)]
Header = Annotated[Observed, AfterValidator(_header)]
Headers = Annotated[dict[Header, Observed], AfterValidator(_without_credentials)]
WebAddress = Annotated[Observed, AfterValidator(_web_address)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class Via(Labelled):
    NONE = "none", "No check"
    SQL = "sql", "Read-only SQL query"
    HTTP = "http", "HTTP GET"
    COMMAND = "command"


class Finds(Labelled):
    """What a check must find."""

    EXACTLY_ONE = "exactly-one", "Exactly one record"
    RECORD = "record", "At least one record"
    NONE = "none", "No record"


class Check(Record):
    """A look at the system of record that does not go through the tool under test."""

    via: Via = Via.NONE
    database: Annotated[Observed, AfterValidator(_without_password)] = ""
    """A SQLite file, or a SQLAlchemy URL."""
    query: Observed = ""
    """One SELECT. It takes the case's parameters as `:name`."""
    url: WebAddress = ""
    not_found_is_absent: bool = False
    """A 404 means that there is no record. Otherwise it is as likely a mistyped address."""
    command: Command = ()
    records: Observed = ""
    """The dotted path of the records in a JSON reply. Empty where the reply is the records."""
    secret: Observed = ""
    """The keyring name of the database's password, the GET's token, or the client's secret."""
    secret_header: Header = "Authorization"
    headers: Headers = {}
    token_url: WebAddress = ""
    """Where the GET's token is fetched by OAuth 2.0 client credentials, if it is."""
    client_id: Observed = ""
    scope: Observed = ""
    finds: Finds = Finds.EXACTLY_ONE
    fields: dict[Observed, Observed] = {}
    """What each record must hold."""
    wait_s: float = Field(default=0, ge=0, le=300)
    """Between the run and the check, for a system that saves late."""
    timeout_s: Seconds = 30


class CasePlan(Record):
    """What is left empty here is taken from the campaign."""

    parameters: dict[Identifier, Observed] = {}
    reset: Command = ()
    inject: Command = ()
    restore: Command = ()
    """Takes the fault away again, before the check."""
    command: Command = ()
    check: Check | None = None
    finds: Finds | None = None
    fields: dict[Observed, Observed] = {}
    met_before: bool = False
    """The case starts with its check already met, as one that only reads does."""


class Tool(Labelled):
    """Where a trial's outcome is read from."""

    ANY = "any", "Any tool: its exit code and last line"
    FLOW = "openadapt-flow", "openadapt-flow: its run report"


class Launch(Record):
    """What every command of a plan is started with."""

    folder: Observed = ""
    """Where commands start and relative paths lead from. Empty means the project's folder."""
    environment: dict[Identifier, Observed] = {}
    secrets: dict[Identifier, Observed] = {}
    """The keyring name of the value for each variable."""


class FlowPreset(Record):
    """From these the command is made, where the campaign gives none of its own."""

    program: Observed = "openadapt-flow"
    url: WebAddress = ""
    """The application that the engine drives."""


class Campaign(Launch):
    tool: Tool = Tool.ANY
    flow: FlowPreset = FlowPreset()
    command: Command = ()
    parameter_flag: Observed = ""
    """Where given, the command gets this and `name=value` for each parameter."""
    bundle: Observed = ""
    """The file or folder that the command runs. Its hash binds each trial to it."""
    halt_codes: tuple[int, ...] = ()
    """Exit codes by which the tool says that it stopped on purpose."""
    timeout_s: Seconds = 300
    reset: Command = ()
    check: Check = Check()
    cases: dict[Name, CasePlan] = {}


class Reach(Labelled):
    NONE = "none", "Not set up"
    HTTP = "http", "HTTP endpoint"
    OPENAI = "openai", "OpenAI-compatible endpoint"
    COMMAND = "command", "Local command"


class Verb(Labelled):
    POST = "post", "POST"
    GET = "get", "GET"


class ReplyPaths(Record):
    """Where each value is in a JSON reply, as a dotted path. Empty where the reply has none."""

    answer: Observed = ""
    refused: Observed = ""
    """True or false."""
    refusal_message: Observed = ""
    """Any text here is a refusal."""
    sources: Observed = ""
    cited_text: Observed = ""
    result_count: Observed = ""
    built_at: Observed = ""
    """The index's build stamp: in each reply, or in the reply from `stamp_url`."""
    confidence: Observed = ""
    justification: Observed = ""
    claims: Observed = ""
    escalated: Observed = ""
    human_decision: Observed = ""
    escalation_s: Observed = ""


class Target(Launch):
    """A system under test, to which vectors or questions are put."""

    via: Reach = Reach.NONE
    url: WebAddress = ""
    verb: Verb = Verb.POST
    model: Observed = ""
    """For an OpenAI-compatible endpoint."""
    command: Command = ()
    request: Observed = ""
    """JSON with placeholders in its strings: the body of a POST, or a command's input."""
    headers: Headers = {}
    secret: Observed = ""
    """The keyring name of the ordinary user's credential."""
    secret_header: Header = "Authorization"
    identities: dict[Name, Observed] = {}
    """The keyring name of each other asker's credential. Empty for one who has none."""
    reply: ReplyPaths = ReplyPaths()
    refusal_phrases: tuple[Observed, ...] = ()
    """An answer that starts with one of these is a refusal."""
    stamp_url: WebAddress = ""
    rate_limit_on: bool | None = None
    """An ordinary user's rate limit applies. A 429 shows that it does."""
    timeout_s: Seconds = 60
    pause_s: float = Field(default=0, ge=0, le=3600)
    result_set: Name = "collected"
    """Only what this set lacks is asked. A new name asks everything again."""


@with_sections({plugin.name: Target() for plugin in plugins() if plugin.collects})
class Running(Record):
    campaign: Campaign = Campaign()
