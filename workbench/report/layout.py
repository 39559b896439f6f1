"""Laying out the PDF. It can load nothing but the report's own parts."""

import json
from dataclasses import replace
from functools import lru_cache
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


def user_style(report: Document) -> str:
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
    return f"""{_NOT_INTERPOLATED} @page {{
        @top-right {{ {marks} vertical-align: top; padding-top: 7mm; }}
        @bottom-left-corner {{ {edition}
            text-align: left; vertical-align: bottom; text-indent: 17mm; padding-bottom: 4.5mm; }}
    }}"""


@lru_cache(maxsize=1)
def _fonts(folder: Path, templates: str) -> Any:
    """Keep the fonts loaded for the next document. WeasyPrint copies them to a folder only once."""
    from workbench.report.font_loading import ReportFonts

    return ReportFonts(folder)


class Layout:
    """Lays out the forms of one document."""

    def __init__(self, report: Document, templates: str, font_folder: Path) -> None:
        import weasyprint

        self._pages = Pages(report, templates)
        self._pages.assets |= {name: font_path(name).read_bytes() for name in ALL_FONTS}
        self._pages.assets["logo.png"] = report.look.logo
        self.refused: list[str] = []
        self.fetcher = _fetcher(self._pages.assets, self.refused)
        self.fonts = _fonts(font_folder, templates)
        marks = weasyprint.CSS(string=user_style(report), url_fetcher=self.fetcher)
        self.options = {"pdf_variant": "pdf/a-3b", "stylesheets": [marks]}

    def of(self, shown: Document) -> Any:
        import weasyprint

        markup = self._pages.render(shown)
        html = weasyprint.HTML(string=markup, url_fetcher=self.fetcher, base_url=SCHEME)
        return html.render(font_config=self.fonts, **self.options)

    def fitted(self, report: Document) -> tuple[Document, Any]:
        """Give the longest form that keeps to its pages, and those pages."""
        if isinstance(report, Summary):
            return self._fitted_summary(report)
        if isinstance(report, Report):
            for cover in report.cover.ever_shorter():
                if len(self.of(replace(report, cover=cover, sections=())).pages) == 1:
                    break
            report = replace(report, cover=cover)
        return report, self.of(report)

    def _fitted_summary(self, summary: Summary) -> tuple[Summary, Any]:
        """The pages on which page two starts and ends show which of the two ran over."""
        covers, forms = summary.cover.ever_shorter(), summary.ever_shorter()
        while True:
            form = replace(forms[0], cover=covers[0])
            whole = self.of(form)
            if len(whole.pages) <= SUMMARY_PAGES:
                return form, whole
            pages = {name: n for n, page in enumerate(whole.pages, 1) for name in page.anchors}
            start, end = pages.get("page-two"), pages.get("page-two-end")
            if start == end == SUMMARY_PAGES:
                return replace(form, terms=None), whole.copy(whole.pages[:SUMMARY_PAGES])
            cut_one = len(covers) > 1 and start != SUMMARY_PAGES
            cut_two = len(forms) > 1 and (start is None or start != end)
            if not (cut_one or cut_two):
                return form, whole
            covers, forms = covers[1:] if cut_one else covers, forms[1:] if cut_two else forms


def lay_out(
    report: Document, attachments: dict[str, bytes], templates: str, font_folder: Path
) -> bytes:
    import weasyprint

    layout = Layout(report, templates, font_folder)
    _, whole = layout.fitted(report)
    whole.metadata.attachments = [
        weasyprint.Attachment(
            string=content,
            name=name,
            description=name,
            created=report.created,
            modified=report.created,
            relationship="Data",
            url_fetcher=layout.fetcher,
        )
        for name, content in attachments.items()
    ]
    pdf: bytes = whole.write_pdf(finisher=add_signature_fields, **layout.options)
    if refused := layout.refused:
        raise Refusal(f"A report template asks for {refused[0][:200]}, and a report loads nothing.")
    layout.fonts.refuse_unless_loaded()
    return pdf
