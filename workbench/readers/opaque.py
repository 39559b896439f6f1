"""Any file or folder as the thing under qualification, known only by its hash."""

import unicodedata

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.bundle import Bundle, Setting
from workbench.readers.source import Source, is_key_file


def read_opaque_bundle(source: Source, name: str, *, is_one_file: bool) -> None:
    """A file's digest is its SHA-256. A folder's is that of its `sha256sum` listing, by path."""
    paths = [path for path in source.under("") if not is_key_file(path)]
    if not paths:
        raise Refusal(f"{name}: there is no file here to qualify.")
    hashes = {path: source.tree.sha256(path) for path in paths}
    # macOS spells an accented letter as two characters, and the digest must not depend on that.
    named = sorted((unicodedata.normalize("NFC", path), sha256) for path, sha256 in hashes.items())
    lines = "".join(f"{sha256}  {path}\n" for path, sha256 in named)
    digest = hashes[paths[0]] if is_one_file else sha256_bytes(lines.encode())
    setting = Setting(workflow_name=name)
    source.reading.bundles.append(
        Bundle(digest=digest, contract=digest, path=name, setting=setting)
    )
    for path in paths:
        source.take(path, FileRole.BUNDLE, digest, path)
