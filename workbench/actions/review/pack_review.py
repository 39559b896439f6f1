"""Reviewing a pack with no project, keyring or network. Nothing is ever written into the pack."""

import re
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from workbench import __version__
from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import Closable, sha256_bytes, valid_text, write_atomically
from workbench.base.jsonio import readable
from workbench.base.progress import Progress
from workbench.base.records import Record, describe_invalid
from workbench.decision.assessment import Assessment
from workbench.pack import format as names
from workbench.pack.opened import OpenedPack
from workbench.pack.verification import Verification
from workbench.scrub.screenshots.pictures import burn
from workbench.vault import trust
from workbench.vault.certificates import fingerprint

_LISTED_PICTURE = re.compile(r"^([0-9a-f]{64})  (data/.+\.png)$", re.MULTILINE)


class Comment(Record):
    text: str
    by: str = ""
    about: str = ""
    """A reference such as run:R-0007, or empty for the pack as a whole."""
    at: datetime


class _Comments(Record):
    manifest_sha256: str
    comments: tuple[Comment, ...]


def check_pack(path: Path, progress: Progress) -> Verification:
    """Verify a pack, as a job. Only the child loads the libraries that check signatures."""
    from workbench.pack.verify import verify

    return verify(path, (), progress)


class Review(Closable):
    """An open pack. Its pages show `assessment`, which `verify` computed from the pack's facts."""

    def __init__(self, path: Path, verification: Verification) -> None:
        self.path = path
        self.verification = verification
        self.comments: list[Comment] = []
        self._reading = threading.Lock()
        with refusing_os_errors(f"read {path}"):
            self._pack = OpenedPack(path)
        content = self._read(names.MANIFEST, verification.manifest_sha256) or b""
        manifest = content.decode(errors="replace")
        self._pictures: dict[str, str] = {
            line[1]: line[2] for line in _LISTED_PICTURE.finditer(manifest)
        }

    def close(self) -> None:
        self._pack.close()

    @property
    def assessment(self) -> Assessment | None:
        """The pack's assessment, if readable. It is to be believed only if the checks passed."""
        return self.verification.assessment

    def _read(self, path: str, sha256: str) -> bytes | None:
        """Read a file of the pack. None if it is gone, or no longer has this hash."""
        try:
            with self._reading:
                content = self._pack.read(path)
        except Refusal:
            return None
        return content if sha256_bytes(content) == sha256 else None

    def image(self, sha256: str) -> bytes | None:
        """A PNG encoded afresh. None for one that was withheld, has changed or is no picture."""
        if sha256 in self._pictures and (content := self._read(self._pictures[sha256], sha256)):
            with suppress(Refusal):
                return burn(content)
        return None

    def pdf(self) -> bytes | None:
        """The report, if it is still the one that was checked."""
        return self._read(names.REPORT, self.verification.report_sha256)

    def matches_fingerprint(self, given: str) -> bool:
        """Whether these are all 64 digits of the signer's fingerprint, however grouped."""
        certificate = self.verification.certificate
        digits = re.sub(r"[\s:-]", "", given.rpartition("=")[2]).lower()
        return certificate is not None and digits == fingerprint(certificate)

    def remember_signer(self, given: str) -> None:
        """Trust this signer from now on.

        `given` is the fingerprint that the signer gave by another way than this pack.
        """
        certificate = self.verification.certificate
        if certificate is None or not self.verification.signed:
            raise Refusal("With no valid signature, there is no signer to remember.")
        if not self.matches_fingerprint(given):
            raise Refusal("That is not the fingerprint of this pack's signer.")
        trust.remember(certificate)
        if self.verification.trusted is None:
            self.verification.trusted = True

    def add_comment(self, text: str, by: str = "", about: str = "") -> None:
        if not text.strip():
            raise Refusal("A comment needs some text.")
        self.comments.append(Comment(text=text.strip(), by=by.strip(), about=about, at=clock.now()))

    def save_comments(self, out: Path, *, overwrite: bool = False) -> None:
        manifest = self.verification.manifest_sha256
        saved = _Comments(manifest_sha256=manifest, comments=tuple(self.comments))
        self._save(out, readable(saved.model_dump(mode="json")), overwrite)

    def load_comments(self, path: Path) -> None:
        """Add saved comments to those made so far."""
        with refusing_os_errors("read the comments"):
            try:
                saved = _Comments.model_validate_json(path.read_bytes())
            except ValidationError as error:
                raise Refusal(f"{path} holds no comments ({describe_invalid(error)}).") from error
        if saved.manifest_sha256 != self.verification.manifest_sha256:
            raise Refusal(f"{path} holds comments on another pack.")
        self.comments = list(dict.fromkeys([*saved.comments, *self.comments]))

    def save_receipt(self, out: Path, by: str = "", *, overwrite: bool = False) -> None:
        """Save what was checked and what was found, a failure too."""
        receipt = {
            "pack": valid_text(self.path.resolve().name),
            "checked_at": clock.now().isoformat(),
            "checked_by": by.strip() or None,
            "checked_with": f"Qualification Workbench {__version__}",
            "passed": self.verification.passed,
            **self.verification.to_json(),
        }
        self._save(out, readable(receipt), overwrite)

    def _save(self, out: Path, content: bytes, overwrite: bool) -> None:
        with refusing_os_errors(f"write {out}"):
            # By identity, not by name: a link or another letter case may lead into the pack.
            around = (out.resolve(), *out.resolve().parents, *out.parent.resolve().parents)
            places = (place for place in (*around, out.parent) if place.exists())
            if self.path.exists() and any(map(self.path.samefile, places)):
                raise Refusal(f"{out} lies in the pack, which must not change. Save it elsewhere.")
            if out.exists() and not overwrite:
                raise Refusal(f"{out} already exists. Choose a new name.")
            write_atomically(out, content)
