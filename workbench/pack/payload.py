"""The files under data/: what is derived from the assessment, and the evidence that may leave."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from workbench.base.compressed import Compressed
from workbench.base.cross_platform import is_reserved
from workbench.base.csvio import Sheet, to_csv
from workbench.base.files import sha256_bytes
from workbench.base.jsonio import readable
from workbench.decision.assessment import Assessment
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.model.journal import Entry, Event, to_lines
from workbench.model.project.decision import Recommendation
from workbench.pack import format as names
from workbench.pack.assessment_file import assessment_file
from workbench.pack.facts_file import facts_to_json
from workbench.pack.format import PackInfo
from workbench.report.csv_tables import whole_tables
from workbench.report.edition import LeftOut, Listed

_PLAIN_PART = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,62}[A-Za-z0-9_]")
_SHIPS_THE_BUNDLE = (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS)


@dataclass(frozen=True, slots=True)
class PayloadFile(Listed):
    held: Compressed | None = None
    """None for a file that is copied from the project's store."""

    @classmethod
    def of(cls, path: str, content: bytes | Iterator[bytes]) -> "PayloadFile":
        held = Compressed.of([content] if isinstance(content, bytes) else content)
        return cls(path, held.sha256, held.size, held)

    @property
    def content(self) -> bytes | None:
        return self.held.read() if self.held else None


@dataclass
class Payload:
    assessment: Assessment
    """What the pack's facts give: the scrubbed assessment, in a scrubbed pack."""
    journal: Sequence[Entry]
    files: list[PayloadFile] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    originals: Sheet = field(default_factory=list)
    """The rows of files.csv: what became of each imported file."""

    def complete(self, about: PackInfo) -> list[PayloadFile]:
        return sorted([*self._derived(about), *self.files], key=lambda file: file.path)

    def _derived(self, about: PackInfo) -> Iterator[PayloadFile]:
        assessment = self.assessment
        for name, rows in whole_tables(assessment.sprint).items():
            yield PayloadFile.of(f"data/{name}", to_csv(rows))
        yield PayloadFile.of(names.ABOUT, readable(about.model_dump(mode="json")))
        yield PayloadFile.of(names.FACTS, facts_to_json(assessment.facts))
        yield PayloadFile.of(names.ASSESSMENT, assessment_file(assessment))
        yield PayloadFile.of(names.JOURNAL, to_lines(self.journal))
        yield PayloadFile.of(names.FILE_LIST, to_csv(self.originals))
        for _, annex in assessment.annexes:
            for name, content in annex.pack_files().items():
                yield PayloadFile.of(f"data/{name}", content)


def run_folder(run_id: str) -> str:
    return f"data/runs/{run_id}"


def current_files(files: Iterable[StoredFile]) -> tuple[list[StoredFile], list[StoredFile]]:
    """The files in force, and those that a later import superseded."""
    every = list(files)
    latest = {file.place: file for file in every}
    return list(latest.values()), [file for file in every if latest[file.place] is not file]


def raw_payload(
    assessment: Assessment, files: Sequence[StoredFile], journal: Sequence[Entry]
) -> Payload:
    # The first entry holds the project's salt, which never leaves it.
    entries = [
        e.model_copy(update={"detail": None}) if e.event is Event.CREATED else e for e in journal
    ]
    payload = Payload(
        assessment, entries, originals=[("original", "sha256", "bytes", "in_pack", "withheld")]
    )
    current, superseded = current_files(files)
    paths = _Paths()
    fates = [(file, _why_withheld(file, assessment)) for file in current]
    fates += [(file, "Withheld: a later import replaced it") for file in superseded]
    for file, reason in fates:
        path = "" if reason else paths.claim(_raw_path(file))
        if reason:
            payload.left_out.append(LeftOut(file.path, reason, file.sha256))
        else:
            payload.files.append(PayloadFile(path, file.sha256, file.size))
        payload.originals.append((file.path, file.sha256, file.size, path, reason))
    return payload


def _why_withheld(file: StoredFile, assessment: Assessment) -> str:
    if file.role is FileRole.OTHER:
        return "Withheld: video, checkpoints and other files that the assessment does not use"
    if file.role is not FileRole.BUNDLE:
        return ""
    chosen = assessment.sprint.binding.chosen
    if chosen is None or file.owner != chosen.bundle.digest:
        return "Withheld: it belongs to another bundle, or another copy of this one"
    if assessment.is_draft or assessment.recommendation not in _SHIPS_THE_BUNDLE:
        return "Withheld: the bundle is delivered only with a go or a conditional go"
    return ""


def _raw_path(file: StoredFile) -> str:
    name = _portable_path(file.name)
    if file.role is FileRole.BUNDLE:
        return f"data/bundle/{name}"
    if file.role is FileRole.CAMPAIGN_RECORD:
        return f"data/campaigns/{file.owner[:12] or 'other'}/{name}"
    if file.role is FileRole.ATTACHMENT:
        return f"data/attachments/{file.sha256[:12]}/{name}"
    if file.role in (FileRole.EXPECTED, FileRole.RECORDS):
        return f"data/{file.role.value}/{file.sha256[:12]}/{name}"
    if file.role is FileRole.TABLE:
        return f"data/tables/{file.sha256[:12]}/{name}"
    return f"{run_folder(file.owner)}/{name}"


@lru_cache(maxsize=1024)
def _portable_path(name: str) -> str:
    return "/".join(map(portable_name, name.split("/")))


def portable_name(part: str) -> str:
    """A name that every file system and checksum tool takes; files.csv keeps the original."""
    if _PLAIN_PART.fullmatch(part) and not is_reserved(part):
        return part
    suffix = re.search(r"\.[A-Za-z0-9]{1,8}$", part)
    return f"file-{sha256_bytes(part.encode())[:10]}{suffix[0] if suffix else ''}"


class _Paths:
    """Names that differ only in letter case are one name on Windows and macOS."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders = {"": ""}

    def claim(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        folder = self._first_spelling(folder)
        path, copy = f"{folder}/{name}", 1
        while path.lower() in self._files:
            copy += 1
            path = f"{folder}/{copy}-{name}"
        self._files.add(path.lower())
        return path

    def _first_spelling(self, folder: str) -> str:
        if folder.lower() not in self._folders:
            above, slash, name = folder.rpartition("/")
            self._folders[folder.lower()] = self._first_spelling(above) + slash + name
        return self._folders[folder.lower()]
