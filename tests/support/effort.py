"""How hard the limits and the properties are tried.

WORKBENCH_LONG=50 adds the slower cases, and gives each property fifty times its examples.
"""

import os

from hypothesis import HealthCheck, Phase, settings

_TIMES = int(os.environ.get("WORKBENCH_LONG", "1"))
LONG = "WORKBENCH_LONG" in os.environ


def examples(count):
    """The same ones in every run. Shrinking is left out, since one example is a whole import."""
    return settings(
        max_examples=count * _TIMES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
