"""The signing identity: an encrypted PKCS#12 file whose passphrase is in the keyring.

The key itself would not fit: Windows keeps at most 1,280 characters for an entry.
"""

import dataclasses
import secrets
import unicodedata
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12
from cryptography.x509.oid import NameOID
from typing_extensions import TypedDict

from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.formatting import count, day
from workbench.base.json_types import IsoDate
from workbench.base.paths import user_data
from workbench.vault import secret_store
from workbench.vault.certificates import (
    fingerprint,
    holder,
    is_for_signing,
    read_certificates,
    to_pem,
)

PrivateKey = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey

ONE_TIME_NAME = "One-time key"
_LIFETIME = timedelta(days=5 * 365)
_ONE_TIME_LIFETIME = timedelta(days=30 * 365)
_WARN_BEFORE = timedelta(days=60)
_LONGEST_NAME = 64
_SMALLEST_RSA = 2048


class IdentityJson(TypedDict):
    """The signing identity."""

    name: str
    issuer: str
    expires: IsoDate
    fingerprint: str
    certificate: str
    """The path of its PEM file."""


@dataclass(frozen=True)
class Identity:
    key: PrivateKey
    certificates: tuple[x509.Certificate, ...]
    """The signer's own, then those that issued it."""
    one_time: bool = False

    @property
    def certificate(self) -> x509.Certificate:
        return self.certificates[0]


def certificate_path() -> Path:
    return user_data() / "signer.pem"


def _key_path(certificate: x509.Certificate) -> Path:
    return user_data() / "keys" / f"{fingerprint(certificate)}.p12"


def _entry(certificate: x509.Certificate) -> str:
    return f"signer:{fingerprint(certificate)}"


def current_certificate() -> x509.Certificate | None:
    """Read the signer's certificate, if there is one, without asking the keyring."""
    return read_certificates(certificate_path())[0] if certificate_path().exists() else None


def self_made(name: str, lifetime: timedelta = _LIFETIME) -> Identity:
    """Make a new key with a self-signed certificate. Nothing is stored."""
    name = name.strip()
    has_controls = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    if has_controls or not 0 < len(name.encode()) <= _LONGEST_NAME:
        raise Refusal(f"A signer's name is one line of text, of 1 to {_LONGEST_NAME} bytes.")
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    others = ("key_encipherment", "data_encipherment", "key_agreement", "key_cert_sign", "crl_sign")
    unused = dict.fromkeys((*others, "encipher_only", "decipher_only"), False)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(clock.now() - timedelta(days=1))  # The reviewer's clock may be behind.
        .not_valid_after(clock.now() + lifetime)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(
            x509.KeyUsage(digital_signature=True, content_commitment=True, **unused), critical=True
        )
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    return Identity(key, (certificate,))


def one_time_identity() -> Identity:
    return dataclasses.replace(self_made(ONE_TIME_NAME, _ONE_TIME_LIFETIME), one_time=True)


def create_signer(name: str, *, replace: bool = False) -> Identity:
    return _store(self_made(name), replace)


def import_signer(path: Path, passphrase: str, *, replace: bool = False) -> Identity:
    with refusing_os_errors("read the PKCS#12 file"):
        identity = _unpack(path.read_bytes(), passphrase, path)
    refuse_unless_valid(identity.certificate)
    if not is_for_signing(identity.certificate):
        raise Refusal(f"{path}: its certificate is not issued for signing.")
    return _store(identity, replace)


def _unpack(content: bytes, passphrase: str, path: Path) -> Identity:
    try:
        key, certificate, others = pkcs12.load_key_and_certificates(
            content, passphrase.encode() or None
        )
    except ValueError as error:
        raise Refusal(f"{path}: the passphrase is wrong, or this is not a PKCS#12 file.") from error
    if key is None or certificate is None:
        raise Refusal(f"{path}: it must hold both a private key and its certificate.")
    if not isinstance(key, ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey):
        raise Refusal(f"{path}: PDF readers check only RSA and ECDSA signatures.")
    if isinstance(key, rsa.RSAPrivateKey) and key.key_size < _SMALLEST_RSA:
        raise Refusal(f"{path}: an RSA key needs at least {_SMALLEST_RSA} bits.")
    return Identity(key, tuple(dict.fromkeys([certificate, *others])))


def _store(identity: Identity, replace: bool) -> Identity:
    """Store the signer. A replaced key stays on disk, so that a mistake loses nothing."""
    existing = None if replace else current_certificate()
    if existing:
        raise Refusal(
            f"There is a signer already, {holder(existing)}. Pass --replace to change it."
        )
    certificate = identity.certificate
    # PKCS#12 stretches a passphrase only lightly, so it is random rather than the user's.
    passphrase = secret_store.get(_entry(certificate)) or secrets.token_urlsafe(32)
    secret_store.put(_entry(certificate), passphrase)
    content = pkcs12.serialize_key_and_certificates(
        None,
        identity.key,
        certificate,
        identity.certificates[1:],
        BestAvailableEncryption(passphrase.encode()),
    )
    with refusing_os_errors("store the signing key"):
        _key_path(certificate).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_key_path(certificate), content, private=True)
        write_atomically(certificate_path(), to_pem(identity.certificates))
    return identity


def load_signer() -> Identity:
    certificate = current_certificate()
    if certificate is None:
        raise Refusal(
            "There is no signing identity yet. Make one with `workbench signer create --name "
            "NAME`, or sign with a key that is never stored: --one-time-key."
        )
    refuse_unless_valid(certificate)
    passphrase = secret_store.get(_entry(certificate))
    if passphrase is None:
        raise Refusal(
            f"This keyring has no passphrase for the signer {holder(certificate)}. "
            "Create or import the signer again, with --replace."
        )
    path = _key_path(certificate)
    with refusing_os_errors("read the signing key"):
        return _unpack(path.read_bytes(), passphrase, path)


def refuse_unless_valid(certificate: x509.Certificate) -> None:
    start, end = certificate.not_valid_before_utc, certificate.not_valid_after_utc
    if not start <= clock.now() <= end:
        raise Refusal(
            f"The certificate of {holder(certificate)} is valid from {day(start)} to {day(end)}, "
            "so it cannot sign today. Create or import another signer."
        )


def expiry_warning(certificate: x509.Certificate) -> str:
    end = certificate.not_valid_after_utc
    left = end - clock.now()
    if left > _WARN_BEFORE:
        return ""
    when = f"expires in {count(left.days, 'day')}," if left.days >= 0 else "expired"
    return f"The certificate of {holder(certificate)} {when} on {day(end)}."
