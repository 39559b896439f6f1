"""Any text in a write-up is printed whole, as text, in the pages and in the DOCX."""

import io
import re
from dataclasses import replace
from functools import cache

import docx
from hypothesis import given
from hypothesis import strategies as st
from support.effort import examples
from support.mutation import odd_text
from support.packs import report_of
from support.scene import Scene

from workbench.document.blocks import Section
from workbench.document.prose import Prose, from_markdown
from workbench.document.text import all_text
from workbench.report.docx.document import to_docx
from workbench.report.html import Pages

MARKS = ["*", "**", "***", "_", "- ", "+ ", "1. ", "999999999) ", "\n", "\r", "\n\n", "    ", "\t"]
MARKS += ["\\", "&amp;", "<script>", "[a](b)", "`", "# ", "> ", "word", "- " * 12, "*a " * 30]
texts = st.lists(st.sampled_from(MARKS) | odd_text, max_size=30).map("".join)


@cache
def blank_report():
    return report_of(Scene().assess())


@examples(10)
@given(texts)
def test_any_text(typed):
    lines = from_markdown(typed)
    assert re.findall(r"\w", "".join(all_text(lines))) == re.findall(r"\w", typed)
    report = replace(blank_report(), sections=[Section("1", "Notes", [Prose(lines, "Cause")])])
    assert "<script>" not in Pages(report, "").render(report)
    docx.Document(io.BytesIO(to_docx(report)))
