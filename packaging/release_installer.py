"""The Windows installer around a built application. NSIS makes it on Linux or on Windows."""

import subprocess
import sys
from pathlib import Path

from workbench import __version__
from workbench.base.errors import Refusal

NOTICE = "THIRD-PARTY-LICENCES.txt"
SCRIPT = Path(__file__).with_name("application") / "installer.nsi"


def make_installer(built: Path, work: Path, out: Path) -> Path:
    """`work` is PyInstaller's working folder, where the icon and the picture were drawn."""
    # The whole notice is hundreds of pages. Its opening, before the first rule, is shown.
    summary = work / "workbench" / "summary.txt"
    opening = (built / NOTICE).read_text("utf-8").partition("\n\n=====")[0]
    *paragraphs, parts = opening.split("\n\n")
    unwrapped = [paragraph.replace("\n", " ") for paragraph in paragraphs]
    summary.write_text("\n\n".join([*unwrapped, parts]), "utf-8-sig")
    defined = {
        "VERSION": __version__,
        "BUILT": built,
        "PICTURES": work / "workbench",
        "NOTICE": NOTICE,
        "SUMMARY": summary,
        "OUT": out,
        # NSIS for Windows comes with 32-bit parts only, and Debian's Wine with 64-bit ones.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
    }
    options = [f"-D{name}={value}" for name, value in defined.items()]
    if subprocess.call(["makensis", "-V2", "-WX", *options, SCRIPT]) != 0:
        raise Refusal(f"makensis could not make {out}; the cause is above.")
    return out
