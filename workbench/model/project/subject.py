"""What a qualification holds for. A change to any of it is a requalification trigger."""

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, BundleDigest, Record
from workbench.model.evidence.bundle import Setting
from workbench.model.project.identification import Identification


class Trigger(Labelled):
    """Each but the bundle is also the name of a field of the identification."""

    BUNDLE = "bundle"
    APPLICATION = "application"
    APPLICATION_VERSION = "application_version"
    RELEASE_CHANNEL = "release_channel"
    CLIENT = "client", "Remote client"
    TRANSPORT = "transport", "Remote transport"
    ENVIRONMENT = "environment"
    ENGINE_VERSIONS = "engine_versions"
    VERIFIER_VERSION = "verifier_version"


FIELDS = tuple(trigger for trigger in Trigger if trigger is not Trigger.BUNDLE)


class Subject(Record):
    contract: BundleDigest = ""
    digest: BundleDigest = ""
    given: Identification = Identification()
    """The consultant's words, kept apart from the evidence's since only those may leave."""
    seen: Setting = Setting()
    bundles: int = 0
    """How many the project held. So are `runs` and `tables`: later ones came afterwards."""
    runs: int = 0
    tables: int = 0
    change_reason: Authored = ""
    """As it stood at the sign-off. It speaks of earlier changes, and excuses no later one."""

    def in_words(self, field: Trigger) -> str:
        return str(getattr(self.given, field.value)).strip()

    def in_evidence(self, field: Trigger) -> str:
        return str(getattr(self.seen, field.value, "")).strip()

    def value(self, trigger: Trigger) -> str:
        if trigger is Trigger.BUNDLE:
            return self.contract
        return self.in_words(trigger) or self.in_evidence(trigger)
