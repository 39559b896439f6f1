"""Debian's source packages, from the archives that this machine's apt already uses."""

from pathlib import Path

from windows.stages import run
from workbench.base.errors import Refusal


def download_sources(names: list[str], folder: Path) -> dict[str, Path]:
    """The description (.dsc) of the newest version of each."""
    apt = _private_apt(folder)
    run(*apt, "source", "--download-only", "--only-source", *names, cwd=folder)
    listed = run(*apt, "source", "--print-uris", "--only-source", *names, cwd=folder / "apt")
    descriptions = [word for word in listed.split() if word.endswith(".dsc")]
    return {name.partition("_")[0]: folder / name for name in descriptions}


def download_copyrights(names: list[str], folder: Path) -> dict[str, str]:
    """Debian's account of who wrote each file of a source package, by its name and version."""
    run(*_private_apt(folder), "source", "--diff-only", "--only-source", *names, cwd=folder)
    return {
        file.name.removesuffix(".debian.tar.xz"): run("tar", "-xOf", file, "debian/copyright")
        for file in sorted(folder.glob("*.debian.tar.xz"))
    }


def _private_apt(folder: Path) -> tuple[str, ...]:
    """The command for an apt that knows source packages. The system's apt is not changed."""
    lists = folder / "apt" / "lists"
    (lists / "partial").mkdir(parents=True, exist_ok=True)
    archives = folder / "apt" / "sources.list"
    archives.write_text(_source_lines(), "utf-8")
    apt = (
        "apt-get",
        f"-oDir::Etc::sourcelist={archives}",
        "-oDir::Etc::sourceparts=-",
        f"-oDir::State::lists={lists}",
        f"-oDir::Cache={lists.parent}",
    )
    run(*apt, "update", "--error-on=any")
    return apt


def _source_lines() -> str:
    fields = "--format=deb-src $(REPO_URI) $(RELEASE) main"
    listed = run("apt-get", "indextargets", fields, "Created-By: Packages", "Origin: Debian")
    if not listed:
        raise Refusal(
            "Pango is built from Debian's sources, and apt knows no Debian archive. "
            "On Debian, run `apt-get update`, then try again."
        )
    return "".join(f"{line}\n" for line in sorted(set(listed.splitlines())))


def source_files(description: Path) -> list[Path]:
    """All the files of one source package: upstream's archive, Debian's patches, and this one."""
    listed = description.read_text("utf-8").partition("\nFiles:\n")[2].splitlines()
    lines = listed[: next(n for n, line in enumerate(listed) if not line.startswith(" "))]
    return [description, *(description.with_name(line.split()[-1]) for line in lines)]


def unpack(description: Path, folder: Path) -> Path:
    """With Debian's patches applied."""
    run("dpkg-source", "--no-copy", "--extract", description, folder)
    return folder
