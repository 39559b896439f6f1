"""The signers whose fingerprints a reviewer has compared and chosen to remember."""

from pathlib import Path

from cryptography import x509

from workbench.base.files import save_file
from workbench.base.paths import user_data
from workbench.vault.certificates import fingerprint, to_pem


def _path(certificate: x509.Certificate) -> Path:
    return user_data() / "trusted" / f"{fingerprint(certificate)}.pem"


def is_remembered(certificate: x509.Certificate) -> bool:
    return _path(certificate).is_file()


def remember(certificate: x509.Certificate) -> None:
    save_file("remember the signer", _path(certificate), to_pem([certificate]))
