"""What people state about cases and runs."""

from workbench.base.records import Authored, BundleDigest, CaseName, FaultName, Record
from workbench.model.evidence.vocabulary import Expected
from workbench.model.project.field_types import Ruling


class CaseStatement(Record):
    """A case that the consultant defines. For a case in the evidence, only `description` counts."""

    description: Authored = ""
    fault_class: FaultName = ""
    expected: Expected = Expected.VERIFIED
    """For a representative case. A fault case takes its class's accepted outcomes."""


class Exclusion(Ruling):
    rig_fault: bool = False
    """The test rig failed, not the workflow."""


class RunStatement(Record):
    case: CaseName = ""
    """For a run whose own files name no case."""
    bundle: BundleDigest = ""
    """For a run that names no bundle: the contract digest of one that it also counts for."""
    exclusion: Exclusion | None = None
    before_fault: Ruling | None = None
    """The run halted before its fault was injected."""
