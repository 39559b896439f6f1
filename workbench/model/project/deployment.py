"""Where the workflow will run, and who looks after it."""

from datetime import date

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Record


class DataClass(Labelled):
    PUBLIC = "public"
    CONFIDENTIAL = "confidential", "Confidential, not personal"
    PERSONAL = "personal"
    REGULATED = "regulated"


class Reach(Labelled):
    PUBLIC_WEB = "public-web", "On the public internet"
    INTERNAL = "internal", "Only inside the customer's network"
    AIR_GAPPED = "air-gapped", "In an air-gapped network"


class Lane(Labelled):
    MANAGED_BROWSER = "managed-browser"
    CUSTOMER_RUNNER = "customer-runner", "Customer-controlled runner"
    EXTERNAL_REMOTE = "external-remote"


class Crossing(Labelled):
    CROSSES = "crosses"
    STAYS = "stays", "Stays inside"


class DataFlow(Record):
    """One kind of data, and whether it crosses the customer's boundary."""

    data: Authored = ""
    crossing: Crossing | None = None
    route: Authored = ""


class Commitment(Record):
    """Something that a named owner must do by a date."""

    text: Authored = ""
    owner: Authored = ""
    due: date | None = None


class OpenItem(Commitment):
    closed: bool = False

    @property
    def is_open(self) -> bool:
        return bool(self.text.strip()) and not self.closed


class Deployment(Record):
    data_class: DataClass | None = None
    reach: Reach | None = None
    """Where the application can be reached."""
    lane: Lane | None = None
    """None takes the recommended lane."""
    model_provider: Authored = ""
    """For an assistant: who runs the model, and where."""
    model_inside: bool = False
    """The model runs inside the customer's boundary."""
    provider_terms: Authored = ""
    """What the provider may keep of the prompts, and do with them."""
    flows: tuple[DataFlow, ...] = ()
    """They take the place of the engine's usual flows, which no other tool has."""
    scheduling: Authored = ""
    halt_routing: Authored = ""
    report_review: Authored = ""
    open_items: tuple[OpenItem, ...] = ()
