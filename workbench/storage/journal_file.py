"""Reading and appending to a project's `journal.jsonl`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.files import sync_file, write_atomically
from workbench.base.limits import read_document
from workbench.model.journal import Entry, Event, from_lines, next_entry, to_lines
from workbench.model.journal_details import DETAILS


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._on_disk()
        """The file as it was last read or written."""
        self.entries = from_lines(self._seen, str(path))
        self._lines = self._seen[: self._seen.rfind(b"\n") + 1]
        """The entries as they belong in the file."""
        if self._seen[len(self._lines) :].strip():
            # An editor may take the line end from a whole entry. One cut short never counted.
            with suppress(Refusal):
                self.entries = from_lines(self._seen + b"\n", str(path))
                self._lines = self._seen + b"\n"
        for entry in self.entries:
            if entry.detail is None:
                raise Refusal(f"{path}, line {entry.number}: the entry's detail was removed.")

    def _on_disk(self) -> bytes:
        try:
            return read_document(self._path)
        except FileNotFoundError:
            return b""

    def was_changed_externally(self) -> bool:
        """Whether something else, such as a sync client, has added to the file or rewritten it."""
        content = self._on_disk()
        return content != self._seen and not self._lines.startswith(content)

    def following(self, events: Iterable[tuple[Event, dict[str, Any]]]) -> list[Entry]:
        """Make the entries that would record these events. Nothing is written."""
        entries = list(self.entries)
        for event, detail in events:
            entries.append(next_entry(entries, event, detail))
            DETAILS[event].model_validate(entries[-1].detail)
        return entries[len(self.entries) :]

    @contextmanager
    def adding(self, entries: Sequence[Entry], stands: Callable[[], bool]) -> Iterator[None]:
        """Write the entries. On an error they are taken back, unless what they record `stands`."""
        before, lines, count = self._lines, to_lines(entries), len(self.entries)
        is_as_written = self._on_disk() == before
        try:
            if len(entries) > 1 or not is_as_written:
                # A crash can only cut one appended line short. Of several, it could leave some.
                write_atomically(self._path, before + lines)
            elif entries:
                self._append(lines)
            self._seen = self._lines = before + lines
            self.entries.extend(entries)
            yield
        except BaseException:
            if not stands():
                self._seen = self._on_disk()
                self._lines = before
                del self.entries[count:]
                if not before:
                    self._path.unlink(missing_ok=True)
                elif self._seen.startswith(before) and self._seen != before:
                    os.truncate(self._path, len(before))
            raise

    def _append(self, line: bytes) -> None:
        with self._path.open("ab") as stream:
            stream.write(line)
            sync_file(stream)
