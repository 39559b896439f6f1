"""The attached documents and pictures, each with what it belongs to and its caption."""

from dataclasses import dataclass

from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.facts import Facts
from workbench.model.project.attachments import AttachmentStatement


@dataclass(frozen=True)
class Attachment:
    file: KeptFile
    """It has the id, the name and the hash, and says whether this is a picture."""
    target: str
    """A reference such as run:R-0007, step:ID or finding:CODE. Empty for the project."""
    caption: str

    @property
    def run(self) -> str:
        """The id of the run that it belongs to, if it belongs to one."""
        kind, _, name = self.target.partition(":")
        return name if kind == "run" else ""


def attachments_of(facts: Facts) -> list[Attachment]:
    """List the attachments, oldest first. A target may since have gone, as a finding does."""
    listed = []
    for file in facts.evidence.kept_as(FileRole.ATTACHMENT):
        stated = facts.project.attachments.get(file.id) or AttachmentStatement()
        listed.append(Attachment(file, stated.target, stated.caption))
    return listed


def target_label(target: str) -> str:
    kind, _, name = target.partition(":")
    return f"{kind.capitalize()} {name}" if target else "The project"
