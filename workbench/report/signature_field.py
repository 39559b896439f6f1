"""The report's two PDF form fields: one for the certification, and one for the customer."""

from typing import Any

CERTIFICATION_FIELD = "Qualification"
CUSTOMER_FIELD = "Customer"
_ANCHOR = "countersignature"
_POINTS_PER_PIXEL = 0.75
_PRINTED = 4


def add_signature_fields(document: Any, pdf: Any) -> None:
    """Lay the customer's field over the element with the id `countersignature`, if there is one.

    This is a WeasyPrint finisher: it is given the laid-out document and its pydyf PDF.
    """
    for page, reference in zip(document.pages, pdf.page_references, strict=True):
        if _ANCHOR in page.anchors:
            left, top, right, bottom = page.anchors[_ANCHOR]
            corners = (left, page.height - bottom, right, page.height - top)
            _add_fields(pdf, reference, [round(each * _POINTS_PER_PIXEL, 2) for each in corners])
            return


def _add_fields(pdf: Any, page_reference: bytes, rectangle: list[float]) -> None:
    import pydyf

    # PDF/A wants an appearance even for an empty field. Both fields share this one: poppler, when
    # it signs, deletes an appearance that nothing else uses, which validators take for tampering.
    box = pydyf.Array([0, 0, 1, 1])
    blank = pydyf.Stream(extra={"Type": "/XObject", "Subtype": "/Form", "BBox": box})
    pdf.add_object(blank)
    fields = pydyf.Array()
    for name, place in ((CERTIFICATION_FIELD, [0, 0, 0, 0]), (CUSTOMER_FIELD, rectangle)):
        field = pydyf.Dictionary(
            {
                "Type": "/Annot",
                "Subtype": "/Widget",
                "FT": "/Sig",
                "T": pydyf.String(name),
                "F": _PRINTED,
                "P": page_reference,
                "Rect": pydyf.Array(place),
                "AP": pydyf.Dictionary({"N": blank.reference}),
            }
        )
        pdf.add_object(field)
        fields.append(field.reference)
    page = pdf.objects[int(page_reference.split()[0])]
    page.setdefault("Annots", pydyf.Array()).extend(fields)
    form = pydyf.Dictionary({"Fields": fields})
    pdf.add_object(form)
    pdf.catalog["AcroForm"] = form.reference
