"""Making the exhibits of one edition from the stored pictures."""

from collections.abc import Callable

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.decision.exhibits import printed
from workbench.document.blocks import Exhibit, Picture
from workbench.report.exhibits import exhibit_of
from workbench.scrub.screenshots.pictures import for_print
from workbench.storage.content_store import ContentStore


def make_exhibits(
    own: Assessment, scrubbed: Assessment | None, store: ContentStore, progress: Progress
) -> tuple[list[Exhibit], list[str]]:
    """Give the exhibits, and warnings. With `scrubbed` they are the reviewer's.

    Both editions choose from the project's `own` assessment, so that their numbers agree.
    """
    scrub, exhibits, warnings = own.project.scrub, [], []
    may_show: Callable[[str], bool] = scrub.approves_picture if scrubbed else bool
    for number, chosen in progress.track("Preparing the exhibits", printed(own.sprint).items()):
        pictures = []
        for label, sha256 in (each for each in chosen.pictures if may_show(each[1])):
            content, boxes = store.read(sha256), scrub.pictures[sha256].boxes if scrubbed else ()
            try:
                pictures.append(Picture(*for_print(content, boxes), label))
            except Refusal as refusal:
                warnings.append(f"Exhibit {number} lacks a picture of {chosen.id}. {refusal}")
        exhibits.append(exhibit_of(number, chosen, pictures, scrubbed or own))
    return exhibits, warnings
