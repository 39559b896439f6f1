import tempfile
from io import BytesIO

import pypdf
import pytest

from workbench.actions.doctor import _test_page
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.report import layout
from workbench.report.pdf import PdfJob, render_pdf


def test_an_accent_in_the_temporary_folder_changes_no_font_and_nothing_is_left(
    tmp_path, monkeypatch
):
    folder = tmp_path / "Zoë 請求"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    for name in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(name, str(folder))
    page = pypdf.PdfReader(BytesIO(render_pdf(PdfJob(_test_page(), {}), Progress()))).pages[0]
    fonts = {font["/BaseFont"].partition("+")[2] for font in page["/Resources"]["/Font"].values()}
    assert fonts == {"Report-Sans", "Report-Sans-Bold", "Report-Japanese"}
    assert list(folder.iterdir()) == []


def test_a_report_whose_font_does_not_load_is_refused(tmp_path, monkeypatch):
    damaged, shipped = tmp_path / "damaged.ttf", layout.font_path
    damaged.write_text("no font")
    monkeypatch.setattr(
        layout, "font_path", lambda name: damaged if "JP" in name else shipped(name)
    )
    with pytest.raises(Refusal, match=r"fonts did not load.*: Report Japanese\."):
        layout.lay_out(_test_page(), {}, "", tmp_path)
