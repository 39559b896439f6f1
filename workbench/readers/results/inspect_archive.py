"""An Inspect .eval archive, put into the shape of the same log as JSON."""

import re
import sys
from typing import IO, Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES, MAX_UNPACKED_BYTES, OverLimit
from workbench.base.progress import Progress
from workbench.readers.results.inspect_log import without_transcript
from workbench.readers.results.model import items, part, refuse_if_too_many
from workbench.storage.file_tree import ZIP_DAMAGE

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_DAMAGE = (*ZIP_DAMAGE, zipfile.BadZipFile, ZstdError)
_SAMPLE = re.compile(r"samples/.+_epoch_\d+(?:/sample)?\.json")
_JOURNAL = re.compile(r"_journal/summaries/(\d+)\.json")
# Only deflate is unpacked to a given length; of other methods, all that was read is unpacked.
_PIECE = 4096
# A larger sample may span several Zstandard frames. Its summary has all that is needed.
_LARGEST_SAMPLE = 128 * 2**20


def read_archive(stream: IO[bytes], progress: Progress) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(stream) as archive:
            return _read(archive, progress)
    except _DAMAGE as error:
        raise Refusal(f"it is cut short, or is not an Inspect log ({error})") from error


def _read(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Any]:
    members = {member.filename: member for member in archive.infolist()}  # The last one wins.
    if sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
        raise OverLimit(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB")
    sample_names = list(filter(_SAMPLE.fullmatch, members))
    refuse_if_too_many(sample_names)
    start = next((name for name in ("header.json", "_journal/start.json") if name in members), "")
    if not start:
        raise Refusal("it is not an Inspect log: it has no header.json")
    log = part(_json(archive, members[start]))

    journal = sorted((int(m[1]), m[0]) for name in members if (m := _JOURNAL.fullmatch(name)))
    lists = ["summaries.json"] if "summaries.json" in members else [name for _, name in journal]
    samples: dict[str, dict[str, Any]] = {}
    for name in lists:
        for summary in items({name: _json(archive, members[name])}, name):
            _merge(samples, summary)
    for name in progress.track("Reading samples", sample_names):
        if members[name].file_size <= _LARGEST_SAMPLE or not lists:
            _merge(samples, part(_json(archive, members[name])))
    return {"status": "started"} | log | {"samples": list(samples.values())}


def _merge(samples: dict[str, dict[str, Any]], sample: dict[str, Any]) -> None:
    key = repr((sample.get("id"), sample.get("epoch")))
    samples.setdefault(key, {}).update(without_transcript(sample))
    refuse_if_too_many(samples)


def _json(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.file_size > MAX_DOCUMENT_BYTES:
        raise OverLimit(f"its {member.filename} is larger than {MAX_DOCUMENT_BYTES >> 20} MiB")
    with archive.open(member) as stream:
        content = b"".join(iter(lambda: stream.read(_PIECE), b""))
    try:
        return parse_json(content)
    except Refusal as error:
        raise type(error)(f"{member.filename}: {error}") from error
