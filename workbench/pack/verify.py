"""Checking a pack, or its report alone.

The checks take seconds to load, so they load while the pack's files are being hashed.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import read_start
from workbench.base.limits import OverLimit
from workbench.base.progress import Progress
from workbench.pack.opened import OpenedPack

if TYPE_CHECKING:
    from cryptography import x509

    from workbench.pack.verification import Verification


def verify(
    path: Path, trusted: Sequence["x509.Certificate"] = (), progress: Progress | None = None
) -> "Verification":
    """Check a pack, or its report alone.

    `trusted` holds signers' own certificates, or those of the authorities that issue them.
    """
    with refusing_os_errors(f"read {path}"):
        if not path.exists():
            raise Refusal(f"{path} does not exist.")
        start = read_start(path, 4) if path.is_file() else b""
        if path.is_file() and (path.suffix.lower() == ".pdf" or start == b"%PDF"):
            from workbench.pack.checking.checks import check_report_alone

            return check_report_alone(path, trusted)
        try:
            pack = OpenedPack(path)
        except OverLimit:
            raise
        except Refusal as refusal:
            if not start.startswith(b"PK") or "not an evidence pack" in str(refusal):
                raise
            from workbench.pack.verification import Verification

            return Verification(intact=False, problems=[str(refusal)])
        with pack:
            return verify_opened(pack, trusted, progress or Progress())


def verify_opened(
    pack: OpenedPack, trusted: Sequence["x509.Certificate"], progress: Progress
) -> "Verification":
    with pack.hashing_ahead(progress):
        from workbench.pack.checking.checks import check_pack

        return check_pack(pack, trusted, progress)
