"""The window's preview and export, as jobs of one worker.

The prepared pack, with its key, stays in that worker's process between the two.
"""

from dataclasses import dataclass
from pathlib import Path

from workbench.actions.exporting import export
from workbench.actions.exporting.export import ExportOptions, ExportResult, PreparedExport
from workbench.actions.session import Session
from workbench.base.progress import Progress

_previewed: dict[bytes, PreparedExport] = {}
"""The last one, by its pages."""


@dataclass(frozen=True)
class ExportPreview:
    pdf: bytes
    warnings: list[str]
    placeholders_on_page_one: list[str]


def preview_export(session: Session, options: ExportOptions, progress: Progress) -> ExportPreview:
    _previewed.clear()
    prepared = export.prepare_export(session, options, progress)
    _previewed[prepared.unsigned.pdf] = prepared
    return ExportPreview(
        prepared.unsigned.pdf, prepared.warnings, prepared.placeholders_on_page_one
    )


def export_previewed(
    session: Session, options: ExportOptions, shown: bytes, out: Path, progress: Progress
) -> ExportResult:
    """Sign the pages that are `shown`. If they are gone or out of date, make them again."""
    prepared = _previewed.get(shown)
    if prepared is None or not prepared.is_current(session, options):
        _previewed.clear()
        prepared = export.prepare_export(session, options, progress)
    return export.write_export(session, prepared, out, progress)


def problems_of_pack(path: Path, progress: Progress) -> list[str]:
    from workbench.pack.verify import verify

    return verify(path, (), progress).problems
