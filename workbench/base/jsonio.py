"""Reading untrusted JSON, and the canonical form that digests are taken over."""

import json
from typing import Any

import pydantic_core

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.limits import MAX_DEPTH


def parse_json(content: bytes) -> Any:
    """Parse UTF-8 or UTF-16 JSON. The refusal gives the cause, for the caller to add the file."""
    if not content.strip():
        raise Refusal("it is empty")
    encoding = json.detect_encoding(content)
    try:
        content = content.decode(encoding).encode()
        # This parser, unlike the standard one, stops at 200 levels and at lone surrogates.
        return pydantic_core.from_json(content)
    except UnicodeError as error:
        raise Refusal(f"it is not valid {encoding} text") from error
    except ValueError as error:
        raise Refusal(_explain(str(error))) from error


def _explain(cause: str) -> str:
    if "recursion limit" in cause:
        return f"it is nested more than {MAX_DEPTH} levels deep"
    if cause.startswith("EOF"):
        return f"it is cut short ({cause.replace('EOF', 'the file ends')})"
    return f"it is not valid JSON ({cause})"


def canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def digest_of(value: Any) -> str:
    return sha256_bytes(canonical(value))


def readable(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
