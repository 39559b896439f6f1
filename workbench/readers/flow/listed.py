"""Comparing files with the hashes that their source lists for them."""

from collections.abc import Iterable

from workbench.base.files import sha256_bytes
from workbench.base.formatting import count, listing
from workbench.model.evidence.problem import ProblemKind
from workbench.readers.source import Source, name_of

_DECISIVE = ("report.json", "oracle.json", "outcome.json", "workflow.json")
_TEXT_BYTES = 16 * 2**20


def is_decisive(path: str) -> bool:
    """Whether a result could hide behind this file's absence."""
    return name_of(path) in _DECISIVE and not path.endswith("qualification/report.json")


def is_screenshot(path: str) -> bool:
    return path.endswith(".png") and "/steps/" in path


def check_file(source: Source, path: str, wanted: str, lister: str, contract: str = "") -> None:
    """Check a file that must be there. `lister` names what lists it."""
    wanted = wanted.lower().removeprefix("sha256:")
    actual = source.sha256(path)
    if wanted:
        source.listed.setdefault(path, wanted)
    if not actual:
        kind, cause = ProblemKind.MISSING_FILE, f"{lister} lists it, but it is missing"
        if path in source.tree or path in source.tree.refused:
            cause = f"{lister} lists it, but it cannot be read"
    elif wanted and actual != wanted:
        kind, cause = ProblemKind.CHANGED_HASH, f"it has changed since {lister} recorded its hash"
        if _only_line_endings_differ(source, path, wanted):
            cause += " (only its line endings differ, as after a Git checkout on Windows)"
    else:
        return
    source.problem(kind, path, cause, contract=contract, wanted_sha256=wanted)


def _only_line_endings_differ(source: Source, path: str, wanted: str) -> bool:
    if source.tree.sizes[path] > _TEXT_BYTES:
        return False
    return sha256_bytes(source.tree.read(path).replace(b"\r\n", b"\n")) == wanted


def check_list(
    source: Source, files: Iterable[tuple[str, str]], list_path: str, lister: str, contract: str
) -> None:
    """Check (path, hash) pairs. Missing side files make one note between them.

    Screenshots are left to `check_screenshots`, so that runs are read while those are hashed.
    """
    missing = []
    for path, wanted in files:
        if path in source.tree and is_screenshot(path):
            source.listed_screenshots.append((path, wanted, lister, contract))
        elif path in source.tree or is_decisive(path):
            check_file(source, path, wanted, lister, contract)
        else:
            missing.append(path)
    if missing:
        names = listing(dict.fromkeys(name_of(path) for path in missing))
        cause = f"it lists {count(len(set(missing)), 'side file')} not found here ({names})"
        source.problem(ProblemKind.MISSING_SIDE_FILE, list_path, cause, contract=contract)


def check_screenshots(source: Source) -> None:
    for listed in source.listed_screenshots:
        check_file(source, *listed)
