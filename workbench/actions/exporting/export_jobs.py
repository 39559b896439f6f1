"""The window's preview and export, as jobs of one worker.

The prepared pack, with its key, stays in that worker's process between the two.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.actions.exporting import export
from workbench.actions.exporting.export import ExportOptions, PreparedExport
from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.model.journal import Event

_previewed: dict[bytes, PreparedExport] = {}
"""The last one, by its pages."""


@dataclass(frozen=True)
class ExportPreview:
    pdf: bytes
    warnings: list[str]


@dataclass(frozen=True)
class ExportedPack:
    path: Path
    report: str
    report_sha256: str
    warnings: list[str]
    journal_detail: dict[str, Any]


def preview_export(session: Session, options: ExportOptions, progress: Progress) -> ExportPreview:
    _previewed.clear()
    prepared = export.prepare_export(session, options, progress)
    _previewed[prepared.unsigned.pdf] = prepared
    return ExportPreview(prepared.unsigned.pdf, prepared.warnings)


def export_previewed(
    session: Session, options: ExportOptions, shown: bytes, out: Path, progress: Progress
) -> ExportedPack:
    """Sign the pages that are `shown`. If they are gone or out of date, make them again."""
    prepared = _previewed.get(shown)
    if prepared is None or not prepared.is_current(session, options):
        _previewed.clear()
        prepared = export.prepare_export(session, options, progress)
    exported = export.write_export(session, prepared, out, progress)
    detail = export.journal_detail(session, exported)
    return ExportedPack(out, exported.report, exported.report_sha256, prepared.warnings, detail)


def record_exported(session: Session, exported: ExportedPack) -> None:
    if not session.read_only:
        session.record([(Event.EXPORT, exported.journal_detail)])


def problems_of_pack(path: Path, progress: Progress) -> list[str]:
    from workbench.pack.verify import verify

    return verify(path, (), progress).problems
