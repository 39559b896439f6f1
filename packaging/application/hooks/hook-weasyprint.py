"""Pango and its company, which WeasyPrint loads by name. The stock hook can miss them silently."""

from pathlib import Path

from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files

from workbench.base.system_packages import LIBRARIES, library_files


def _located(stem, version):
    for name in library_files(stem, version):
        found = name if Path(name).is_absolute() else resolve_library_path(name)
        if found and Path(found).is_file():
            # Homebrew's plain name is a link, and WeasyPrint asks for the numbered one.
            return str(Path(found).resolve()) if found.endswith(".dylib") else found
    raise SystemExit(f"lib{stem} was not found, and the application cannot do without it.")


datas = collect_data_files("weasyprint")
binaries = [(_located(stem, version), ".") for stem, version, _ in LIBRARIES["report"]]
