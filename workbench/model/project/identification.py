"""Who the report is for, and exactly what was qualified."""

from workbench.base.records import Authored, Record
from workbench.model.evidence.vocabulary import Substrate


class Identification(Record):
    """A field left empty takes its value from the evidence, where the evidence has one."""

    customer: Authored = ""
    consultant: Authored = ""
    workflow_name: Authored = ""
    workflow_version: Authored = ""
    application: Authored = ""
    application_version: Authored = ""
    release_channel: Authored = ""
    substrate: Substrate | None = None
    client: Authored = ""
    """For RDP and Citrix: the client and its version."""
    transport: Authored = ""
    """For RDP and Citrix: gateway, protocol and display settings."""
    environment: Authored = ""
    engine_versions: Authored = ""
    verifier_version: Authored = ""
    """Of whatever confirms effects in the system of record."""
