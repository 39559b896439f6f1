"""Laying out a report takes seconds, so a blank page stands in unless a test is of the PDF.

All else in an export stays real: the report is composed and scanned, and the page is signed.
"""

import io
from unittest.mock import patch

from pypdf import PdfWriter
from pypdf.generic import NameObject, TextStringObject

from workbench.pack import export
from workbench.report.pdf import render_pdf


def _blank_page(job, progress):
    progress.report("Laying out the report")
    writer, content = PdfWriter(), io.BytesIO()
    writer.add_blank_page(595, 842)
    for name, attached in job.attachments.items():
        writer.add_attachment(name, attached).pdf_object[NameObject("/UF")] = TextStringObject(name)
    writer.write(content)
    return content.getvalue()


def rendering(*, real):
    """A context in which exports in this process lay out the report, or do not."""
    return patch.object(export, "render_pdf", render_pdf if real else _blank_page)


def is_rendering():
    return export.render_pdf is render_pdf
