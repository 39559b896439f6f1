"""The steps of `scale.py` that are no plain command. Each is a process of its own."""

import hashlib
import os
import sys
import time
from functools import partial
from pathlib import Path


def hash_every_file(folder):
    for parent, _, names in os.walk(folder):
        for name in names:
            with open(f"{parent}/{name}", "rb") as stream:  # noqa: PTH123
                hashlib.sha256(stream.read()).hexdigest()


def _hash_and_copy(path, store):
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
        content = stream.readall()
    name = hashlib.sha256(content).hexdigest()
    if store:
        with open(f"{store}/{name[:2]}/{name}", "wb", buffering=0) as stream:  # noqa: PTH123
            stream.write(content)


def files_alone(folder, store=""):
    """The floor: hash on every core, and for an import copy to the disk too. Nothing is parsed."""
    import multiprocessing  # Here, so that the baseline does not pay for it.

    paths = [f"{parent}/{name}" for parent, _, names in os.walk(folder) for name in names]
    for start in range(256 if store else 0):
        Path(store, f"{start:02x}").mkdir(parents=True)
    with multiprocessing.Pool() as pool:
        pool.map(partial(_hash_and_copy, store=store), paths)
    if store:
        os.sync()


def sign(project):
    from benchmarks.large_campaign import complete_and_sign

    from workbench.actions.session import Session

    with Session.open(Path(project)) as session:
        complete_and_sign(session)


def export(*arguments):
    """The real command. Its last line is the time spent on composing and laying out the PDF."""
    from workbench.cli.main import run
    from workbench.pack import export as exporting

    spent = []

    def timed(function):
        def call(*given):
            began = time.perf_counter()
            result = function(*given)
            spent.append(time.perf_counter() - began)
            return result

        return call

    for name in ("build_report", "unprintable_in", "with_code_points", "awaited"):
        setattr(exporting, name, timed(getattr(exporting, name)))
    code = run(["export", *arguments])
    print(sum(spent))
    sys.exit(code)


def count_pages(pdf):
    from pyhanko.pdf_utils.reader import PdfFileReader

    with Path(pdf).open("rb") as stream:
        print(PdfFileReader(stream).root["/Pages"]["/Count"])


if __name__ == "__main__":
    every = (hash_every_file, files_alone, sign, export, count_pages)
    steps = {step.__name__: step for step in every}
    steps[sys.argv[1]](*sys.argv[2:])
