"""Keeping values out of the part of a command that a shell or an interpreter reads as code."""

import re
from collections.abc import Iterator, Sequence

from workbench.base.errors import Refusal
from workbench.runner.placeholders import PLACEHOLDER

_HARMLESS = ("trial", "trial_id")
# A program's name, the option that brings its code, and whether all that follows is code too.
_READERS = (
    (r"(ba|da|a|z|k|c|tc|fi)?sh|su|python[\d.]*|py", r"-[A-Za-z]*c|--command", False),
    (r"node|perl|ruby|osascript", r"-[a-z]*[eE]|--eval", False),
    (r"cmd", r"/[cCkK]", True),
    (r"powershell|pwsh", r"(?i)-c(o(m(m(a(nd?)?)?)?)?)?", True),
)


def _code_in(command: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield each interpreter with its code, also after another program, as in `env sh -c`."""
    for place, argument in enumerate(command):
        program = re.split(r"[/\\]", argument)[-1].lower().removesuffix(".exe")
        rest = command[place + 1 :]
        if program == "ssh" and place == 0:
            yield program, rest
        for name, option, takes_all in _READERS:
            for at, each in enumerate(rest if re.fullmatch(name, program) else ()):
                if re.fullmatch(option, each):
                    yield program, rest[at + 1 : None if takes_all else at + 2]
                    break
                if re.search(r"\.(sh|py|js|pl|rb|ps1)$", each) or each == "-m":
                    break  # The options from here on are the script's own.


def refuse_values_in_code(command: Sequence[str]) -> None:
    for program, code in _code_in(command):
        for name in PLACEHOLDER.findall(" ".join(code)):
            if name not in _HARMLESS:
                raise Refusal(
                    f"{program} would read the value of {{{{{name}}}}} as code. Pass it as an "
                    "argument of its own, to a script or as in: sh -c 'post \"$1\"' sh "
                    f"{{{{{name}}}}}"
                )
