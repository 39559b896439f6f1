"""Reading a method's definition, which is data in resources/methods/."""

import tomllib
from functools import cache
from typing import Any

from workbench.base.paths import shipped


@cache
def definition(method: str) -> dict[str, Any]:
    return tomllib.loads(shipped("resources", "methods", f"{method}.toml").read_text("utf-8"))
