"""index.html: what a reader with only a browser gets."""

import html
import re

import pytest
from support.outside import tool
from support.packs import flipped, report_of, signed_off
from support.pictures import AS_SAVED
from support.scene import NOON, Scene
from support.scrubbing import import_clinic

from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.importing.import_plan import attach_paths
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.progress import Progress
from workbench.model.project.decision import Recommendation
from workbench.pack.verify import verify
from workbench.report.edition import Edition
from workbench.report.index_page import MOST_TRIALS, index_page

MARKUP = '</title></style>"><script>document.body.id="ran"</script><u id="own">{{ 7 * 7 }} &amp;'
TYPED = (
    *("identification.customer", "identification.workflow_name", "identification.application"),
    *("decision.summary", "decision.boundary", "branding.firm"),
)


@pytest.fixture
def pack(tmp_path):
    """The customer's edition, with markup wherever a person can type."""
    with Session.create(tmp_path / "project") as session:
        import_clinic(session, tmp_path / "clinic")
        (tmp_path / "a&b.jpg").write_bytes(AS_SAVED["sideways.jpg"]())
        attach_paths(session, [tmp_path / "a&b.jpg"], "run:R-0002", MARKUP, Progress())
        session.edit("Type", dict.fromkeys(TYPED, MARKUP))
        sign_off(session, MARKUP, MARKUP, Recommendation.NO_GO, MARKUP)
        return export_pack(session, tmp_path / "pack", ExportOptions(True, True)).path


def test_it_is_signed_with_the_pack_and_needs_nothing_outside_it(pack):
    page = (pack / "index.html").read_text("utf-8")
    assert "A pack cannot vouch for itself" in page and "default-src 'none'" in page
    assert "<script" not in page and "url(" not in page and "@import" not in page
    for address in re.findall(r'(?:href|src)="([^"]*)"', page):
        is_in_page = address.startswith("data:image/") or f'id="{address[1:]}"' in page
        assert is_in_page or (pack / address).is_file(), address
    assert verify(pack).passed
    (pack / "index.html").write_bytes(flipped(page.encode(), 500))
    assert "index.html: it has changed" in verify(pack).problems[0]


def test_in_chromium_markup_stays_text_and_nothing_is_blocked(pack, tmp_path):
    offline = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
    ran = tool(
        *("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"),
        *(*offline, f"--user-data-dir={tmp_path / 'profile'}"),
        *("--dump-dom", (pack / "index.html").as_uri()),
    )
    # The browser writes its own tree out again, so only real elements have a bare "<".
    elements = set(re.findall(r"<([a-z0-9]+)", re.sub(r'="[^"]*"', "", ran.stdout)))
    assert {"h1", "table", "img"} <= elements and not {"script", "u"} & elements
    assert "<body>" in ran.stdout and "Content Security Policy" not in ran.stderr
    assert html.unescape(ran.stdout).count(MARKUP) >= len(TYPED)


def test_adverse_trials_come_first_and_the_rest_are_counted():
    scene = Scene().add("verified", times=MOST_TRIALS)
    halt = scene.add("halt").last
    silent = scene.add("verified", "wrong").last
    assessment = signed_off(scene)
    page = index_page(report_of(assessment), assessment, Edition(NOON, True)).decode()
    runs = re.findall(r">(R-\d+)<", page.partition('id="trials"')[2])
    assert runs[:2] == [silent, halt] and len(runs) == MOST_TRIALS
    others = len(scene.runs) - MOST_TRIALS
    assert f"The other {others}, of which none went wrong, are in data/trials.csv." in page
