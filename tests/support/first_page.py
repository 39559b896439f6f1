"""Laying out a whole report takes seconds, which a test that never reads it can save."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from workbench.pack import export
from workbench.report.pdf import render_pdf


@contextmanager
def first_page_only():
    """The PDF is real, and so is all else: the whole report is still composed and scanned."""

    def render(job, progress):
        return render_pdf(replace(job, report=replace(job.report, sections=())), progress)

    with patch.object(export, "render_pdf", render):
        yield
