"""Something wrong with the evidence itself."""

from workbench.base.formatting import Labelled, sentence
from workbench.base.records import (
    BundleDigest,
    Descriptive,
    Digest,
    Generated,
    Observed,
    Record,
)


class ProblemKind(Labelled):
    CHANGED_HASH = "changed-hash", "Changed since its hash was recorded"
    BAD_SIGNATURE = "bad-signature", "Its signature does not hold"
    MISSING_FILE = "missing-file", "Listed, but missing"
    MISSING_SIDE_FILE = "missing-side-file", "Listed side file is missing"
    NOT_IMPORTED = "evidence-not-imported", "Listed by the bundle, but not imported"
    UNREADABLE_RUN = "unreadable-run", "Run cannot be read"
    UNREADABLE_FILE = "unreadable-file", "File cannot be read"
    UNREADABLE_BUNDLE = "unreadable-bundle", "Bundle cannot be read"
    UNCONFIRMED_DIGEST = "unconfirmed-digest", "Digest cannot be confirmed"
    PARTIAL_EXPORT = "partial-export", "Only part of an export"


class Problem(Record):
    id: Generated = ""
    """P-0001 and onwards, given at import."""
    kind: ProblemKind
    path: Observed
    cause: Descriptive = ""
    """Reads on from the path: "it is cut short"."""
    contract: BundleDigest = ""
    """The bundle that it concerns, where that is known."""
    wanted_sha256: Digest = ""
    """The hash that the file should have. A later import of that file settles the problem."""
    found_sha256: Digest = ""
    """The hash that it has. The same bytes again settle nothing."""
    landmark_sha256: Digest = ""
    """A sound file nearby, by which a good copy is known under any folder name."""
    from_landmark: Observed = ""
    """The path from that file's folder."""
    disputed_run: Generated = ""
    """The run of which this is a second, different report."""

    def describe(self) -> str:
        return sentence(f"‘{self.path}’: {self.cause or self.kind.label.lower()}")
