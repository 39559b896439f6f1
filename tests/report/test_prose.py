"""The Markdown of write-ups: paragraphs, lists and emphasis, and nothing else."""

import io
import random
import re
from dataclasses import replace

import docx
import pytest
from support.packs import report_of
from support.scene import Scene

from workbench.base.errors import Refusal
from workbench.document.blocks import Section
from workbench.document.prose import Prose, Span, as_markdown, bullets, from_markdown, paragraphs
from workbench.document.text import all_text
from workbench.report.docx.document import to_docx
from workbench.report.html import Pages

WRITTEN = "One **bold** and *slanted* <b>word</b>.\n\n- first\n  - inner\n\n7. seventh"


def test_paragraphs_lists_and_emphasis_are_read():
    lines = from_markdown(WRITTEN.replace("\n", "\r\n"))
    assert [(line.depth, line.marker, line.text) for line in lines] == [
        (0, "", "One bold and slanted <b>word</b>."),
        (1, "•", "first"),
        (2, "•", "inner"),
        (1, "7.", "seventh"),
    ]
    marked = [span for span in lines[0].spans if span.bold or span.italic]
    assert marked == [Span("bold", bold=True), Span("slanted", italic=True)]


@pytest.mark.parametrize(
    "typed",
    [
        "<i>tags</i> &amp; &#74;",
        "[a link](https://example.invalid) ![a picture](x.png) <https://example.invalid>",
        "[name]: https://example.invalid",
        "# Not a heading",
        "> not a quote, `not code`",
        r"\\server\share\_new\*.csv",
        "__init__ and _id_",
        "2*3*4, Ac**me** and **Ac**me",
        "[person 1] and [reference 2]",
        "One line\nand the next",
        "- " * 40 + "deep",
    ],
)
def test_any_other_markup_stays_as_typed(typed):
    (line,) = from_markdown(typed)
    assert line.text == typed.strip()
    assert not any(span.bold or span.italic for span in line.spans)


def test_no_word_or_number_is_ever_lost():
    chance = random.Random(7)
    pieces = [
        "*",
        "**",
        "_",
        "- ",
        "12. ",
        "3) ",
        "\n",
        "\n\n",
        "    ",
        " ",
        "\t",
        "ab",
        "7",
        "[",
        "<",
    ]
    for _ in range(1500):
        typed = "".join(chance.choices(pieces, k=chance.randint(1, 25)))
        printed = "".join(all_text(from_markdown(typed)))
        assert re.findall(r"[\w\[<]", printed) == re.findall(r"[\w\[<]", typed), repr(typed)


def test_a_draft_reads_the_same_once_it_is_edited():
    lines = [*paragraphs("Lead:"), *bullets("a", "b"), *paragraphs("Then", "More")]
    assert from_markdown(as_markdown(lines)) == lines


def test_the_scan_reads_a_line_whole():
    assert "Blue Heron" in all_text(Prose(from_markdown("Blue **Heron**")))


@pytest.fixture(scope="module")
def report():
    notes = Section("1", "Notes", [Prose(from_markdown(WRITTEN), "Cause")])
    return replace(report_of(Scene().assess()), sections=[notes])


def test_the_page_draws_it_and_escapes_the_rest(report):
    html = Pages(report, "").render(report)
    assert 'class="bold">bold<' in html
    assert 'class="italic">slanted<' in html
    assert "&lt;b&gt;word&lt;/b&gt;" in html


def test_a_template_that_would_drop_it_is_refused(report, tmp_path):
    (tmp_path / "blocks.html").write_text("{% macro show(block) %}{% endmacro %}")
    with pytest.raises(Refusal, match="does not draw prose blocks"):
        Pages(report, str(tmp_path)).render(report)


def test_the_docx_draws_it(report):
    *_, first, outer, inner, numbered = docx.Document(io.BytesIO(to_docx(report))).paragraphs
    assert first.text == "One bold and slanted <b>word</b>."
    assert [run.text for run in first.runs if run.bold] == ["bold"]
    assert [run.text for run in first.runs if run.italic] == ["slanted"]
    assert outer.style.name == inner.style.name == "List Bullet"
    assert inner.paragraph_format.left_indent > outer.paragraph_format.left_indent
    assert numbered.text == "7.\tseventh"
