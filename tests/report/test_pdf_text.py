"""The scan's short cut through a page loses none of its text."""

from dataclasses import replace
from io import BytesIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DecodedStreamObject
from support.packs import report_of, signed_off
from support.scene import Scene

from workbench.report.layout import lay_out
from workbench.scrub.pdf_text import page_text


def test_a_report_reads_as_it_does_with_its_shapes_and_kerning(tmp_path):
    scene = Scene().add("verified", "wrong", reference="AV.Ty Wo 請求 (7)")
    report = report_of(signed_off(scene))
    pdf = lay_out(replace(report, sections=report.sections[4:8]), {}, "", tmp_path)
    whole = [page.extract_text() for page in PdfReader(BytesIO(pdf)).pages]
    assert "AV.Ty Wo" in whole[0]
    assert list(map(page_text, PdfReader(BytesIO(pdf)).pages)) == whole


def test_text_that_looks_like_a_shape_or_like_kerning_stays():
    page, contents = PdfWriter().add_blank_page(200, 200), DecodedStreamObject()
    contents.set_data(written := b"BT (flat >12< b\n4 re\n) Tj ET\n")
    page.replace_contents(contents)
    page_text(page)
    assert page.get_contents().get_data() == written
