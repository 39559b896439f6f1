"""Handing the report's fonts to Pango, and refusing a report whose fonts it did not take."""

import tempfile
from pathlib import Path
from typing import Any

from weasyprint.text.ffi import ffi, gobject, pango
from weasyprint.text.fonts import FontConfiguration

from workbench.base.errors import Refusal
from workbench.base.formatting import listing


class ReportFonts(FontConfiguration):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        """The fonts are copied into `folder`, which the caller deletes even after a kill."""
        super().__init__()
        self._parent = folder
        self._families: set[str] = set()

    def add_font_face(self, rule_descriptors: dict[str, Any], url_fetcher: Any) -> None:
        self._families.add(rule_descriptors["font_family"])
        # WeasyPrint has no setting for where its copies go. It asks `tempfile`.
        usual, tempfile.tempdir = tempfile.tempdir, str(self._parent)
        try:
            super().add_font_face(rule_descriptors, url_fetcher)
        finally:
            tempfile.tempdir = usual

    def refuse_unless_loaded(self) -> None:
        """WeasyPrint would silently set the text in another font, or as empty boxes."""
        absent = [family for family in sorted(self._families) if not self._is_loaded(family)]
        if absent:
            raise Refusal(
                f"These fonts did not load, so no report was made: {listing(absent)}.\n"
                "`workbench doctor` checks the libraries that load them."
            )

    def _is_loaded(self, family: str) -> bool:
        context = ffi.gc(pango.pango_font_map_create_context(self.font_map), gobject.g_object_unref)
        wanted = ffi.gc(pango.pango_font_description_new(), pango.pango_font_description_free)
        pango.pango_font_description_set_family(wanted, family.encode())
        pango.pango_font_description_set_absolute_size(wanted, 1024)
        font = pango.pango_font_map_load_font(self.font_map, context, wanted)
        if font == ffi.NULL:
            return False
        found = pango.pango_font_describe_with_absolute_size(ffi.gc(font, gobject.g_object_unref))
        found = ffi.gc(found, pango.pango_font_description_free)
        return bool(ffi.string(pango.pango_font_description_get_family(found)) == family.encode())
