"""Reading a reply through the target's field mapping. What cannot be read is malformed."""

import html
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.methods.common.columns import Failure, in_utc
from workbench.model.project.running import Target
from workbench.runner.json_paths import Missing, pick, without_code_fence

_YES_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MILLISECONDS_FROM = 1e11
_HIGHLIGHTING = re.compile(r"</?[A-Za-z][^<>]*>|[*`\u00ad\u200b]")
_ENDING_PATHS = (
    *("choices.0.finish_reason", "finish_reason", "stop_reason", "done_reason", "error.code"),
    *("incomplete_details.reason", "candidates.0.finishReason"),
)
_ENDINGS = {
    Failure.TRUNCATED: (
        ("length", "max_tokens", "max_output_tokens", "model_length"),
        "The answer was cut off at the model's limit of tokens",
    ),
    Failure.TOOL_CALL: (
        ("tool_calls", "function_call", "tool_use"),
        "The model asked to call a tool, and gave no final answer",
    ),
    Failure.FILTERED: (
        ("content_filter", "content_policy_violation", "safety", "prohibited_content"),
        "A content filter stopped the question or its answer",
    ),
}


class Malformed(Exception):
    """A reply that cannot be read. The message follows "The reply", and quotes none of it."""


def unfinished(reply: str) -> tuple[Failure, str] | None:
    """Why a model did not finish its answer, with a sentence, where its reply says so."""
    try:
        document = parse_json(reply.encode())
    except Refusal:
        return None
    for path in _ENDING_PATHS:
        with suppress(Missing):
            said = str(pick(document, path)).lower()
            for failure, (reasons, words) in _ENDINGS.items():
                if said in reasons:
                    return failure, f"{words} ({said})."
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


class MappedReply:
    """A reply's values by field. One that is absent is None; one of the wrong kind raises."""

    def __init__(self, reply: str, target: Target) -> None:
        self._target = target
        try:
            self._json = parse_json(reply.encode())
        except Refusal as error:
            raise Malformed(f"cannot be read: {error}") from None

    def _value(self, name: str, *, needed: bool = False) -> Any:
        path = getattr(self._target.reply, name)
        try:
            return pick(self._json, path) if path else None
        except Missing:
            if needed:
                raise Malformed(f"has no {path}") from None
            return None

    def _wrong(self, name: str, wanted: str) -> Malformed:
        return Malformed(f"does not hold {wanted} at {getattr(self._target.reply, name)}")

    def _as_text(self, name: str, value: Any) -> str:
        if isinstance(value, dict | list):
            raise self._wrong(name, "text")
        return value.strip() if isinstance(value, str) else json.dumps(value)

    def text(self, name: str) -> str | None:
        value = self._value(name)
        return None if value is None else self._as_text(name, value) or None

    def texts(self, name: str) -> list[str]:
        value = self._value(name)
        values = value if isinstance(value, list) else [value]
        return [self._as_text(name, each) for each in values if each is not None]

    def yes_no(self, name: str, *, needed: bool = False) -> bool | None:
        value = self._value(name, needed=needed)
        if value is not None and str(value).lower() not in _YES_NO:
            raise self._wrong(name, "true or false")
        return None if value is None else _YES_NO[str(value).lower()]

    def number(self, name: str, most: float = 1e12, *, needed: bool = False) -> float | None:
        value = self._value(name, needed=needed)
        if value is None and not needed:
            return None
        with suppress(TypeError, ValueError, OverflowError):
            if not isinstance(value, bool) and 0 <= float(value) <= most:
                return float(value)
        raise self._wrong(name, f"a number from 0 to {most:g}")

    def moment(self, name: str) -> datetime | None:
        """Read a time, given as ISO 8601 or as seconds or milliseconds since 1970."""
        value = self._value(name)
        if value is None:
            return None
        with suppress(ValueError, OverflowError, OSError):
            if type(value) in (int, float) and math.isfinite(value):
                seconds = value / 1000 if value > _MILLISECONDS_FROM else value
                return datetime.fromtimestamp(seconds, UTC)
            return in_utc(datetime.fromisoformat(str(value))).astimezone(UTC)
        raise self._wrong(name, "a time")

    def json_text(self, name: str, checked: Callable[[str], str], wanted: str) -> str | None:
        """The value as JSON. `checked` raises a ValueError if that is not what is `wanted`."""
        value = self._value(name)
        try:
            return None if value is None else checked(json.dumps(value))
        except ValueError:
            raise self._wrong(name, wanted) from None

    def is_refusal(self) -> bool:
        """Whether the system declined. An empty answer is no refusal: it has to say so."""
        if self.text("refusal_message") or self.yes_no("refused", needed=True):
            return True
        answer = self.text("answer")
        if answer is None:
            raise self._wrong("answer", "an answer")
        phrases = filter(None, map(_plain, self._target.refusal_phrases))
        return _plain(answer).startswith(tuple(phrases))


def _strings(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
        yield html.unescape(_HIGHLIGHTING.sub("", node))
        with suppress(Refusal):
            if (inner := without_code_fence(node).lstrip("\ufeff \t\r\n")).startswith(("{", "[")):
                yield from _strings(parse_json(inner.encode(errors="replace")))
    elif isinstance(node, dict | list):
        for item in [*node, *node.values()] if isinstance(node, dict) else node:
            yield from _strings(item)


def mentions(reply: str, text: str, *, as_name: bool = False) -> bool:
    """Whether the text is anywhere in the reply. As a name, doc-1 is not found in doc-12."""
    wanted = re.escape(_plain(text))
    pattern = re.compile(rf"(?<![\w-]){wanted}(?![\w-])" if as_name else wanted)
    return bool(wanted) and any(pattern.search(_plain(part)) for part in _strings(reply))
