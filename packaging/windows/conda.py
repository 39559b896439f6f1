"""conda-forge's packages for Windows: Python, and the libraries that Pango builds on."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from windows.stages import run
from workbench.base.errors import Refusal

PYTHON = "3.11"
PACKAGES = [f"python={PYTHON}", "pip", "libfreetype6", "pcre2"]
TO_COMPILE_WITH = ["libfreetype6", "pcre2", "libffi", "expat", "zlib"]


def require_micromamba() -> None:
    if not shutil.which("micromamba"):
        raise Refusal(
            "Python for Windows comes from conda-forge, through micromamba, which Debian does not "
            "have. Put that one program on PATH, as its manual describes, then try again."
        )


def conda_environment(folder: Path, packages: list[str]) -> None:
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--yes", "--always-copy", *source, "--prefix", folder, *packages)
    # Packages for every system are put where Linux would have them. Only pip is wanted.
    for misplaced in folder.glob("lib/python*/site-packages/pip*"):
        misplaced.rename(folder / "Lib" / "site-packages" / misplaced.name)
    shutil.rmtree(folder / "lib", ignore_errors=True)


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    libraries: list[Path]
    info: Path
    """The folder of its licence texts and its recipe, in micromamba's cache."""

    def origin(self) -> str:
        """Where its exact source is, as its recipe says."""
        about = json.loads((self.info / "about.json").read_text("utf-8")).get("extra", {})
        recipes = (self.info / "recipe" / name for name in ("rendered_recipe.yaml", "meta.yaml"))
        recipe = "".join(file.read_text("utf-8") for file in recipes if file.is_file())
        lines = [f"Built by conda-forge. Licence: {self.licence}"]
        if source := re.search(r"source:.*?(\w+://\S+).*?sha256: (\w+)", recipe, re.DOTALL):
            lines.append(f"Source: {source[1]}\nIts SHA-256: {source[2]}")
        if about.get("remote_url"):
            lines.append(f"Recipe and patches: {about['remote_url']}, commit {about['sha']}")
        return "\n".join(lines)


def installed_packages(folder: Path) -> Iterator[Package]:
    for file in sorted(folder.glob("conda-meta/*.json")):
        record = json.loads(file.read_text("utf-8"))
        libraries = [folder / name for name in record["files"] if name.endswith(".dll")]
        info = Path(record["extracted_package_dir"], "info")
        yield Package(record["name"], record["version"], record["license"], libraries, info)
