"""Laying out the PDF. It can load nothing but the report's own parts."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.base.errors import Refusal
from workbench.document.report import Document, Report
from workbench.document.summary import SUMMARY_PAGES, Summary
from workbench.report.colours import Colours
from workbench.report.fonts import ALL_FONTS, font_path
from workbench.report.html import MEDIA_TYPES, SCHEME, Pages
from workbench.report.signature_field import add_signature_fields

# PDF/A forbids a picture to ask for smoothing, which WeasyPrint does by default.
_NOT_INTERPOLATED = ":root, img { image-rendering: crisp-edges !important; }"


def _fetcher(assets: dict[str, bytes], refused: list[str]) -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OwnPartsOnly(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            name = url.removeprefix(SCHEME)
            if url.startswith(SCHEME) and name in assets:
                kind = MEDIA_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
                return URLFetcherResponse(url, assets[name], {"Content-Type": kind})
            refused.append(url)
            raise ValueError("not a part of the report")

    return OwnPartsOnly(allowed_protocols=())


def _marks_style(report: Document) -> str:
    """A user style sheet, so that no template can take the marks or the edition off a page."""

    def kept(text: str, colour: str, weight: str) -> str:
        return f"""
            content: {json.dumps(text, ensure_ascii=False)} !important; color: {colour} !important;
            font: {weight} 7.5pt "Report Sans", "Report Japanese" !important;
            display: block !important; visibility: visible !important; opacity: 1 !important;
            white-space: pre !important;"""

    marks = kept("  ·  ".join(report.marks), Colours.bad, "bold")
    edition = kept(report.look.edition_line, Colours.muted, "normal")
    # It runs out of the corner and along the foot, so that it takes no room from what is there.
    return f"""@page {{
        @top-right {{ {marks} vertical-align: top; padding-top: 7mm; }}
        @bottom-left-corner {{ {edition}
            text-align: left; vertical-align: bottom; text-indent: 17mm; padding-bottom: 4.5mm; }}
    }}"""


def lay_out(
    report: Document, attachments: dict[str, bytes], templates: str, font_folder: Path
) -> bytes:
    import weasyprint

    from workbench.report.font_loading import ReportFonts

    pages = Pages(report, templates)
    pages.assets |= {name: font_path(name).read_bytes() for name in ALL_FONTS}
    pages.assets["logo.png"] = report.look.logo
    refused: list[str] = []
    fetcher, fonts = _fetcher(pages.assets, refused), ReportFonts(font_folder)
    marks = weasyprint.CSS(string=_NOT_INTERPOLATED + _marks_style(report), url_fetcher=fetcher)
    options = {"pdf_variant": "pdf/a-3b", "stylesheets": [marks]}

    def document(shown: Document) -> Any:
        html = weasyprint.HTML(string=pages.render(shown), url_fetcher=fetcher, base_url=SCHEME)
        return html.render(font_config=fonts, **options)

    if isinstance(report, Report):
        for cover in report.cover.ever_shorter():
            if len(document(replace(report, cover=cover, sections=())).pages) == 1:
                break
        report = replace(report, cover=cover)
    for form in report.ever_shorter() if isinstance(report, Summary) else [report]:
        whole = document(form)
        if len(whole.pages) <= SUMMARY_PAGES:
            break
    whole.metadata.attachments = [
        weasyprint.Attachment(
            string=content,
            name=name,
            description=name,
            created=report.created,
            modified=report.created,
            relationship="Data",
            url_fetcher=fetcher,
        )
        for name, content in attachments.items()
    ]
    pdf: bytes = whole.write_pdf(finisher=add_signature_fields, **options)
    if refused:
        raise Refusal(f"A report template asks for {refused[0][:200]}, and a report loads nothing.")
    fonts.refuse_unless_loaded()
    return pdf
