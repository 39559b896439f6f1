"""The steps of `scale.py` that are no plain command. Each is a process of its own."""

import hashlib
import os
import sys
import time
from pathlib import Path


def hash_every_file(folder):
    for parent, _, names in os.walk(folder):
        for name in names:
            with open(f"{parent}/{name}", "rb") as stream:  # noqa: PTH123
                hashlib.sha256(stream.read()).hexdigest()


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
    steps = {step.__name__: step for step in (hash_every_file, sign, export, count_pages)}
    steps[sys.argv[1]](*sys.argv[2:])
