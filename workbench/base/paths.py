"""Where shipped data and the user's own data live."""

import getpass
import os
import sys
from pathlib import Path

import platformdirs

LICENCE_NOTICE = "THIRD-PARTY-LICENCES.txt"

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(*parts: str) -> Path:
    """A path under the shipped data: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / "_data"
    return (installed if installed.is_dir() else _PACKAGE.parent).joinpath(*parts)


def licence_notice() -> Path | None:
    """The texts of third parties' licences. Only the built application carries their work."""
    notice = Path(getattr(sys, "_MEIPASS", _PACKAGE), LICENCE_NOTICE)
    return notice if notice.is_file() else None


def user_data() -> Path:
    """The folder of the signing key, remembered signers and window settings."""
    chosen = os.environ.get("WORKBENCH_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("qualification-workbench", False)


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown user"
