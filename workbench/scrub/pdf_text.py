"""The text of a PDF's page, as pypdf reads it back."""

import re

from pypdf import PageObject
from pypdf.generic import DecodedStreamObject, NameObject

# A line that only builds, paints or colours a shape.
_DRAWING = re.compile(rb"(?m)^[-\d. \[\]]*(?:[mlchnfSWwdJjM]|[fW]\*|re|rg|RG|/[aA][\d.]+ gs)\n")
# Between two letters, and less than a tenth of their height, so it is never read as a space.
_KERNING = re.compile(rb">-?\d\d?(?:\.\d+)?<")


def page_text(page: PageObject) -> str:
    """Extract the text. Shapes and kerning would take most of the time, so the page loses them."""
    contents = page.get_contents()
    # Letters written as (text), which WeasyPrint never does, could look like either.
    if contents is not None and b"(" not in contents.get_data():
        lean = DecodedStreamObject()
        lean.set_data(_KERNING.sub(b"", _DRAWING.sub(b"", contents.get_data())))
        page[NameObject("/Contents")] = lean
    return page.extract_text()
