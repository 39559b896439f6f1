"""Laying out a report takes seconds, so a blank page stands in unless a test is of the PDF.

All else in an export stays real: the report is composed and scanned, and the page is signed.
"""

import io
import pickle
from concurrent.futures import Future
from unittest.mock import patch

from pypdf import PdfWriter
from pypdf.generic import NameObject, TextStringObject

from workbench.report import pdf


def _blank_page(job):
    writer, content = PdfWriter(), io.BytesIO()
    writer.add_blank_page(595, 842)
    for name, attached in job.attachments.items():
        writer.add_attachment(name, attached).pdf_object[NameObject("/UF")] = TextStringObject(name)
    writer.write(content)
    return content.getvalue()


class _ThisProcess:
    """Stands in for the layout's child, which would load WeasyPrint and matplotlib each time."""

    def __init__(self, **_):
        pass

    def run(self, job, progress):
        return pickle.loads(pickle.dumps(job))(progress=progress)

    def close(self):
        pass


def _done(result):
    future = Future()
    future.set_result(result)
    return future


class _BlankPages(pdf.Typesetter):
    def __init__(self, **_):
        with patch.object(pdf, "Worker", _ThisProcess):
            super().__init__()

    def draw_ahead(self, charts, colours):
        pass

    def render(self, job, progress):
        return _done(_blank_page(job))


class _LaidOutHere(_BlankPages):
    def render(self, job, progress):
        """It waits for the layout, which changes the current folder of its whole process."""
        return _done(pdf.Typesetter.render(self, job, progress).result())


def with_a_blank_page(job, progress):
    """Wraps a job, for a child that has `tests/` on its path."""
    with rendering(real=False):
        return job(progress=progress)


def rendering(*, real):
    """A context in which exports in this process lay out the report, or do not."""
    return patch.object(pdf, "warmed_up", _LaidOutHere if real else _BlankPages)


def is_rendering():
    return pdf.warmed_up is _LaidOutHere
