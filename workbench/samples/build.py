"""Making a sample project by the steps that a consultant would take."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import refusing_os_errors
from workbench.base.progress import Progress
from workbench.model.project.project import Kind
from workbench.samples.assistant.build import build_assistant
from workbench.samples.catalog import story_data
from workbench.samples.queue.build import build_queue
from workbench.samples.simulation import write_evidence
from workbench.samples.statements import agree_plan, conclude
from workbench.samples.story import QueueStory, load_assistant_story, load_story
from workbench.storage.project_folder import refuse_if_occupied


def create_sample(name: str, path: Path, progress: Progress | None = None) -> None:
    """Make the signed-off sample at `path`. On an error or a cancel, nothing is left there."""
    progress = progress or Progress()
    today = clock.today()
    kind = Kind(story_data(name).get("kind", Kind.WORKFLOW))
    refuse_if_occupied(path)
    with (
        refusing_os_errors(f"make the sample {name}"),
        _undone_on_error(path),
        Session.create(path, kind, synthetic=True) as session,
        tempfile.TemporaryDirectory(
            prefix="workbench-sample-", ignore_cleanup_errors=True
        ) as scratch,
    ):
        if kind is Kind.ASSISTANT:
            told = load_assistant_story(name, today)
            build_assistant(session, told, Path(scratch), today, progress)
            return
        story = load_story(name, today)
        if isinstance(story, QueueStory):
            build_queue(session, story, Path(scratch), today, progress)
            return
        agree_plan(session, story)
        evidence = Path(scratch, f"{name}-synthetic")
        write_evidence(story.campaign, evidence, today, progress)
        import_paths(session, [evidence], progress)
        progress.report("Signing off")
        conclude(session, story)


@contextmanager
def _undone_on_error(path: Path) -> Iterator[None]:
    """On an error, put `path` back to what it was: absent, or an empty folder."""
    new_folders = [folder for folder in (path, *path.parents) if not folder.exists()]
    try:
        yield
    except BaseException:
        with suppress(OSError):
            for entry in list(path.iterdir()):
                if entry.is_dir():
                    shutil.rmtree(entry, ignore_errors=True)
                else:
                    entry.unlink()
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        raise
