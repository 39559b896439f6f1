"""Reading and describing X.509 certificates."""

import copyreg
from collections.abc import Iterable
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import NameOID

from workbench.base.errors import Refusal, refusing_os_errors


def fingerprint(certificate: x509.Certificate) -> str:
    return certificate.fingerprint(hashes.SHA256()).hex()


def holder(certificate: x509.Certificate) -> str:
    """The holder's name, on one line, lest a forger's name print a second, false fingerprint."""
    names = certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
    name = str(names[0].value) if names else certificate.subject.rfc4514_string()
    return " ".join(name.split())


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
        if b"-----BEGIN" in content:
            certificates = x509.load_pem_x509_certificates(content)
        else:
            certificates = [x509.load_der_x509_certificate(content)]
        for certificate in certificates:
            # A certificate's parts are parsed only when first used.
            holder(certificate), is_self_made(certificate), _is_authority(certificate)
    except Exception as error:  # Each damaged part has an error of its own.
        raise Refusal(f"{where} is not a certificate in PEM or DER form.") from error
    return certificates


def read_certificates(path: Path) -> list[x509.Certificate]:
    """Read the certificates that a file stands for. A signer's chain gives the signer alone.

    Trusting the authorities in it would trust everyone to whom they ever issued.
    """
    with refusing_os_errors("read the certificate"):
        first, *others = parse_certificates(path.read_bytes(), str(path))
    if _is_authority(first) or is_self_made(first):
        return [first, *others]
    return [first, *(other for other in others if not _is_authority(other))]


def _is_authority(certificate: x509.Certificate) -> bool:
    values = (extension.value for extension in certificate.extensions)
    return any(isinstance(value, x509.BasicConstraints) and value.ca for value in values)
