"""Commands that open the window."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from workbench.base.cross_platform import is_vacant
from workbench.base.errors import Refusal
from workbench.cli.console import aside, say, showing_progress, warn
from workbench.cli.display import has_display, show_window

_DEFAULT_SAMPLE = "invoice-posting"


def open_window(
    path: Annotated[Path | None, typer.Argument(help="A project, or a pack to review.")] = None,
) -> None:
    """Open the window. The word `open` can be left out."""
    if path and not path.exists():
        raise Refusal(f"{path} does not exist.")
    raise typer.Exit(show_window(path))


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Export the sample here, with no window.")
    ] = None,
    sample: Annotated[str, typer.Option(metavar="NAME", help="Which sample.")] = _DEFAULT_SAMPLE,
    files: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Only write a customer's files to practise on."),
    ] = None,
) -> None:
    """Open a copy of a synthetic sample. With --out or no display, export and verify it."""
    if files:
        if out or sample != _DEFAULT_SAMPLE:
            raise Refusal("--files writes one set of practice files. Give it no other option.")
        _write_practice_files(files)
        return
    if out is None and has_display():
        raise typer.Exit(show_window(None, sample))
    _export_sample(sample, _free_place(out, sample))


def _write_practice_files(folder: Path) -> None:
    from workbench.samples.queue.practice_files import write_practice_files

    names = [path.name for path in write_practice_files(folder)]
    say(f"Wrote synthetic files to {folder}: {', '.join(names)}")


def _free_place(out: Path | None, sample: str) -> Path:
    if out is None:
        return Path(tempfile.mkdtemp(prefix="workbench-demo-")) / sample
    place, copy = out, 1
    while out.is_dir() and place.exists() and not is_vacant(place):
        place = out / (sample if copy == 1 else f"{sample}-{copy}")
        copy += 1
    return place


def _export_sample(sample: str, out: Path) -> None:
    from workbench.actions.exporting.export import ExportOptions, export_pack
    from workbench.actions.session import Session
    from workbench.cli.packs import print_verification
    from workbench.pack.verify import verify
    from workbench.samples.build import create_sample

    aside(f"Making the synthetic sample {sample}, exporting it and checking the pack.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        showing_progress() as progress,
    ):
        project = Path(scratch) / sample
        create_sample(sample, project, progress)
        with Session.open(project) as session:
            options = ExportOptions(one_time_key=True)
            exported = export_pack(session, out, options, progress, warn)
        result = verify(out, progress=progress)
    print_verification(result, brief=True)
    say(f"Pack:   {out}")
    say(f"Report: {exported.report}")
    if not result.passed:
        raise typer.Exit(1)
