"""Finds the finding codes in the source, since some rules are made only when they are broken."""

import ast
import re
import tomllib
from pathlib import Path

import workbench
from workbench.base.paths import shipped
from workbench.rules.finding import ROUND_RULES, SPRINT_RULES

_SEVERITY = re.compile(r"\b_?(BLOCKER|GAP|CONDITION|NOTE)\b")
_CODE = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_ROOT = Path(workbench.__file__).parent


def codes_in(source):
    """The first text that looks like a code, in each call that is also given a severity."""
    for node in ast.walk(ast.parse(source)) if _SEVERITY.search(source) else ():
        if not isinstance(node, ast.Call):
            continue
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        plain = (a for a in given if isinstance(a, ast.Name | ast.Attribute | ast.IfExp))
        if any(_SEVERITY.search(ast.unparse(argument)) for argument in plain):
            texts = (str(a.value) for a in given if isinstance(a, ast.Constant) and a.value)
            yield from list(filter(_CODE.fullmatch, texts))[:1]


def finding_codes():
    """For each code in the source or in resources/, the full codes that it may stand for.

    A method's codes take its folder's name as a prefix, and those of shared code any method's.
    """
    methods = {path.parent.name for path in _ROOT.glob("methods/*/method.py")}
    defined = shipped("resources", "methods").glob("*.toml")
    found = [
        {code} for path in defined for code in tomllib.loads(path.read_text("utf-8"))["findings"]
    ]
    found += [{code} for code in (*SPRINT_RULES, *ROUND_RULES)]
    for path in sorted(_ROOT.rglob("*.py")):
        package, *folders = path.relative_to(_ROOT).parts
        prefixes = (methods.intersection(folders) or methods) if package == "methods" else ()
        for code in codes_in(path.read_text("utf-8")):
            full = {f"{name}-{code.removeprefix(f'{name}-')}" for name in prefixes}
            found.append(full or {code})
    return found
