"""Reading one signature of a PDF, offline. Whether its signer is trusted is asked elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cryptography import x509
from pyhanko.sign.validation import EmbeddedPdfSignature, validate_pdf_signature
from pyhanko.sign.validation.settings import KeyUsageConstraints
from pyhanko_certvalidator import ValidationContext

from workbench.base import clock
from workbench.base.formatting import day

ANY_USAGE = KeyUsageConstraints(key_usage=set())


def offline(roots: Sequence[Any], **settings: Any) -> ValidationContext:
    return ValidationContext(trust_roots=list(roots), allow_fetching=False, **settings)


@dataclass(frozen=True)
class PdfSignature:
    holds: bool
    """The bytes that it covers are unchanged, and so is its timestamp if it has one."""
    certificates: list[x509.Certificate]
    """The signer's own comes first."""
    signed_at: datetime | None
    timestamped_by: str

    @property
    def date_problem(self) -> str:
        certificate, moment = self.certificates[0], self.signed_at or clock.now()
        if certificate.not_valid_before_utc <= moment <= certificate.not_valid_after_utc:
            return ""
        return f"on {day(moment)}, when its certificate was not valid"


def read_signature(signature: EmbeddedPdfSignature) -> PdfSignature:
    own = signature.signer_cert
    status = validate_pdf_signature(
        signature,
        offline([own]),
        ts_validation_context=offline([]),
        key_usage_settings=ANY_USAGE,
        skip_diff=True,
    )
    embedded = (own, *signature.other_embedded_certs)
    certificates = [x509.load_der_x509_certificate(item.dump()) for item in embedded]
    holds = status.intact and status.valid
    stamp = status.timestamp_validity
    if stamp is None:
        return PdfSignature(holds, certificates, status.signer_reported_dt, "")
    authority = str(stamp.signing_cert.subject.native.get("common_name", "an authority"))
    holds = holds and stamp.intact and stamp.valid
    return PdfSignature(holds, certificates, stamp.timestamp, authority)
