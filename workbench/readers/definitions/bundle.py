"""Taking a file or a folder as the bundle, with the steps that its definition gives."""

import unicodedata

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.formatting import sentence
from workbench.base.limits import naming
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.bundle import Bundle, Setting
from workbench.readers.definitions import formats
from workbench.readers.definitions.model import Definition
from workbench.readers.reading import Skipped
from workbench.readers.source import Source, is_key_file, name_of

_STILL_THE_BUNDLE = "To qualify it all the same, import it as the bundle (--as bundle)"


def read_stated_bundle(source: Source, name: str, *, is_one_file: bool) -> None:
    """Take whatever the user calls the bundle, even if no steps can be read from it."""
    paths = _files(source, "")
    if not paths:
        raise Refusal(f"{name}: there is no file here to qualify.")
    definition = None
    try:
        if is_one_file:
            definition = formats.read_file(source.tree, paths[0])
        elif (root := formats.sole_root(source.tree)) is not None:
            definition = formats.read_folder(source.tree, root)
    except Refusal as error:
        source.reading.warnings.append(f"No steps were read from {name}: {error}.")
    if is_one_file:
        _take_file(source, paths[0], definition)
    else:
        _take_folder(source, "", name, definition)


def read_named_definition(source: Source, path: str) -> bool:
    """Take a file that the user chose, if it is a definition."""
    if path not in source.tree:
        return False
    try:
        definition = formats.read_file(source.tree, path)
    except Refusal as error:
        raise naming(path, Refusal(f"{error}. {_STILL_THE_BUNDLE}")) from error
    if definition:
        _take_file(source, path, definition)
    return bool(definition)


def read_definition_folders(source: Source) -> None:
    """Take each project folder and unpacked package."""
    for root in formats.folder_roots(source.tree):
        if paths := _files(source, root):
            name = name_of(source.shown(root))
            _take_folder(source, root, name, formats.read_folder(source.tree, root))
            loose = [path for path in paths if formats.is_loose_table(path, root)]
            source.forget(set(paths).difference(loose))
            source.offer_again(loose)


def read_definition_files(source: Source, only: str = "") -> None:
    """Take each definition among the files that nothing else has taken, or `only` of one name."""
    taken = set()
    for path in source.untaken():
        if not path.lower().endswith(formats.SUFFIXES) or only not in ("", name_of(path)):
            continue
        try:
            if definition := formats.read_file(source.tree, path):
                _take_file(source, path, definition)
                taken.add(path)
        except Refusal as error:
            reason = f"{error}. {_STILL_THE_BUNDLE}"
            source.reading.skipped.append(Skipped(source.shown(path), reason))
            source.leave_out(path)
    if taken:
        source.forget(taken)


def _files(source: Source, root: str) -> list[str]:
    return [path for path in source.under(root) if not is_key_file(path)]


def _take_file(source: Source, path: str, definition: Definition | None) -> None:
    """A file's digest is its SHA-256."""
    digest = source.tree.sha256(path)
    _add(source, digest, name_of(path), source.shown(path), definition)
    source.take(path, FileRole.BUNDLE, digest, name_of(path))


def _take_folder(source: Source, root: str, name: str, definition: Definition | None) -> None:
    """A folder's digest is that of its `sha256sum` listing, by path."""
    paths = {path: path.removeprefix(root) for path in _files(source, root)}
    # macOS spells an accented letter as two characters, and the digest must not depend on that.
    named = sorted(
        (unicodedata.normalize("NFC", inner), source.tree.sha256(path))
        for path, inner in paths.items()
    )
    digest = sha256_bytes("".join(f"{sha256}  {path}\n" for path, sha256 in named).encode())
    _add(source, digest, name, source.shown(root), definition)
    for path, inner in paths.items():
        source.take(path, FileRole.BUNDLE, digest, inner)


def _add(source: Source, digest: str, name: str, shown: str, definition: Definition | None) -> None:
    definition = definition or Definition(tool="")
    title = " ".join(definition.name.split()) or name
    source.reading.bundles.append(
        Bundle(
            digest=digest,
            contract=digest,
            path=shown,
            setting=Setting(
                workflow_name=title,
                workflow_version=definition.version,
                engine_versions=definition.engine,
            ),
            tool=definition.tool,
            defined_steps=definition.steps(),
        )
    )
    source.reading.warnings += [sentence(f"In {shown}, {text}") for text in definition.warnings]
