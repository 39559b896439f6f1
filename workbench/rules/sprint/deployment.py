"""The deployment lane that fits the substrate and the data, and what crosses its boundary."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workbench.base.formatting import count, listing, shorten
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.project.deployment import DataClass, Deployment, Lane, Reach
from workbench.model.project.project import Kind
from workbench.rules.finding import SPRINT_RULES, Finding, Topic, refs
from workbench.rules.sprint.identification import missing_fields

LABELS = {
    "data_class": "Most sensitive data handled",
    "reach": "Where the application is",
    "scheduling": "Scheduling",
    "halt_routing": "Halt routing",
    "report_review": "Who reviews run reports",
}
PROVIDER_LABELS = {
    "model_provider": "Model provider",
    "model_inside": "The model runs inside the customer's boundary",
    "provider_terms": "The provider's terms for the data",
}
PROMPTS = "Prompts and sources"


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
    has_model: bool = False


def plan_lane(
    deployment: Deployment, substrate: Substrate | None, kind: Kind = Kind.WORKFLOW
) -> LanePlan:
    plan = _plan_lane(deployment, substrate)
    return _with_model(plan, deployment) if kind is Kind.ASSISTANT else plan


def _with_model(plan: LanePlan, deployment: Deployment) -> LanePlan:
    """Describe the data flows of an assistant.

    An assistant records no screen. What it sends to its model takes that place.
    """
    provider = deployment.model_provider.strip() or "the model provider"
    leaves = not deployment.model_inside or plan.lane is Lane.MANAGED_BROWSER
    prompts = Flow(PROMPTS, leaves, f"Go to {provider}")
    kept = [flow for flow in plan.flows if flow.data not in ("Recordings", "Frames")]
    why = plan.why
    if plan.recommended is Lane.CUSTOMER_RUNNER:
        where = "outside" if leaves else "inside"
        why = f"The assistant runs on the customer's machines, and its model {where} the boundary."
    return replace(plan, why=why, flows=(prompts, *kept) if kept else (), has_model=True)


def _plan_lane(deployment: Deployment, substrate: Substrate | None) -> LanePlan:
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
    calls_out = plan.has_model and not deployment.model_inside
    needed = [*LABELS, "model_provider"] if plan.has_model else [*LABELS]
    if calls_out and deployment.data_class in (DataClass.PERSONAL, DataClass.REGULATED):
        needed.append("provider_terms")
    labels = LABELS | PROVIDER_LABELS
    empty = [name for name in needed if not (getattr(deployment, name) or "").strip()]
    yield from missing_fields(Topic.DEPLOYMENT, {f"deployment.{n}": labels[n] for n in empty})
    if calls_out and deployment.reach is Reach.AIR_GAPPED:
        yield SPRINT_RULES["lane-breaks-data-rules"].found(
            "The network is air-gapped, but the model runs outside it.",
            refs("field", ["deployment.model_inside"]),
        )
    if plan.lane is Lane.MANAGED_BROWSER and plan.bars_to_managed:
        yield SPRINT_RULES["lane-breaks-data-rules"].found(
            f"The managed browser lane is chosen, but {listing(plan.bars_to_managed)}.",
            refs("field", ["deployment.lane"]),
        )
    items = [item for item in deployment.open_items if item.is_open]
    if items:
        yield SPRINT_RULES["open-item"].found(
            f"{count(len(items), 'item')} must be closed before the pilot: "
            f"{listing(shorten(item.text.rstrip('.'), 80) for item in items)}.",
            refs("field", ["deployment.open_items"]),
        )
