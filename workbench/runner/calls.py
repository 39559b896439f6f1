"""Putting one vector or question to the system under test, over HTTP or through a command."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from workbench.base import clock
from workbench.base.errors import Cancelled, Refusal
from workbench.base.jsonio import parse_json
from workbench.base.progress import Progress
from workbench.base.shell import command_line
from workbench.methods.common.columns import Failure
from workbench.model.project.running import Reach, Target, Verb
from workbench.runner.placeholders import PLACEHOLDER, fill, fill_address, fill_command, unfilled
from workbench.runner.process import Ending, Launcher, launch_lines
from workbench.runner.redaction import Secrets
from workbench.runner.replies import unfinished
from workbench.runner.shells import refuse_values_in_code
from workbench.runner.web import NoReply, Request, TimedOut, Web, credential, secret_line

CREDENTIAL_VARIABLE = "WORKBENCH_CREDENTIAL"
_ALL_VALUES = '{"id": "{{id}}", "input": "{{input}}", "sources": "{{sources}}"}'
_KEPT_HEADERS = ("content-type", "date", "retry-after", "etag", "last-modified", "x-request-id")


@dataclass(frozen=True)
class CallInput:
    """What is sent to the system under test. What is expected of the reply never is."""

    id: str
    input: str
    sources: str = ""
    identity: str = ""

    @property
    def values(self) -> dict[str, str]:
        return vars(self) | {"question": self.input}


class Call(BaseModel):
    """A request and its reply as they are kept: without credentials."""

    sent_to: str
    request: str
    identity: str
    at: datetime
    status: int | None = None
    """The HTTP status, or the command's exit code."""
    headers: dict[str, str] = {}
    reply: str = ""
    seconds: float | None = None
    """As long as the asker waited: to the last byte or the time-out, with every retry."""
    throttled: int = 0
    waited_s: float = 0
    failure: Failure | None = None
    detail: str = ""
    is_forbidden: bool = False


def _template(target: Target) -> Any:
    """Parse the request's JSON template. None where nothing is sent beside the address."""
    if target.via is not Reach.COMMAND and target.verb is Verb.GET:
        return None
    text = target.request or (_ALL_VALUES if target.via is Reach.COMMAND else "")
    try:
        return parse_json(text.encode())
    except Refusal as error:
        raise Refusal(
            f'The request should be JSON, such as {{"question": "{{{{input}}}}"}}, but {error}.'
        ) from error


def _filled(node: Any, values: Mapping[str, str]) -> Any:
    """Fill the placeholders in parsed JSON, so that no value can change its shape."""
    if isinstance(node, dict):
        return {key: _filled(value, values) for key, value in node.items()}
    if isinstance(node, list):
        return [_filled(item, values) for item in node]
    return fill(node, values) if isinstance(node, str) else node


def _same_host(one: str, other: str) -> bool:
    return urlsplit(one)[:2] == urlsplit(other)[:2]


def target_lines(
    target: Target, project: Path, asked: Sequence[CallInput]
) -> list[tuple[str, str]]:
    """Describe a target for the user's consent. Refuses one that could not be called."""
    is_command, template = target.via is Reach.COMMAND, _template(target)
    if not (target.command if is_command else target.url):
        raise Refusal(f"The target has no {'command' if is_command else 'address'}.")
    if is_command:
        if PLACEHOLDER.search(target.command[0]):
            raise Refusal("The program must be written out, or a question would choose it.")
        for values in [each.values for each in asked] or [{}]:
            refuse_values_in_code(target.command, values)
        lines = [("Run", command_line(target.command)), *launch_lines(target, project)]
    else:
        lines = [("Call", f"{target.verb.label} {target.url}")]
        lines += [("Header", f"{name}: {value}") for name, value in target.headers.items()]
    if template is not None:
        lines.append(("Sending", json.dumps(template, ensure_ascii=False)))
    known = unfilled(*CallInput("", "").values)
    used = {name for _, text in lines for name in PLACEHOLDER.findall(fill(text, known))}
    if not used & {"input", "question", "id"}:
        raise Refusal("The request asks nothing. Put {{input}} where the question belongs.")
    if target.stamp_url:
        lines.append(("Stamp", f"GET {target.stamp_url}"))
    return [*lines, *_secret_lines(target)]


