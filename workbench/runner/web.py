"""One HTTP exchange with the host that was agreed, and with no other."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

from workbench.base import clock
from workbench.base.files import Closable
from workbench.base.http_client import is_loopback, open_client
from workbench.base.progress import Progress
from workbench.runner.redaction import Secrets
from workbench.runner.waiting import pause, within

if TYPE_CHECKING:
    import httpx

MOST_REPLY = 16 << 20
_MOST_REDIRECTS = 5
_MOST_RETRIES = 5
_LONGEST_WAIT_S = 300


class NoReply(Exception):
    """A call got no reply. The message follows the name of what was called, with no secret."""


class TimedOut(NoReply):
    pass


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Headers that are never kept."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    """With secrets taken out."""
    url: str
    """The address that replied, after any redirect."""
    throttled: int = 0
    """How often the server said to come back later."""
    waited_s: float = 0


def credential(header: str, value: str) -> dict[str, str]:
    """Make the header that carries a secret. A bare token in Authorization is a bearer token."""
    value = value.strip()
    is_bare = header.lower() == "authorization" and " " not in value
    return {header: f"Bearer {value}" if is_bare else value}


def secret_line(url: str, header: str, name: str) -> str:
    exposed = url.lower().startswith("http:") and not is_loopback(url)
    warning = ", which travels UNENCRYPTED" if exposed else ""
    return f"{header} gets the secret {name}{warning}"


class Web(Closable):
    """An HTTP client. Use one for each identity, since it keeps cookies and connections."""

    def __init__(self, url: str, secrets: Secrets, timeout_s: float) -> None:
        self._secrets = secrets
        self._timeout_s = timeout_s
        try:
            self._client = open_client(url, timeout_s)
        except (OSError, ValueError, ImportError) as error:
            raise NoReply(
                f"cannot be called with these proxy and certificate settings ({error})"
            ) from error

    def close(self) -> None:
        self._client.close()

    def send(self, request: Request, progress: Progress) -> Reply:
        """Send a request, waiting as a busy server asks. Its last refusal is the reply."""
        waited = 0.0
        for attempt in range(_MOST_RETRIES + 1):
            reply = self._attempt(request, progress)
            wait = _wait_asked(reply, attempt)
            if wait is None or wait > _LONGEST_WAIT_S or attempt == _MOST_RETRIES:
                break
            pause(wait, progress)
            waited += wait
        return replace(reply, throttled=attempt, waited_s=waited)

    def _attempt(self, request: Request, progress: Progress) -> Reply:
        import httpx

        try:
            return within(self._timeout_s, progress, lambda: self._exchange(request))
        except (TimeoutError, httpx.TimeoutException):
            raise TimedOut(f"gave no whole reply within {self._timeout_s:g} s") from None
        except (httpx.LocalProtocolError, UnicodeError):
            # The library's message would quote the header.
            raise NoReply("could not be called: a header holds what HTTP cannot carry") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = self._secrets.clean_text(str(error) or type(error).__name__)
            raise NoReply(f"could not be reached ({cause})") from None

    def _exchange(self, request: Request) -> Reply:
        headers = {**request.headers, **request.credentials}
        sent = self._client.build_request(
            request.method, request.url, content=request.body or None, headers=headers
        )
        agreed = _origin(sent.url)
        began = time.perf_counter()
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._client.send(sent, stream=True)
            try:
                if response.next_request is None:
                    body = self._secrets.clean(self._body(response, began))
                    kept = {k: self._secrets.clean_text(v) for k, v in response.headers.items()}
                    return Reply(response.status_code, kept, body, str(sent.url))
            finally:
                response.close()
            sent = response.next_request
            if _origin(sent.url) != agreed:
                elsewhere = self._secrets.clean_text(_origin(sent.url))
                raise NoReply(f"redirected to {elsewhere}, which was not agreed and not called")
            if sent.method != response.request.method and response.status_code != 303:
                raise NoReply(f"redirected with {response.status_code}, which drops the question")
        raise NoReply(f"redirected more than {_MOST_REDIRECTS} times")

    def _body(self, response: "httpx.Response", began: float) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MOST_REPLY:
                raise NoReply(f"replied with more than {MOST_REPLY >> 20} MiB")
            if time.perf_counter() - began > self._timeout_s:
                raise TimeoutError
        return bytes(body)


def _origin(url: "httpx.URL") -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def linked_address(base: str, link: str) -> str:
    """Resolve a reply's link. One that leads to another scheme, host or port is not followed."""
    import httpx

    try:
        agreed = httpx.URL(base)
        linked = agreed.join(link)
    except (httpx.InvalidURL, ValueError):
        raise NoReply("links to a next page whose address cannot be read") from None
    if _origin(linked) != _origin(agreed) or linked.userinfo:
        raise NoReply(f"has its next page at {_origin(linked)}, which was not agreed or called")
    return str(linked)


def _wait_asked(reply: Reply, attempt: int) -> float | None:
    asked = reply.headers.get("retry-after", "").strip()
    if reply.status != 429 and not (reply.status == 503 and asked):
        return None
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        until = parsedate_to_datetime(asked)
        until = until if until.tzinfo else until.replace(tzinfo=UTC)
        return max(0, (until - clock.now()).total_seconds())
    return float(2**attempt)
