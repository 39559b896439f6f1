"""The window's preview and export, as jobs of one worker.

The prepared pack, with its key, stays in that worker's process between the two. The project
does not, so these jobs take a snapshot, and read it only for as long as they need its runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.actions.exporting import export
from workbench.actions.exporting.export import ExportOptions, ExportResult, Order, PreparedExport
from workbench.actions.snapshot import ProjectSnapshot
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.file_names import unused
from workbench.base.progress import Progress
from workbench.base.staging import write_staged
from workbench.pack import format as names
from workbench.pack.bag import is_zip
from workbench.pack.opened import OpenedPack
from workbench.report.edition import edition_name

_previewed: dict[bytes, PreparedExport] = {}
"""The last one, by its pages."""


@dataclass(frozen=True)
class ExportPreview:
    pdf: bytes
    warnings: list[str]
    placeholders_on_page_one: list[str]


def preview_export(
    snapshot: ProjectSnapshot, options: ExportOptions, progress: Progress
) -> ExportPreview:
    _previewed.clear()
    prepared = export.prepare_export(snapshot.open(progress), options, progress)
    _previewed[prepared.unsigned.pdf] = prepared
    return ExportPreview(
        prepared.unsigned.pdf, prepared.warnings, prepared.placeholders_on_page_one
    )


def export_previewed(
    snapshot: ProjectSnapshot, orders: Sequence[Order], shown: bytes, progress: Progress
) -> list[ExportResult]:
    """Sign the pages that are `shown`. Any that are gone, out of date or another's are made now.

    Every edition is prepared first, so that a refusal of one leaves nothing behind.
    """

    def prepare(options: ExportOptions) -> PreparedExport:
        if shown in _previewed and _previewed[shown].is_current(snapshot, options):
            return _previewed[shown]
        if len(orders) == 1:
            _previewed.clear()  # It would double the memory, for nothing.
        return export.prepare_export(snapshot.open(progress), options, progress)

    editions = [prepare(order.options) for order in orders]
    written: list[ExportResult] = []
    for order, prepared in zip(orders, editions, strict=True):
        try:
            # Once one pack exists, neither Cancel nor a failure may hide it.
            heard = Progress() if written else progress
            written.append(export.write_export(snapshot.folder(), prepared, order.out, heard))
        except Refusal as refusal:
            if not written:
                raise
            name = edition_name(order.options.raw)
            written[-1].warnings.append(f"The {name} was not written. {refusal}")
    return written


def problems_of_pack(path: Path, progress: Progress) -> list[str]:
    from workbench.pack.verify import verify

    _previewed.clear()  # It is written, and the check needs the memory.
    return verify(path, (), progress).problems


def save_report_beside(pack: Path) -> Path:
    """Copy the report out under the pack's name, which says more in an e-mail than report.pdf."""
    out = unused(pack.with_name(f"{pack.stem if is_zip(pack) else pack.name}.pdf"))
    with refusing_os_errors(f"write {out}"), OpenedPack(pack) as opened:
        write_staged(out, opened.read(names.REPORT))
    return out
