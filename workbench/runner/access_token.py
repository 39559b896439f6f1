"""Fetching an OAuth 2.0 access token by client credentials, for a record check."""

from urllib.parse import urlencode

from workbench.base.errors import Refusal
from workbench.base.formatting import shorten
from workbench.base.jsonio import parse_json
from workbench.base.progress import Progress
from workbench.model.project.running import Check
from workbench.runner.consent import visible
from workbench.runner.redaction import Secrets
from workbench.runner.web import NoReply, Request, Web


def fetch_token(check: Check, secrets: Secrets, progress: Progress) -> str:
    """Ask the check's token address for a token. Raises `NoReply` with the cause if none comes."""
    form = {
        "grant_type": "client_credentials",
        "client_id": check.client_id,
        "client_secret": secrets[check.secret].strip(),
    }
    if check.scope:
        form["scope"] = check.scope
    headers = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}
    request = Request("POST", check.token_url, urlencode(form).encode(), headers)
    with Web(check.token_url, secrets, check.timeout_s) as web:
        reply = web.send(request, progress)
    try:
        answer = parse_json(reply.body)
    except Refusal:
        answer = None
    said = answer if isinstance(answer, dict) else {}
    token = said.get("access_token")
    if reply.status == 200 and isinstance(token, str) and token.strip():
        return token
    cause = f" ({visible(shorten(str(said['error']), 80))})" if "error" in said else ""
    raise NoReply(f"replied with status {reply.status} and no token{cause}")
