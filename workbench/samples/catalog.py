"""The samples on offer. The start page reads this, so it loads nothing heavy."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.paths import shipped

_NAMES = (
    "invoice-posting",
    "claims-citrix",
    "refund-desk",
    "supplier-invoices",
    "support-assistant",
)


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    summary: str


@cache
def samples() -> tuple[Sample, ...]:
    stories = {name: story_data(name) for name in _NAMES}
    return tuple(Sample(name, story["title"], story["summary"]) for name, story in stories.items())


def story_data(name: str) -> dict[str, Any]:
    if name not in _NAMES:
        raise Refusal(f"There is no sample ‘{name}’. The samples are: {', '.join(_NAMES)}.")
    with refusing_os_errors(f"read the sample {name}"):
        return tomllib.loads(shipped("sample_projects", f"{name}.toml").read_text("utf-8"))
