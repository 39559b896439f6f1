"""What people state about business exceptions."""

from workbench.model.project.field_types import Ruling


class ExceptionRuling(Ruling):
    """A ruling on all the business exceptions that have one reason."""

    is_right: bool
    """The tool was right to decline these items. Otherwise they are over-halts."""
