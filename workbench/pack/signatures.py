"""Making the two signatures of a pack: PAdES on the PDF, and detached CMS on the tag manifest."""

import asyncio
import io

from asn1crypto import keys
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import fields, signers, timestamps
from pyhanko_certvalidator.registry import SimpleCertificateStore

from workbench.base.errors import Refusal
from workbench.pack.checking.signature_checks import check_pdf, to_asn1
from workbench.report.signature_field import CERTIFICATION_FIELD, CUSTOMER_FIELD
from workbench.vault.signer import Identity


def _signer(identity: Identity) -> signers.SimpleSigner:
    key = identity.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    issuers = map(to_asn1, identity.certificates[1:])
    chain = SimpleCertificateStore.from_certs(issuers)  # type: ignore[no-untyped-call]
    return signers.SimpleSigner(
        signing_cert=to_asn1(identity.certificate),
        signing_key=keys.PrivateKeyInfo.load(key),
        cert_registry=chain,
    )


def sign_pdf(pdf: bytes, identity: Identity, timestamp_url: str = "") -> bytes:
    """Certify the PDF. The only change that it allows is a signature in the customer's field."""
    writer = IncrementalPdfFileWriter(io.BytesIO(pdf))
    # pyHanko would skip an object number. poppler signs into that gap, which reads as tampering.
    writer._lastobj_id = writer.trailer["/Size"] - 1
    has_field = any(fields.enumerate_sig_fields(writer, with_name=CUSTOMER_FIELD))
    metadata = signers.PdfSignatureMetadata(
        field_name=CERTIFICATION_FIELD,
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        certify=True,
        docmdp_permissions=fields.MDPPerm.FILL_FORMS if has_field else fields.MDPPerm.NO_CHANGES,
    )
    stamper = None
    if timestamp_url:
        from workbench.pack.timestamping import Authority

        stamper = Authority(timestamp_url)
    try:
        signed = signers.sign_pdf(writer, metadata, _signer(identity), timestamper=stamper)
    except (timestamps.TimestampRequestError, OSError, ValueError) as error:
        if stamper is None:
            raise
        raise Refusal(
            f"{timestamp_url} gave no timestamp ({error}). Nothing was signed."
        ) from error
    content = bytes(signed.getbuffer())
    # pyHanko embeds whatever the authority answers, and a reviewer would see that as tampering.
    if stamper and check_pdf(content).problem:
        raise Refusal(f"{timestamp_url} gave no timestamp that fits. Nothing was signed.")
    return content


def sign_detached(content: bytes, identity: Identity) -> bytes:
    signing = _signer(identity).async_sign_general_data(
        content, "sha256", detached=True, use_cades=True
    )
    return bytes(asyncio.run(signing).dump())
