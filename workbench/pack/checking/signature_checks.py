"""Checking a pack's signatures offline. Everything read here is untrusted."""

import asyncio
import io
import logging
import re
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
)
from pyhanko_certvalidator import CertificateValidator

from workbench.base import clock
from workbench.base.files import sha256_bytes
from workbench.pack import format as names
from workbench.pack.checking.later_revisions import Tampered, check_later_revisions
from workbench.pack.pdf_signature import ANY_USAGE, offline, read_signature
from workbench.pack.verification import LaterRevisions

_ENTRIES_OF_NO_WIDTH = re.compile(rb"/W\s*\[\s*0+\s+0+\s+0+\s*\]")
"""The parser would list as many objects as such a cross-reference stream claims, without bound."""

# These libraries log a traceback for every signature that fails, which is our normal work.
for _library in ("pyhanko", "pyhanko_certvalidator"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def to_asn1(certificate: x509.Certificate) -> Any:
    return asn1_x509.Certificate.load(certificate.public_bytes(Encoding.DER))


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
    certified_sha256: str = ""
    """The hash of the report as it was exported, without any later revision."""
    later: LaterRevisions | None = None


def check_pdf(content: bytes) -> PdfCheck:
    try:
        return _check_pdf(content)
    except Exception:  # A damaged PDF can fail anywhere in the parser.
        return PdfCheck("it is damaged, or is not a PDF", changed=True)


def _check_pdf(content: bytes) -> PdfCheck:
    if _ENTRIES_OF_NO_WIDTH.search(content):
        return PdfCheck("its table of objects is damaged", changed=True)
    reader = PdfFileReader(io.BytesIO(content))
    if not reader.embedded_regular_signatures:
        return PdfCheck("it carries no signature")
    signature = reader.embedded_regular_signatures[0]
    read = read_signature(signature)
    check = PdfCheck(certificates=read.certificates, signed_at=read.signed_at)
    _, _, last_start, last_length = signature.byte_range
    certified = content[: last_start + last_length]
    try:
        if not read.holds:
            raise Tampered("it has changed since it was signed")
        if signature.evaluate_signature_coverage() is not SignatureCoverageLevel.ENTIRE_FILE:
            check.later = check_later_revisions(reader, content)
        check.timestamp = read.timestamped_by
        attachments = _attachments(reader)
        if names.ATTACHED_ABOUT in attachments and not _is_as_embedded(content, signature, check):
            raise Tampered("its signature has changed since it was made")
    except Tampered as tampered:
        return PdfCheck(str(tampered), True, read.certificates, read.signed_at)
    check.attachments, check.certified_sha256 = attachments, sha256_bytes(certified)
    if read.date_problem:
        check.problem = f"it was signed {read.date_problem}"
    return check


def _is_as_embedded(content: bytes, signature: EmbeddedPdfSignature, check: PdfCheck) -> bool:
    """Whether the signature's own wrapping and padding, which it cannot cover, are unchanged."""
    _, start, end, _ = signature.byte_range
    expected = _rebuilt(signature.signer_info, check.certificates, stamped=bool(check.timestamp))
    padded = expected.hex().upper().ljust(end - start - 2, "0")
    return content[start:end] == f"<{padded}>".encode()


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
                content, signed_data, offline([own]), key_usage_settings=ANY_USAGE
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
    validator = CertificateValidator(own, others, offline(authorities, moment=at or clock.now()))
    try:
        asyncio.run(validator.async_validate_usage(set()))  # type: ignore[no-untyped-call]
    except Exception:  # The validator has many errors, and each of them means no.
        return False
    return True
