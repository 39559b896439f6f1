"""The deployment lane that fits the substrate and the data, and what crosses its boundary."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workbench.base.formatting import count, listing, shorten
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.project.deployment import (
    Crossing,
    DataClass,
    DataFlow,
    Deployment,
    Lane,
    Reach,
)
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
class LanePlan:
    recommended: Lane | None
    why: str
    lane: Lane | None
    """The consultant's choice, else the recommended one."""
    bars_to_managed: tuple[str, ...]
    flows: tuple[DataFlow, ...] = ()
    flows_are_stated: bool = False
    has_model: bool = False


def plan_lane(
    deployment: Deployment, substrate: Substrate | None, kind: Kind, *, is_engine: bool
) -> LanePlan:
    """Recommend a lane. Data flows follow from it only where the tool `is_engine`."""
    plan = _plan_lane(deployment, substrate)
    if stated := tuple(flow for flow in deployment.flows if flow.data.strip()):
        plan = replace(plan, flows=stated, flows_are_stated=True)
    elif is_engine and plan.lane and kind is Kind.WORKFLOW:
        plan = replace(plan, flows=_engine_flows(plan.lane, deployment.reach))
    return _with_model(plan, deployment) if kind is Kind.ASSISTANT else plan


def _with_model(plan: LanePlan, deployment: Deployment) -> LanePlan:
    """Add what an assistant sends to its model, once it is said where that model runs."""
    provider, flows, why = deployment.model_provider.strip(), plan.flows, plan.why
    leaves = not deployment.model_inside or plan.lane is Lane.MANAGED_BROWSER
    if provider or deployment.model_inside:
        flow = _crosses if leaves else _stays
        flows = (flow(PROMPTS, f"Go to {provider or 'the model'}"), *flows)
    if plan.recommended is Lane.CUSTOMER_RUNNER:
        why = "The assistant should run on the customer's machines."
        if provider or deployment.model_inside:
            why += f" Its model is {'outside' if leaves else 'inside'} the boundary."
    return replace(plan, why=why, flows=flows, has_model=True)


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
    return LanePlan(recommended, why, deployment.lane or recommended, bars)


def _bars_to_managed(deployment: Deployment, substrate: Substrate | None) -> tuple[str, ...]:
    bars = []
    if substrate and substrate is not Substrate.BROWSER:
        bars.append(f"the substrate is {substrate.label}")
    if deployment.data_class in (DataClass.PERSONAL, DataClass.REGULATED):
        bars.append(f"the workflow handles {deployment.data_class} data")
    if deployment.reach in (Reach.INTERNAL, Reach.AIR_GAPPED):
        bars.append("the application is not on the public internet")
    return tuple(bars)


def _crosses(data: str, route: str) -> DataFlow:
    return DataFlow(data=data, crossing=Crossing.CROSSES, route=route)


def _stays(data: str, route: str) -> DataFlow:
    return DataFlow(data=data, crossing=Crossing.STAYS, route=route)


def _engine_flows(lane: Lane, reach: Reach | None) -> tuple[DataFlow, ...]:
    scrubbed = _crosses("Scrubbed copies", "Go to reviewers, once approved")
    if lane is Lane.MANAGED_BROWSER:
        return (
            _crosses("Recordings", "Are made and kept in the vendor's service"),
            _crosses("Frames", "Are drawn and read in the vendor's browser"),
            _crosses("Secrets", "Are held by the vendor and typed into its browser"),
            scrubbed,
            _crosses("Control metadata", "Is kept in the vendor's control plane"),
        )
    metadata = _crosses("Control metadata", "Run status and counts may go to a control plane")
    if reach is Reach.AIR_GAPPED:
        metadata = _stays("Control metadata", "Stays inside the air-gapped network")
        scrubbed = _crosses("Scrubbed copies", "Are carried out by hand, once approved")
    remote = lane is Lane.EXTERNAL_REMOTE
    frames = _stays(
        "Frames", "Come from the remote session to the runner" if remote else "Stay on the runner"
    )
    recordings = _stays("Recordings", "Stay on the runner")
    # In this order, each arrow of the diagram faces the part that it goes to.
    if reach is Reach.PUBLIC_WEB:
        typed = _crosses("Secrets and inputs", "Are typed into the application, which is public")
        return (typed, recordings, scrubbed, frames, metadata)
    kept = "Are kept in the runner's keyring" + (", and typed into the session" if remote else "")
    return (recordings, scrubbed, frames, _stays("Secrets", kept), metadata)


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