def _secret_lines(target: Target) -> Iterator[tuple[str, str]]:
    for identity, name in {"The ordinary user": target.secret, **target.identities}.items():
        if not name:
            how = "no credential"
        elif target.via is Reach.COMMAND:
            how = f"{CREDENTIAL_VARIABLE} gets the secret {name}"
        else:
            how = secret_line(target.url, target.secret_header, name)
        yield "As", f"{identity}: {how}"


def _with_ending(call: Call) -> Call:
    """Name the failure where a model says that it did not finish its answer."""
    if call.failure in (None, Failure.ERROR) and (ending := unfinished(call.reply)):
        call.failure, call.detail = ending
        call.is_forbidden = False  # A filter's 403 says nothing of the asker's rights.
    return call


class Caller:
    """Sends questions to one target, with the credential of each identity."""

    def __init__(self, target: Target, project: Path) -> None:
        self._target = target
        self._project = project
        self._template = _template(target)
        launched = target.secrets.values() if target.via is Reach.COMMAND else ()
        self.secrets = Secrets.read([target.secret, *target.identities.values(), *launched])

    def ask(self, asking: CallInput, progress: Progress) -> Call:
        target, values = self._target, asking.values
        secret = target.identities[asking.identity] if asking.identity else target.secret
        body = "" if self._template is None else json.dumps(_filled(self._template, values))
        if target.via is Reach.COMMAND:
            return _with_ending(self._run(asking, body, secret, progress))
        headers = {name: fill(value, values) for name, value in target.headers.items()}
        if body and "content-type" not in map(str.lower, headers):
            headers["Content-Type"] = "application/json"
        url = fill_address(target.url, values)
        request = Request(
            target.verb.label, url, body.encode(), headers, self._credential_header(secret)
        )
        return _with_ending(self._send(request, asking.identity, progress))

    def stamp(self, progress: Progress) -> Call:
        """Fetch the build stamp of the system's index."""
        url = self._target.stamp_url
        is_own = self._target.via is not Reach.COMMAND and _same_host(url, self._target.url)
        hidden = self._credential_header(self._target.secret) if is_own else {}
        request = Request("GET", url, headers={"Cache-Control": "no-cache"}, credentials=hidden)
        return self._send(request, "", progress)

    def _credential_header(self, secret: str) -> dict[str, str]:
        return credential(self._target.secret_header, self.secrets[secret]) if secret else {}

    def _begin(self, sent_to: str, body: str, identity: str) -> Call:
        sent_to, body = map(self.secrets.clean_text, (sent_to, body))
        return Call(sent_to=sent_to, request=body, identity=identity, at=clock.now())

    def _send(self, request: Request, identity: str, progress: Progress) -> Call:
        call = self._begin(f"{request.method} {request.url}", request.body.decode(), identity)
        try:
            with Web(request.url, self.secrets, self._target.timeout_s) as web:
                began = time.perf_counter()
                try:
                    reply = web.send(request, progress)
                finally:
                    call.seconds = time.perf_counter() - began
        except NoReply as error:
            call.failure = Failure.TIMEOUT if isinstance(error, TimedOut) else Failure.UNREACHABLE
            call.detail = f"The system {error}."
            return call
        call.status, call.reply = reply.status, reply.body.decode(errors="replace")
        call.headers = {name: v for name, v in reply.headers.items() if name in _KEPT_HEADERS}
        call.throttled, call.waited_s = reply.throttled, reply.waited_s
        if not 200 <= reply.status < 300:
            call.failure = Failure.RATE_LIMITED if reply.status == 429 else Failure.ERROR
            call.detail = f"The system replied with status {reply.status}."
            call.is_forbidden = reply.status == 403
        return call

    def _run(self, asking: CallInput, body: str, secret: str, progress: Progress) -> Call:
        target = self._target
        command = fill_command(target.command, asking.values)
        launch = {
            "secrets": target.secrets | ({CREDENTIAL_VARIABLE: secret} if secret else {}),
            # An asker with no credential must not inherit one.
            "environment": target.environment | {CREDENTIAL_VARIABLE: ""},
        }
        launcher = Launcher(target.model_copy(update=launch), self._project, self.secrets)
        call = self._begin(command_line(command), body, asking.identity)
        ended = launcher.run(command, target.timeout_s, progress, given=body.encode())
        if ended.how is Ending.CANCELLED:
            raise Cancelled
        call.status, call.reply, call.seconds = ended.code, ended.output, ended.seconds
        if not ended.succeeded:
            call.failure = Failure.TIMEOUT if ended.how is Ending.TIMED_OUT else Failure.ERROR
            call.detail = f"The command {ended.describe()}."
        return call
