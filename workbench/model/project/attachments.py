"""What people say of an attached document or picture."""

from typing import Self

from pydantic import model_validator

from workbench.base.records import Authored, Generated, Name, Record

TARGETS = ("run", "step", "finding")


class AttachmentStatement(Record):
    """With no run, step or finding, the attachment belongs to the project as a whole."""

    run: Generated = ""
    step: Name = ""
    finding: Generated = ""
    """The finding's code."""
    caption: Authored = ""

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if sum(map(bool, (self.run, self.step, self.finding))) > 1:
            raise ValueError("An attachment belongs to one run, step or finding")
        return self

    @property
    def target(self) -> str:
        """A reference such as run:R-0007. Empty for the project."""
        return next((f"{kind}:{name}" for kind in TARGETS if (name := getattr(self, kind))), "")
