"""Scrubbed packs without their PDF, which is slow, and small evidence with sensitive text."""

import io
import json
import re
from dataclasses import dataclass

from PIL import Image

from support import engine
from support.honest import deciding
from workbench.actions.exporting.export import ExportOptions, gather_contents
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.review import screenshot_review
from workbench.base import clock
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.document.text import all_text
from workbench.model.project.scrubbing import picture_approval
from workbench.pack.format import PackInfo
from workbench.report.build import build_report
from workbench.report.edition import Edition, Listed, Signatory

PERSON, BORN, PASSWORD = "Odile Quenneville", "1971-03-09", "hunter-Two-22"
ROW = f"{PERSON} — MRN 4471902 — DOB {BORN}"
SENSITIVE = (PERSON, BORN, PASSWORD, "4471902")


@dataclass
class Draft:
    contents: object
    files: dict
    report: object

    @property
    def assessment(self):
        return self.contents.payload.assessment

    @property
    def text(self):
        """Every name, every file but the pictures, and all that the report would print."""
        readable = (c.decode() for path, c in self.files.items() if not path.endswith(".png"))
        return "\n".join([*self.files, *readable, *all_text(self.report)])

    def json(self, path):
        return json.loads(self.files[path])


def deciding_when_scrubbed_too(session):
    """The recommendation and its findings, on which a scrubbed copy must agree."""
    found = deciding(session)
    assert deciding(draft(session)) == found
    return found


def draft(session, **options):
    """All that an export does, and both of its scans, short of laying the PDF out."""
    folder, options, progress = session.folder, ExportOptions(**options), Progress()
    contents = gather_contents(
        session.assessment, folder.journal.entries, folder.files(), folder.store, options, progress
    )
    flags = dict.fromkeys(("synthetic", "one_time_key", "draft"), True)
    about = PackInfo(
        format_version=1,
        rules_version=1,
        made_with="Qualification Workbench",
        created=clock.now(),
        raw=options.raw,
        recommendation=None,
        expires=None,
        **flags,
    )
    files = contents.payload.complete(about)
    contents.guard.check_files(files, progress)
    edition = Edition(
        about.created,
        options.raw,
        Signatory("One-time key", "ab" * 32, True, True),
        "cd" * 32,
        [Listed(file.path, file.sha256, file.size) for file in files],
        contents.payload.left_out,
    )
    report = build_report(contents.payload.assessment, edition)
    contents.guard.check_report(report)
    return Draft(contents, {file.path: file.content or b"" for file in files}, report)


def leaks(text, values=SENSITIVE):
    """Those in the text, in any case and with or without spaces. Not the product's own folding."""

    def squeezed(words):
        return re.sub(r"\s", "", words).lower()

    whole = squeezed(text)
    return [value for value in values if squeezed(value) in whole]


def png(picture, **options):
    content = io.BytesIO()
    picture.save(content, "PNG", **options)
    return content.getvalue()


def see_and_approve(session, pictures):
    shown = {each: sha256_bytes(screenshot_review.preview(session, each)) for each in pictures}
    screenshot_review.approve_pictures(session, pictures, shown)


def approve_by_hand(session, sha256):
    """Write an approval into the project, for a file that could never be shown."""
    key = ("scrub", "pictures", sha256, "approval")
    session.edit("Approve", {key: picture_approval(sha256, ())})


def import_clinic(session, root, screenshots=()):
    """A bundle that types a password, a verified run, and a halt that quotes a record."""
    data = engine.workflow()
    typing = {"id": "step_000", "action": "type", "text": PASSWORD, "intent": f"type '{PASSWORD}'"}
    data["steps"].insert(0, typing)
    data["steps"][1] |= {"anchor": {"ocr_text": "Open", "context_text": ROW}}
    data["params"]["ward"] = "Maternity"
    bundle = engine.write_bundle(root / "bundle", data=data)
    for number, ending in enumerate(("verified", "halt")):
        report = engine.report("D", bundle, ending)
        report["results"][0]["identity"] = {"status": "verified", "observed": ROW}
        if ending == "halt":
            reason = f"The row '{ROW}' is ambiguous"
            report["halt"] = {"reason": reason, "observed_texts": ["Discharge", "Sign in"]}
        folder = root / "cases" / "representative" / f"trial-0{number + 1}"
        engine.write_run(folder, report)
        shot = screenshots[number] if screenshots else png(Image.new("RGB", (40, 30), "white"))
        engine.write(folder / "steps/save.png", shot)
    import_paths(session, [root])
