"""Reading and describing X.509 certificates."""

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
    names = certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
    return str(names[0].value) if names else certificate.subject.rfc4514_string()


def is_self_made(certificate: x509.Certificate) -> bool:
    return certificate.issuer == certificate.subject


def to_pem(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(certificate.public_bytes(Encoding.PEM) for certificate in certificates)


def parse_certificates(content: bytes, where: str) -> list[x509.Certificate]:
    try:
        if b"-----BEGIN" in content:
            return x509.load_pem_x509_certificates(content)
        return [x509.load_der_x509_certificate(content)]
    except (ValueError, x509.InvalidVersion) as error:
        raise Refusal(f"{where} is not a certificate in PEM or DER form.") from error


def read_certificates(path: Path) -> list[x509.Certificate]:
    with refusing_os_errors("read the certificate"):
        return parse_certificates(path.read_bytes(), str(path))
