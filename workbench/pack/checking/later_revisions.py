"""What was appended to a report after it was certified. Everything read here is untrusted.

A PDF is changed by appending a revision. Only three kinds are allowed: the customer's signature in
the field provided, an archive's timestamp, and the validation data that goes with either.
"""

from collections.abc import Iterator
from datetime import datetime

from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import (
    DEFAULT_DIFF_POLICY,
    DiffResult,
    FieldComparisonContext,
    FieldComparisonSpec,
    FormUpdate,
    FormUpdatingRule,
    ModificationLevel,
    SigFieldCreationRule,
    SigFieldModificationRule,
    StandardDiffPolicy,
)
from pyhanko.sign.diff_analysis.constants import VALUE_UPDATE_KEYS
from pyhanko.sign.validation import (
    EmbeddedPdfSignature,
    SignatureCoverageLevel,
    validate_pdf_timestamp,
)

from workbench.pack.pdf_signature import offline, read_signature
from workbench.pack.verification import Countersignature, LaterRevisions
from workbench.report.signature_field import CUSTOMER_FIELD


class _SigningRule(SigFieldModificationRule):
    """Allows what signing tools also do to the field. None of it shows outside its rectangle."""

    def __init__(self) -> None:
        super().__init__(value_update_keys=VALUE_UPDATE_KEYS | {"/M", "/MK", "/Border", "/Lock"})

    def check_form_field(
        self, fq_name: str, spec: FieldComparisonSpec, context: FieldComparisonContext
    ) -> Iterator[tuple[ModificationLevel, FormUpdate]]:
        yield from super().check_form_field(fq_name, spec, context)
        old, new = spec.old_field, spec.new_field
        if fq_name == CUSTOMER_FIELD and old and new and "/V" in new and "/V" not in old:
            # The blank appearance may be overwritten, and the document locked after signing.
            changed = {old["/AP"].get_value_as_reference("/N")}
            if "/Lock" in new:
                lock = new.raw_get("/Lock")
                changed |= context.new.collect_dependencies(lock, context.old.revision + 1)
            for reference in changed:
                yield ModificationLevel.FORM_FILLING, FormUpdate(reference, field_name=fq_name)


_POLICY = StandardDiffPolicy(
    DEFAULT_DIFF_POLICY.global_rules,
    FormUpdatingRule([SigFieldCreationRule(), _SigningRule()]),  # type: ignore[no-untyped-call]
)


class Tampered(Exception):
    """Says what is wrong with a later revision, in words that follow the report's name."""


def check_later_revisions(reader: PdfFileReader, content: bytes) -> LaterRevisions:
    """Check all that follows the first signature. Raises `Tampered` for anything not allowed."""
    first, *later = reader.embedded_signatures
    for signature in (first, *later):
        signature.compute_integrity_info(_POLICY)
        if not signature.summarise_integrity_info()["docmdp_ok"]:
            raise Tampered("something was appended to it after it was signed")
    if not later or not _ends_cleanly(reader, later[-1], content):
        raise Tampered("something was appended to it after it was signed")

    countersignature, archived_at = None, None
    for signature in later:
        if signature.sig_object_type == "/DocTimeStamp":
            archived_at = _archive_time(signature)
        else:
            countersignature = _countersignature(signature)
    return LaterRevisions(countersignature, archived_at)


def _ends_cleanly(reader: PdfFileReader, last: EmbeddedPdfSignature, content: bytes) -> bool:
    """Whether the last signature covers the whole file, but for validation data."""
    if last.coverage is SignatureCoverageLevel.ENTIRE_FILE:
        return True
    signed = reader.get_historical_resolver(last.signed_revision)
    return (
        isinstance(last.diff_result, DiffResult)
        and last.diff_result.modification_level is ModificationLevel.LTA_UPDATES
        and reader.root.get("/DSS") != signed.root.get("/DSS")
        and content.rstrip().endswith(b"%%EOF")
    )


def _archive_time(signature: EmbeddedPdfSignature) -> datetime:
    status = validate_pdf_timestamp(signature, offline([]), skip_diff=True)
    if not (status.intact and status.valid):
        raise Tampered("it has changed since its archive timestamp was made")
    return status.timestamp


def _countersignature(signature: EmbeddedPdfSignature) -> Countersignature:
    if signature.field_name != CUSTOMER_FIELD:
        raise Tampered("it was signed again outside the field provided for the customer")
    read = read_signature(signature)
    if not read.holds:
        raise Tampered("it has changed since it was countersigned")
    if read.date_problem:
        raise Tampered(f"it was countersigned {read.date_problem}")
    return Countersignature(read.certificates[0], read.signed_at)
