"""Keep what this release writes and promises, for every later one to be tested against.

    python tests/compat/keep_release.py [--force]

Run it once for each release, just before it. It writes tests/compat/releases/VERSION/.
"""

import argparse
import getpass
import io
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import keyring
from golden.golden_file import PIN, read_golden
from pypdf import PdfReader
from support.disk import files_in, zip_of
from support.formats import specimens
from support.formats.releases import RELEASES, results_of, versions
from support.formats.schemas import schema_files
from support.formats.surface import surface
from support.memory_keyring import MemoryKeyring
from write_schemas import write_schemas

from workbench import __version__
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.jsonio import readable
from workbench.base.paths import shipped
from workbench.readers.tables.mapping import load_mapping, save_mapping
from workbench.vault import secrets, signer, trust

LOGIN = "sample-login"


def make_home(home, kept_in_keyring):
    """A user's own files. The key is made for these specimens, and protects nothing."""
    trust.remember(signer.create_signer(specimens.FIRST).certificate)
    secrets.set_secret("ledger", "a-synthetic-secret")
    save_mapping(load_mapping("uipath-queue").with_answers(date_order="dmy"), "queue")
    (home / "keyring.json").write_bytes(readable(kept_in_keyring))


def make_release(work, out):
    os.environ.update(WORKBENCH_HOME=str(work / "home"), LOGNAME=LOGIN)
    keyring.set_keyring(memory := MemoryKeyring())
    make_home(work / "home", memory.kept)
    specimens.make_all(work)

    promised = work / "promised"
    promised.mkdir()
    for name, content in schema_files().items():
        (promised / name).write_bytes(content)
    (promised / "release.json").write_bytes(
        readable({"made": clock.now().isoformat(), **versions()})
    )
    shutil.copytree(work / "packs", out / "packs")
    (out / "projects").mkdir()
    for project in (work / "projects").iterdir():
        with Session.open(project, write=False) as session:
            (promised / f"{project.name}.results.json").write_bytes(readable(results_of(session)))
        (project / ".lock").unlink(missing_ok=True)
        zip_of(project, out / "projects" / f"{project.name}.zip")
    zip_of(promised, out / "promised.zip")
    zip_of(work / "home", out / "home.zip")
    (out / PIN).write_bytes(readable(read_golden().pin()))
    (out / "surface.txt").write_bytes("".join(f"{line}\n" for line in surface()).encode())


def contents(name, content):
    """Each file, also within archives, and the text of each report."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from contents(f"{name}/{member}", archive.read(member))
    elif name.endswith(".pdf"):
        pdf = PdfReader(io.BytesIO(content))
        yield name, " ".join([str(pdf.metadata), *(p.extract_text() for p in pdf.pages)]).encode()
    else:
        yield name, content


def refuse_traces(out, traces):
    for path in files_in(out):
        for name, content in contents(path.name, path.read_bytes()):
            if found := [trace for trace in traces if trace.encode() in content]:
                sys.exit(f"{name} holds {found[0]} of this machine. Nothing was kept.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--force", action="store_true", help="replace those of an unreleased version"
    )
    target = RELEASES / __version__
    if not parser.parse_args().force and target.exists():
        sys.exit(f"{target} exists. Raise the version, or give --force if it was never released.")
    traces = [f'"{getpass.getuser()}"', f"{Path.home()}{os.sep}", str(shipped())]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        make_release(work, work / "out")
        refuse_traces(work / "out", [*traces, work.name])
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(work / "out", target)
    write_schemas()
    print(f"Kept {sum(path.stat().st_size for path in files_in(target)):,} bytes in {target}")


if __name__ == "__main__":
    main()
