"""The environment variables as the user had them, before the application's start-up changed any.

Whatever the workbench starts, a robot or a PDF reader, would otherwise load the bundled libraries.
"""

import os
import sys

_AT_START = dict(os.environ)


def restore() -> None:
    """This process is not affected: the system's loader read its search path when it started."""
    original = {name: value for name, value in _AT_START.items() if not name.startswith("_PYI_")}
    if sys.platform == "linux":
        original.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in original:
            original["LD_LIBRARY_PATH"] = original.pop("LD_LIBRARY_PATH_ORIG")
    for name in os.environ.keys() - original.keys():
        del os.environ[name]
    os.environ.update(original)
