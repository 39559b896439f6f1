"""Keeping values out of the part of a command that a shell or an interpreter reads as code.

After a program that runs code or other programs, a value may stand only where a form listed here
is known to make it data. Any other spelling is refused, so none has to be foreseen.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from workbench.base.errors import Refusal
from workbench.runner.placeholders import PLACEHOLDER

_HARMLESS = ("trial", "trial_id")
_PLAIN_AROUND = re.compile(r"[\w.,:/\\@+=?&%#~-]*")
_PLAIN_VALUE = re.compile(r"[\w .,:/@+=?-]*")

# A form is a pattern over the arguments, each followed by a space. What comes after it is data.
_WORD = r"[^-+\s]\S* "
# A value may choose among files, but cannot start the name, where it could become an option.
_FILE = r"(?P<file>(?:\{\{(?:bundle|run_dir)\}\}|(?!\{\{)[^-+\s])\S* )"
_END = r"(?:-- )?"
_VARIABLES = r"(?P<variables>(?:(?!\w*ENV=|LD_|DYLD_|\w*OPT(?:ION)?S?=|PS4=)\w+=\S* )*+)(?!\S*=)"
_NO_FORM = r"(?!)"


def _shell_options(letters: str) -> str:
    short = rf"[-+][{letters}]+ |[-+][{letters}]*o [a-z]+ "
    return rf"(?:{short}|--(?:login|noprofile|norc|posix) )*+{_END}"


_POWERSHELL_OPTIONS = (
    r"(?i:-(?:NoProfile|nop|NonInteractive|noni|NoLogo|Sta|Mta) "
    r"|-(?:ExecutionPolicy|ep|WindowStyle) \w+ )*+"
)
# After a shell's code comes the name that it gives itself, as the second sh in `sh -c CODE sh`.
_SHELL_CODE = rf"{_shell_options('aeflnuvxc')}{_WORD}(?P<own_name>\S+ )?"
_FORMS = {
    r"(r?ba|da|a|z|k|mk|pdk|ok|lk|ya|po|hu)?sh": (
        rf"{_shell_options('aeflnuvx')}{_FILE}|{_SHELL_CODE}"
    ),
    r"pythonw?|pyw?|pypy": (
        rf"(?:-[BbEIOPqsSuv]+ |-3[\d.]* |-[XW] ?\S+ )*+(?:{_FILE}|-[BbEIOPqsSuv]*[cm] \S+ )"
    ),
    # These go on reading options after their code, until `--`.
    r"node(js)?|perl|ruby": rf"(?:-[wT] |--[\w-]+=\S+ |--no-[\w-]+ )*+(?:{_FILE}|-[eE] \S+ -- )",
    r"t?csh|fish|nu|xonsh|php|lua(jit)?|tclsh|rscript|osascript|expect|groovy|julia": _FILE,
    r"[cw]script": rf"(?://\S+ )*+{_FILE}",
    r"[gmn]?awk": rf"-f {_FILE}-- ",
    r"powershell": rf"{_POWERSHELL_OPTIONS}(?i:-File|-f) {_FILE}",
    r"pwsh(-preview)?": rf"{_POWERSHELL_OPTIONS}(?:(?i:-File|-f) |(?=\S+\.ps1 )){_FILE}",
    r"env": rf"(?:-i |-[uC] \S+ )*+{_END}{_VARIABLES}{_FILE}",
    r"sudo|doas": rf"(?:-[nEH]+ |-[nEH]*[ug] \S+ |--user=\S+ )*+{_END}{_VARIABLES}{_FILE}",
    r"runuser": rf"-u \S+ -- {_FILE}",
    r"wsl": rf"(?:-[du] \S+ )*+(?:-e|--exec) {_FILE}",
    r"timeout|flock|chroot": rf"(?:-[nx] |-[ksw] \S+ |--[\w-]+=\S+ )*+{_WORD}{_FILE}",
    r"nohup|nice|setsid|stdbuf|time|busybox": rf"(?:-n -?\d+ |-[ioe][L0] |-[pw] )*+{_END}{_FILE}",
    r"xvfb-run": rf"(?:-[ad] |-[ns] \S+ |--auto-servernum |--[\w-]+=\S+ )*+{_FILE}",
    # These join their arguments into a line of code.
    r"cmd|ssh|plink|winrs|su|sg|runas|watch|script|xargs|parallel|tmux|mshta": _NO_FORM,
}


def _form_of(program: str) -> str | None:
    name = re.sub(r"[\d.-]*(\.exe|\.com)?$", "", program.lower(), count=1)
    return next((form for names, form in _FORMS.items() if re.fullmatch(names, name)), None)


def _spelt(arguments: Sequence[str]) -> str:
    """Write the arguments as the forms expect them: each as one word, and then a space."""
    tidy = (PLACEHOLDER.sub(r"{{\1}}", argument) for argument in arguments)
    return "".join((re.sub(r"\s", "_", argument) or "_") + " " for argument in tidy)


def _not_data(text: str, known: re.Match[str] | None) -> str:
    """The part of the arguments that their form does not show to be data."""
    if known is None:
        return text
    data = [known.span(name) for name in known.groupdict()]
    return "".join(c for at, c in enumerate(known[0]) if not any(a <= at < b for a, b in data))


def _code_in(command: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each program that runs code, with what it may read as code, behind any wrapper."""
    first = _spelt(command[:1])
    yield "The system", _not_data(first, re.match(_FILE, first))
    own_name_at = None
    for place, argument in enumerate(command):
        program = re.split(r"[/\\]", argument)[-1].strip()
        if place != own_name_at and (form := _form_of(program)):
            rest = _spelt(command[place + 1 :])
            known = re.match(form, rest)
            yield program, _not_data(rest, known)
            if known and known.groupdict().get("own_name"):
                own_name_at = place + known[0].count(" ")


def refuse_values_in_code(command: Sequence[str], values: Mapping[str, str]) -> None:
    """Refuse a command in which a placeholder's value could be run."""
    for program, code in _code_in(command):
        for name in PLACEHOLDER.findall(code):
            if name not in _HARMLESS:
                raise Refusal(
                    f"{program} would read the value of {{{{{name}}}}} as code, or is called in a "
                    "way that does not rule that out. Pass it as an argument of its own, to a "
                    f"script or as in: sh -c 'post \"$1\"' sh {{{{{name}}}}}"
                )
    # Any program may take a line of code, such as a query, as one argument.
    for argument in command:
        if not _PLAIN_AROUND.fullmatch(PLACEHOLDER.sub("", argument)):
            for name in PLACEHOLDER.findall(argument):
                if not _PLAIN_VALUE.fullmatch(PLACEHOLDER.sub("", values.get(name, ""))):
                    raise Refusal(
                        f"The value of {{{{{name}}}}} has a quote or another special character, "
                        "and stands inside a longer text, which the program may read as code. "
                        "Pass it as an argument of its own."
                    )
