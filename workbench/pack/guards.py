"""The checks that everything in a pack passes before it is signed."""

import re
from collections.abc import Sequence
from html.parser import HTMLParser

from workbench.base.errors import refusing_os_errors
from workbench.base.progress import Progress
from workbench.document.report import Report
from workbench.document.text import all_text
from workbench.pack.payload import PayloadFile
from workbench.scrub.keyring_values import KeyringValues
from workbench.scrub.scan import Scanner
from workbench.storage.content_store import ContentStore


class ScrubbedGuard:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner

    def check_files(self, files: Sequence[PayloadFile], progress: Progress) -> None:
        for file in progress.track("Scanning the pack", files):
            if file.held is None:
                raise ValueError("A scrubbed pack copies nothing from the store.")
            self._scanner.file(file.path, file.held.open())
        self._scanner.refuse_on_hits()

    def check_report(self, report: Report) -> None:
        self._scanner.report(report)
        self._scanner.refuse_on_hits()

    def hides_part_of(self, file_name: str) -> bool:
        return any(map(self._scanner.would_stop, (file_name, re.sub(r"[-_.]", " ", file_name))))

    def check_page(self, name: str, page: bytes) -> None:
        for text in _PageTexts(page).texts:
            self._scanner.text(name, text)
        self._scanner.refuse_on_hits()


class RawGuard:
    def __init__(self, values: KeyringValues, store: ContentStore) -> None:
        self._values = values
        self._store = store

    def check_files(self, files: Sequence[PayloadFile], progress: Progress) -> None:
        if not self._values:
            return
        distinct = {file.sha256: file for file in files}
        for file in progress.track("Looking for keyring values", distinct.values()):
            if file.held:
                self._values.refuse_if_in(file.path, file.held.open())
                continue
            stored = self._store.path(file.sha256)
            with refusing_os_errors(f"read {file.path}"), stored.open("rb") as source:
                self._values.refuse_if_in(file.path, source)

    def check_report(self, report: Report) -> None:
        self._values.refuse_if_in_text("The report", "\n".join(all_text(report)))

    def hides_part_of(self, file_name: str) -> bool:
        return False

    def check_page(self, name: str, page: bytes) -> None:
        self._values.refuse_if_in_text(name, "\n".join(_PageTexts(page).texts))


class _PageTexts(HTMLParser):
    """The texts of a web page as a browser gives them, since escapes would hide a name."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._in_style = False
        self.feed(page.decode())
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_style = tag == "style"
        self.texts += (value for name, value in attrs if value and name in ("alt", "title", "href"))

    def handle_data(self, data: str) -> None:
        if data.strip() and not self._in_style:
            self.texts.append(data)


Guard = ScrubbedGuard | RawGuard
"""Each of their checks refuses, and says where."""
