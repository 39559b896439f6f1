"""What a customer's or an archive's own tools do to a report."""

import io

from asn1crypto import keys
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import signers
from pyhanko.sign.timestamps import DummyTimeStamper
from pyhanko_certvalidator import ValidationContext

from support.outside import tool
from support.packs import issue, write_pkcs12
from workbench.pack.checking.signature_checks import to_asn1
from workbench.pack.signatures import _signer


def writer_of(report):
    return IncrementalPdfFileWriter(io.BytesIO(report.read_bytes()))


def countersign(report, out, identity, field="Customer", writer=None, **metadata):
    """Sign with pyHanko, as its command line would."""
    details = signers.PdfSignatureMetadata(field_name=field, **metadata)
    signed = signers.sign_pdf(writer or writer_of(report), details, _signer(identity))
    out.write_bytes(signed.getbuffer())
    return out


def countersign_with_poppler(report, out, name, *how):
    """Sign with pdfsig, and a key in an NSS database as Okular and Firefox keep them."""
    database = out.with_suffix(".nss")
    database.mkdir()
    identity = issue(name, key=rsa.generate_private_key(65537, 2048))
    key_file = write_pkcs12(database / "key.p12", identity, "test")
    tool("certutil", "-N", "-d", database, "--empty-password", check=True)
    tool("pk12util", "-i", key_file, "-d", database, "-W", "test", check=True)
    tool("pdfsig", "-nssdir", database, "-nick", name, *how, report, out, check=True)
    return identity


def timestamp_authority():
    usage = x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.TIME_STAMPING])
    own = issue("Test clock", key=rsa.generate_private_key(65537, 2048), extensions=[usage])
    key = own.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    return DummyTimeStamper(to_asn1(own.certificate), keys.PrivateKeyInfo.load(key))


def archive(report, out, *, with_validation_data=False, writer=None):
    """Add a document timestamp, as an archive does."""
    authority = timestamp_authority()
    context = ValidationContext([authority.tsa_cert]) if with_validation_data else None
    stamped = signers.PdfTimeStamper(authority).timestamp_pdf(
        writer or writer_of(report), "sha256", context
    )
    out.write_bytes(stamped.getbuffer())
    return out
