"""Reading and describing X.509 certificates."""

import copyreg
from collections.abc import Iterable
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import NameOID

from workbench.base.errors import Refusal, refusing_os_errors

_SIGNED_DATA = bytes.fromhex("2a864886f70d010702")
"""The object identifier with which a PKCS#7 file begins."""
_SIGNING_PURPOSES = frozenset(
    (
        "2.5.29.37.0",  # Any purpose
        "1.3.6.1.5.5.7.3.4",  # E-mail protection, which most personal certificates state
        "1.3.6.1.5.5.7.3.36",  # Document signing
        "1.3.6.1.4.1.311.10.3.12",  # Microsoft's document signing
        "1.2.840.113583.1.1.5",  # Adobe's authentic documents
    )
)


def fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex()


def holder(certificate: x509.Certificate) -> str:
    """The holder's name, on one line, lest a forger's name print a second, false fingerprint."""
    names = certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
    name = str(names[0].value) if names else certificate.subject.rfc4514_string()
    return " ".join(name.split())


def position(certificate: x509.Certificate) -> str:
    """The holder's title and organisation, as far as the certificate gives them."""
    subject, parts = certificate.subject, (NameOID.TITLE, NameOID.ORGANIZATION_NAME)
    stated = (str(name.value) for oid in parts for name in subject.get_attributes_for_oid(oid))
    return " ".join(", ".join(stated).split())


def is_self_made(certificate: x509.Certificate) -> bool:
    return certificate.issuer == certificate.subject


def to_pem(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(certificate.public_bytes(Encoding.PEM) for certificate in certificates)


def _from_pem(content: bytes) -> x509.Certificate:
    return x509.load_pem_x509_certificate(content)


# So that a verification can leave a job.
copyreg.pickle(x509.Certificate, lambda certificate: (_from_pem, (to_pem([certificate]),)))


def parse_certificates(content: bytes, where: str) -> list[x509.Certificate]:
    try:
        certificates = _load(content)
        for certificate in certificates:
            # A certificate's parts are parsed only when first used.
            holder(certificate), is_self_made(certificate), _is_authority(certificate)
    except Exception as error:  # Each damaged part has an error of its own.
        raise Refusal(f"{where} is not a certificate in PEM, DER or PKCS#7 form.") from error
    return certificates


def _load(content: bytes) -> list[x509.Certificate]:
    if b"-----BEGIN PKCS7" in content:
        return _signer_first(pkcs7.load_pem_pkcs7_certificates(content))
    if b"-----BEGIN" in content:
        return x509.load_pem_x509_certificates(content)
    if _SIGNED_DATA in content[:20]:
        return _signer_first(pkcs7.load_der_pkcs7_certificates(content))
    return [x509.load_der_x509_certificate(content)]


def _signer_first(certificates: list[x509.Certificate]) -> list[x509.Certificate]:
    """Order a PKCS#7 file's certificates, which are a set, as a PEM chain has them."""
    return sorted(certificates, key=_is_authority)


def read_certificates(path: Path) -> list[x509.Certificate]:
    """Read the certificates that a file stands for. A signer's chain gives the signer alone.

    Trusting the authorities in it would trust everyone to whom they ever issued.
    """
    with refusing_os_errors("read the certificate"):
        first, *others = parse_certificates(path.read_bytes(), str(path))
    if _is_authority(first) or is_self_made(first):
        return [first, *others]
    return [first, *(other for other in others if not _is_authority(other))]


def is_for_signing(certificate: x509.Certificate) -> bool:
    """Whether its stated uses allow signing a document. One that states none allows any."""
    for extension in certificate.extensions:
        usage = extension.value
        if isinstance(usage, x509.KeyUsage) and not (
            usage.digital_signature or usage.content_commitment
        ):
            return False
        if isinstance(usage, x509.ExtendedKeyUsage) and _SIGNING_PURPOSES.isdisjoint(
            purpose.dotted_string for purpose in usage
        ):
            return False
    return True


def _is_authority(certificate: x509.Certificate) -> bool:
    values = (extension.value for extension in certificate.extensions)
    return any(isinstance(value, x509.BasicConstraints) and value.ca for value in values)
