"""The deployment lane that fits the substrate and the data, and what crosses its boundary."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.wording import count, listing, shorten
from workbench.evidence.vocabulary import Substrate
from workbench.methods.finding import Finding, Topic, refs
from workbench.methods.sprint import rules
from workbench.methods.sprint.identification import missing_fields
from workbench.project.deployment import DataClass, Deployment, Lane, Reach

LABELS = {
    "data_class": "Most sensitive data handled",
    "reach": "Where the application is",
    "scheduling": "Scheduling",
    "halt_routing": "Halt routing",
    "report_review": "Who reviews run reports",
}


@dataclass(frozen=True)
class Flow:
    data: str
    leaves: bool
    """It crosses the customer's boundary."""
    route: str


@dataclass(frozen=True)
class LanePlan:
    recommended: Lane | None
    why: str
    lane: Lane | None
    """The consultant's choice, else the recommended one."""
    flows: tuple[Flow, ...]
    bars_to_managed: tuple[str, ...]


def plan_lane(deployment: Deployment, substrate: Substrate | None) -> LanePlan:
    bars = _bars_to_managed(deployment, substrate)
    recommended: Lane | None
    if substrate and substrate.is_remote:
        recommended = Lane.EXTERNAL_REMOTE
        why = (
            f"The application is reached through {substrate.label}, so a runner that the "
            "customer controls drives the remote window from outside it."
        )
    elif bars:
        recommended = Lane.CUSTOMER_RUNNER
        why = f"The work must stay on the customer's machines, because {listing(bars)}."
    elif substrate and deployment.data_class and deployment.reach:
        recommended = Lane.MANAGED_BROWSER
        why = "It is a public web application, and the workflow sees no personal or regulated data."
    elif deployment.data_class and deployment.reach:
        recommended = Lane.CUSTOMER_RUNNER
        why = "Nothing shows that the work is a browser session that a vendor could run."
    else:
        recommended, why = None, "Say what data the workflow handles and where the application is."
    lane = deployment.lane or recommended
    flows = _flows(lane, deployment.reach is Reach.AIR_GAPPED) if lane else ()
    return LanePlan(recommended, why, lane, flows, bars)


def _bars_to_managed(deployment: Deployment, substrate: Substrate | None) -> tuple[str, ...]:
    bars = []
    if substrate and substrate is not Substrate.BROWSER:
        bars.append(f"the substrate is {substrate.label}")
    if deployment.data_class in (DataClass.PERSONAL, DataClass.REGULATED):
        bars.append(f"the workflow handles {deployment.data_class} data")
    if deployment.reach in (Reach.INTERNAL, Reach.AIR_GAPPED):
        bars.append("the application is not on the public internet")
    return tuple(bars)


def _flows(lane: Lane, air_gapped: bool) -> tuple[Flow, ...]:
    scrubbed = Flow("Scrubbed copies", True, "Go to reviewers, once approved")
    if lane is Lane.MANAGED_BROWSER:
        return (
            Flow("Recordings", True, "Are made and kept in the vendor's service"),
            Flow("Frames", True, "Are drawn and read in the vendor's browser"),
            scrubbed,
            Flow("Control metadata", True, "Is kept in the vendor's control plane"),
            Flow("Secrets", True, "Are held by the vendor and typed into its browser"),
        )
    metadata = Flow("Control metadata", True, "Run status and counts may go to a control plane")
    if air_gapped:
        metadata = Flow("Control metadata", False, "Stays inside the air-gapped network")
        scrubbed = Flow("Scrubbed copies", True, "Are carried out by hand, once approved")
    remote = lane is Lane.EXTERNAL_REMOTE
    frames = "Come from the remote session to the runner" if remote else "Stay on the runner"
    secrets = "Stay in the runner's keyring" + (", typed into the session" if remote else "")
    return (
        Flow("Recordings", False, "Stay on the runner"),
        Flow("Frames", False, frames),
        scrubbed,
        metadata,
        Flow("Secrets", False, secrets),
    )


def deployment_findings(deployment: Deployment, plan: LanePlan) -> Iterator[Finding]:
    empty = [name for name in LABELS if not (getattr(deployment, name) or "").strip()]
    yield from missing_fields(Topic.DEPLOYMENT, {f"deployment.{n}": LABELS[n] for n in empty})
    if plan.lane is Lane.MANAGED_BROWSER and plan.bars_to_managed:
        yield rules.LANE_BREAKS_RULES.found(
            f"The managed browser lane is chosen, but {listing(plan.bars_to_managed)}.",
            refs("field", ["deployment.lane"]),
        )
    items = [item for item in deployment.open_items if item.is_open]
    if items:
        yield rules.OPEN_ITEM.found(
            f"{count(len(items), 'item')} must be closed before the pilot: "
            f"{listing(shorten(item.text.rstrip('.'), 80) for item in items)}.",
            refs("field", ["deployment.open_items"]),
        )
