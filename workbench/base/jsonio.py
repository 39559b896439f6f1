"""Reading untrusted JSON, and the canonical form that digests are taken over."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import jiter

from workbench.base.errors import Refusal
from workbench.base.files import CHUNK, sha256_bytes
from workbench.base.formatting import shorten
from workbench.base.json_size import refuse_oversized_json
from workbench.base.limits import MAX_ROWS, naming

_REPEATED_KEY = re.compile(r'Detected duplicate key "(.*)" (at line .*)', re.DOTALL)


def parse_json_file(content: bytes, name: str | Path) -> Any:
    """Parse a file's JSON. The refusal names the file."""
    try:
        return parse_json(content)
    except Refusal as error:
        raise naming(name, error) from error


def parse_json(content: bytes) -> Any:
    """Parse UTF-8 or UTF-16 JSON. The refusal gives the cause, for the caller to add the file."""
    if not content or content.isspace():
        raise Refusal("it is empty")
    encoding = json.detect_encoding(content)
    try:
        content = content if encoding == "utf-8" else content.decode(encoding).encode()
        if len(content) > MAX_ROWS and content.count(b",") + content.count(b"[") > MAX_ROWS:
            _measure(content)
        # The parser lets an empty list lie one level too deep. One more level around takes that up.
        with suppress(ValueError):
            (value,) = _parse(b"[%b]" % content)
            return value
        _measure(content)
        content.decode()
        return _parse(content)
    except UnicodeError as error:
        raise Refusal(f"it is not valid {encoding} text") from error
    except ValueError as error:
        raise Refusal(_explain(str(error))) from error


def _parse(content: bytes) -> Any:
    # Unlike the standard parser, this one stops at lone surrogates and at a repeated key.
    return jiter.from_json(content, catch_duplicate_keys=True)


def _measure(content: bytes) -> None:
    refuse_oversized_json(content[at : at + CHUNK] for at in range(0, len(content), CHUNK))


def _explain(cause: str) -> str:
    if repeated := _REPEATED_KEY.fullmatch(cause):
        return f"one object has the key ‘{shorten(repeated[1], 60)}’ twice ({repeated[2]})"
    if cause.startswith("EOF"):
        return f"it is cut short ({cause.replace('EOF', 'the file ends')})"
    return f"it is not valid JSON ({cause})"


_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def canonical(value: Any) -> bytes:
    return _CANONICAL.encode(value).encode()


def digest_of(value: Any) -> str:
    return sha256_bytes(canonical(value))


def digest_in_parts(value: Any) -> str:
    """Give what `digest_of` does, more slowly, but without holding a large value's whole text."""
    digest = hashlib.sha256()
    for part in _CANONICAL.iterencode(value):
        digest.update(part.encode())
    return digest.hexdigest()


def readable(value: Any) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
