"""The archive of sources that goes with the installer."""

import re
import tomllib
import zipfile
from pathlib import Path

from setup_venv import CONSTRAINTS

from windows import pango
from windows.runtime import Runtime
from windows.stages import run, stage

_LISTED = Path(__file__).parents[1] / "licences.toml"
_WHEEL_IS_SOURCE = "certifi"
"""It does not always publish a source archive, and its wheel holds its files as written."""
_README = """\
The sources of the parts of the Qualification Workbench for Windows that are under the LGPL or the
MPL, and of the libraries that were compiled with them.

debian/   Debian's source packages. `dpkg-source --extract NAME.dsc` unpacks and patches one.
build/    How they were compiled: Meson's options, and the header that stands in for gettext.
python/   The source of Python packages.

From the licence notice:

"""


def pack_sources(runtime: Runtime, notice: Path, out: Path) -> Path:
    folders = {
        "debian": sorted((runtime.pango / "sources").iterdir()),
        "build": [Path(pango.__file__), pango.NO_TRANSLATIONS],
        "python": sorted(_python_sources(runtime).glob("*-[0-9]*")),
    }
    # The first section, which says where the rest is to be had.
    where = re.split(r"\n={79}\n", notice.read_text("utf-8"))[2].strip()
    with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
        archive.writestr("README.txt", f"{_README}{where}\n")
        for folder, files in folders.items():
            for file in files:
                archive.write(file, f"{folder}/{file.name}")
    return out


def _python_sources(runtime: Runtime) -> Path:
    names = tomllib.loads(_LISTED.read_text("utf-8"))["with_source"]
    lines = (runtime.tools.root / CONSTRAINTS).read_text("utf-8").splitlines()
    pins = [line for line in lines if line.partition("==")[0] in names]
    archives = ",".join(name for name in names if name != _WHEEL_IS_SOURCE)
    download = (runtime.tools.program("python"), "-m", "pip", "download", "--no-deps")
    return stage(
        runtime.cache / "python-sources",
        pins,
        lambda folder: run(*download, f"--no-binary={archives}", "--dest", folder, *pins),
    )
