"""Measure the export of each sample beside WeasyPrint alone on the same pages.

    python tests/benchmarks/sample_export.py [--samples NAME...] [--repeats 3]

The export is `workbench export` of the reviewer's edition. The baseline is a process that imports
WeasyPrint and writes the report and its summary as PDF/A, once each, from their finished HTML with
the same fonts, charts and pictures. Times are by the clock, the least of the repeats, so use two
idle cores. Exits 1 where the target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pypdf import PdfReader

from workbench.actions.exporting.export import ExportOptions, prepare_export
from workbench.actions.session import Session
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.report.fonts import ALL_FONTS, font_path
from workbench.report.html import SCHEME, Pages
from workbench.report.layout import Layout, user_style
from workbench.samples.build import create_sample
from workbench.samples.catalog import samples

MOST_TIMES_THE_BASELINE = 1.5
DOCUMENTS = ("report", "summary")
BASELINE = """
import sys
import weasyprint
from weasyprint.text.fonts import FontConfiguration

fonts = FontConfiguration()
for name in sys.argv[1:]:
    weasyprint.HTML(f"{name}/page.html").write_pdf(
        f"{name}.pdf", pdf_variant="pdf/a-3b", stylesheets=["marks.css"], font_config=fonts
    )
"""


def write_pages(project, folder):
    """Write each document's HTML as the export lays it out, with all that it loads."""
    with Session.open(project) as session:
        unsigned = prepare_export(session, ExportOptions(one_time_key=True), Progress()).unsigned
    fonts = folder / "fonts"
    fonts.mkdir(parents=True)
    (folder / "marks.css").write_text(user_style(unsigned.report), "utf-8")
    summary = unsigned.summarise(sha256_bytes(unsigned.pdf)).report
    for name, whole in zip(DOCUMENTS, (unsigned.report, summary), strict=True):
        document, _ = Layout(whole, "", fonts).fitted(whole)
        pages = Pages(document, "")
        html = pages.render(document)
        for font in ALL_FONTS:
            html = html.replace(SCHEME + font, font_path(font).as_uri())
        (folder / name).mkdir()
        for asset, content in (pages.assets | {"logo.png": document.look.logo}).items():
            (folder / name / asset).write_bytes(content)
            html = html.replace(f'"{SCHEME}{asset}"', f'"{asset}"')
        assert f'"{SCHEME}' not in html
        (folder / name / "page.html").write_text(html, "utf-8")


def seconds(folder, *arguments):
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def page_counts(folder):
    return [len(PdfReader(folder / f"{name}.pdf").pages) for name in DOCUMENTS]


def measure(sample, folder, repeats):
    project, alone, pack = folder / "project", folder / "alone", folder / "pack"
    folder.mkdir()
    create_sample(sample, project)
    write_pages(project, alone)
    export = ("-m", "workbench", "export", project, "--out", pack, "--one-time-key")
    baselines, exports = [], []
    for _ in range(repeats):
        shutil.rmtree(pack, ignore_errors=True)
        baselines.append(seconds(alone, "-c", BASELINE, *DOCUMENTS))
        exports.append(seconds(folder, *export))
    assert page_counts(alone) == page_counts(pack)
    ratio = min(exports) / min(baselines)
    print(
        f"{sample:<18} {sum(page_counts(pack)):3} pages   WeasyPrint {min(baselines):5.2f} s   "
        f"export {min(exports):5.2f} s   ratio {ratio:.2f}"
    )
    return ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", nargs="+", default=[sample.name for sample in samples()])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["WORKBENCH_HOME"] = str(Path(temporary, "home"))
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        ratios = {n: measure(n, Path(temporary, n), options.repeats) for n in options.samples}
    missed = [name for name, ratio in ratios.items() if ratio > MOST_TIMES_THE_BASELINE]
    for name in missed:
        print(f"MISSED: {name} may take {MOST_TIMES_THE_BASELINE} times the baseline")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
