"""Checking a pack's signatures offline. Everything read here is untrusted."""

import asyncio
import io
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from asn1crypto import cms
from asn1crypto import x509 as asn1_x509
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation import (
    EmbeddedPdfSignature,
    SignatureCoverageLevel,
    async_validate_detached_cms,
    validate_pdf_signature,
)
from pyhanko.sign.validation.settings import KeyUsageConstraints
from pyhanko_certvalidator import CertificateValidator, ValidationContext

from workbench.base import clock
from workbench.base.formatting import day
from workbench.pack import format as names

# These libraries log a traceback for every signature that fails, which is our normal work.
for _library in ("pyhanko", "pyhanko_certvalidator"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_ANY_USAGE = KeyUsageConstraints(key_usage=set())


def to_asn1(certificate: x509.Certificate) -> Any:
    return asn1_x509.Certificate.load(certificate.public_bytes(Encoding.DER))


def _offline(roots: Sequence[Any], **settings: Any) -> ValidationContext:
    return ValidationContext(trust_roots=list(roots), allow_fetching=False, **settings)


@dataclass
class PdfCheck:
    problem: str = ""
    changed: bool = False
    """The problem is that the file differs from what was signed."""
    certificates: list[x509.Certificate] = field(default_factory=list)
    signed_at: datetime | None = None
    timestamp: str = ""
    """Who stamped it and when, where a timestamp is present and intact."""
    attachments: dict[str, bytes] = field(default_factory=dict)


def check_pdf(content: bytes) -> PdfCheck:
    try:
        return _check_pdf(content)
    except Exception:  # A damaged PDF can fail anywhere in the parser.
        return PdfCheck("it is damaged, or is not a PDF", changed=True)


def _check_pdf(content: bytes) -> PdfCheck:
    reader = PdfFileReader(io.BytesIO(content))
    if not reader.embedded_regular_signatures:
        return PdfCheck("it carries no signature")
    signature = reader.embedded_regular_signatures[0]
    own = signature.signer_cert
    status = validate_pdf_signature(
        signature,
        _offline([own]),
        ts_validation_context=_offline([]),
        key_usage_settings=_ANY_USAGE,
        skip_diff=True,
    )
    embedded = (own, *signature.other_embedded_certs)
    check = PdfCheck(
        certificates=[x509.load_der_x509_certificate(item.dump()) for item in embedded],
        signed_at=status.signer_reported_dt,
    )
    stamp = status.timestamp_validity
    if not (status.intact and status.valid) or (stamp and not (stamp.intact and stamp.valid)):
        check.problem, check.changed = "it has changed since it was signed", True
    elif status.coverage is not SignatureCoverageLevel.ENTIRE_FILE:
        check.problem, check.changed = "something was appended to it after it was signed", True
    else:
        if stamp:
            check.signed_at = stamp.timestamp
            check.timestamp = str(
                stamp.signing_cert.subject.native.get("common_name", "an authority")
            )
        check.problem = _date_problem(check.certificates[0], check.signed_at)
        check.attachments = _attachments(reader)
        is_ours = names.ATTACHED_ABOUT in check.attachments
        if is_ours and not _is_as_embedded(content, signature, check):
            check.problem, check.changed = "its signature has changed since it was made", True
    return check


def _is_as_embedded(content: bytes, signature: EmbeddedPdfSignature, check: PdfCheck) -> bool:
    """Whether the signature's own wrapping and padding, which it cannot cover, are unchanged."""
    _, start, end, _ = signature.byte_range
    expected = _rebuilt(signature.signer_info, check.certificates, stamped=bool(check.timestamp))
    padded = expected.hex().upper().ljust(end - start - 2, "0")
    return content[start:end] == f"<{padded}>".encode()


def _date_problem(certificate: x509.Certificate, signed_at: datetime | None) -> str:
    moment = signed_at or clock.now()
    if certificate.not_valid_before_utc <= moment <= certificate.not_valid_after_utc:
        return ""
    return f"it was signed on {day(moment)}, when its certificate was not valid"


def _attachments(reader: PdfFileReader) -> dict[str, bytes]:
    try:
        entries = reader.root["/Names"]["/EmbeddedFiles"]["/Names"]
    except KeyError:
        return {}
    files = (entries[place] for place in range(1, len(entries), 2))
    return {str(file["/UF"]): file["/EF"]["/F"].data for file in files}


def detached_problem(
    content: bytes, signature: bytes, certificates: Sequence[x509.Certificate]
) -> str:
    """Why this is not that signer's signature over the content; empty where it is."""
    try:
        signed_data = cms.ContentInfo.load(signature, strict=True)["content"]
        own = to_asn1(certificates[0])
        status = asyncio.run(
            async_validate_detached_cms(
                content, signed_data, _offline([own]), key_usage_settings=_ANY_USAGE
            )
        )
        if status.signing_cert.dump() != own.dump():
            return "it was made with another certificate than signer.pem"
        if not status.intact:
            return "it is not a signature of this tagmanifest-sha256.txt"
        if not status.valid or _rebuilt(signed_data["signer_infos"][0], certificates) != signature:
            return "it has changed since it was made"
    except Exception:  # Damaged DER can fail anywhere in the parser.
        return "it is damaged"
    return ""


def _rebuilt(
    signer_info: Any, certificates: Sequence[x509.Certificate], *, stamped: bool = False
) -> bytes:
    """Rebuild the signature file as it must be. CMS leaves its own wrapping unsigned."""
    own = to_asn1(certificates[0])
    sha256 = {"algorithm": "sha256"}
    algorithm = "sha256_ecdsa" if own.public_key.algorithm == "ec" else "sha256_rsa"
    issuer = {"issuer": own.issuer, "serial_number": own.serial_number}
    signed_data = {
        "version": "v1",
        "digest_algorithms": [sha256],
        "encap_content_info": {"content_type": "data"},
        "certificates": [to_asn1(certificate) for certificate in certificates],
        "signer_infos": [
            {
                "version": "v1",
                "sid": cms.SignerIdentifier({"issuer_and_serial_number": issuer}),
                "digest_algorithm": sha256,
                "signed_attrs": signer_info["signed_attrs"],
                "signature_algorithm": {"algorithm": algorithm},
                "signature": signer_info["signature"].native,
                "unsigned_attrs": signer_info["unsigned_attrs"] if stamped else None,
            }
        ],
    }
    return bytes(cms.ContentInfo({"content_type": "signed_data", "content": signed_data}).dump())


def chains_to(
    certificates: Sequence[x509.Certificate], roots: Sequence[x509.Certificate], at: datetime | None
) -> bool:
    """Whether the signer is one of the roots, or was issued under one that may issue."""
    if certificates[0] in roots:
        return True
    authorities = [root for root in map(to_asn1, roots) if root.ca]
    own, *others = map(to_asn1, certificates)
    validator = CertificateValidator(own, others, _offline(authorities, moment=at or clock.now()))
    try:
        asyncio.run(validator.async_validate_usage(set()))  # type: ignore[no-untyped-call]
    except Exception:  # The validator has many errors, and each of them means no.
        return False
    return True
