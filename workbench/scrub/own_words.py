"""The workbench's own wording, which is in every pack and gives nothing away.

It is read from the constants of the compiled modules, the definitions of findings and methods,
and the shipped templates. A list kept by hand would fall behind with each new sentence, and the
scan would then stop honest exports. Docstrings and comments are never printed, and do not count.
"""

import calendar
import importlib.util
import inspect
import pkgutil
import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

from workbench.base.paths import shipped

_PRINTING = ("base", "model", "document", "rules", "methods", "decision", "report", "pack")
_READING = ("storage", "readers", "scrub")
# These speak only to the consultant, or to nobody, so no pack holds their words.
_NEVER_PACKED = ("actions", "collect", "commands", "page", "allow_list")
_DEFINITIONS = ("findings", "methods")
_TEXT_FILES = (".html", ".txt", ".toml", ".json")
_WORD = re.compile(r"[^\W\d_]+")
_NOT_A_COUNT = re.compile(r"\d{5}|\d[-/.]\d+[-/.]\d")


def _modules(name: str) -> Iterator[CodeType]:
    spec: Any = importlib.util.find_spec(name)
    yield spec.loader.get_code(name)
    for inner in pkgutil.iter_modules(spec.submodule_search_locations or []):
        if inner.name not in _NEVER_PACKED:
            yield from _modules(f"{name}.{inner.name}")


def _docstring(code: CodeType) -> object:
    """Find the docstring among the constants of a module, class or function."""
    if code.co_flags & inspect.CO_OPTIMIZED:
        if code.co_name.startswith("<"):  # A lambda or a comprehension has none.
            return None
        return FunctionType(code, {}, closure=tuple(CellType() for _ in code.co_freevars)).__doc__
    if "__doc__" not in code.co_names:
        return None
    # It is the first text, but for a class's own name.
    texts = (each for each in code.co_consts if isinstance(each, str) and each != code.co_qualname)
    return next(texts, None)


def _texts(constants: list[Any]) -> set[str]:
    """Collect every text in these. The list grows as they are unpacked."""
    texts = set()
    for constant in constants:
        if isinstance(constant, str):
            texts.add(constant)
        elif isinstance(constant, CodeType):
            docstring = _docstring(constant)
            constants += [each for each in constant.co_consts if each is not docstring]
        elif isinstance(constant, dict):
            constants += constant.items()
        elif isinstance(constant, (list, tuple, frozenset)):
            constants += constant
    return texts


@cache
def phrases() -> frozenset[str]:
    packages = (f"workbench.{name}" for name in (*_PRINTING, *_READING))
    modules = [code for name in packages for code in _modules(name)]
    files = [path for name in _DEFINITIONS for path in shipped("resources", name).glob("*.toml")]
    definitions = [tomllib.loads(path.read_text("utf-8")) for path in files]
    return frozenset(_texts([*modules, *definitions]))


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


@cache
def _corpus() -> str:
    files = [
        path.read_text("utf-8")
        for folder in ("report_templates", "resources")
        for path in shipped(folder).rglob("*")
        if path.suffix in _TEXT_FILES and path.parent.name not in ("fonts", "scrub", *_DEFINITIONS)
    ]
    texts = (*phrases(), *files, *calendar.month_abbr, "page of")
    return f" {' | '.join(map(_words, texts))} "


@cache
def own_words() -> frozenset[str]:
    return frozenset(_corpus().split())


@lru_cache(maxsize=4096)
def _is_in_corpus(words: str) -> bool:
    return f" {words} " in _corpus()


def is_own_wording(text: str) -> bool:
    """Whether it is fixed phrases, or parts of them, with only counts and amounts between."""
    if _NOT_A_COUNT.search(text):
        return False
    pieces = filter(None, map(_words, re.split(r"\d+", text)))
    return all(_is_in_corpus(piece) or _is_in_corpus(piece.removesuffix("s")) for piece in pieces)
