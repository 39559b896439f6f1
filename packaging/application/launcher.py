"""The entry point of the built application."""

import ctypes
import os
import sys
from pathlib import Path

import surroundings

from workbench.base.cross_platform import short_path
from workbench.jobs import child

# On Windows, Fontconfig cannot open every name, and this path holds the user's.
_FONTS = str(short_path(Path(__file__).with_name("fonts.conf")))


def _set_up_fonts() -> None:
    if sys.argv[1:] == [child.JOB_FLAG]:
        # The report then looks the same whatever fonts the machine has.
        os.environ["FONTCONFIG_FILE"] = _FONTS
    elif sys.platform == "linux" and not _has_font_settings():
        os.environ["FONTCONFIG_FILE"] = _FONTS
        ctypes.CDLL("libfontconfig.so.1").FcInit()
        del os.environ["FONTCONFIG_FILE"]


def _has_font_settings() -> bool:
    return "FONTCONFIG_FILE" in os.environ or Path("/etc/fonts/fonts.conf").exists()


if __name__ == "__main__":
    surroundings.restore()
    _set_up_fonts()
    if sys.argv[1:] == [child.JOB_FLAG]:
        child.main()

    from workbench.cli.main import main

    main()
