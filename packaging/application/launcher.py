"""The entry point of the built application."""

import ctypes
import os
import sys
from pathlib import Path

import surroundings

from workbench.jobs import child

_FONTS = str(Path(__file__).with_name("fonts.conf"))


def _set_up_fonts() -> None:
    if sys.argv[1:] == [child.JOB_FLAG]:
        # The report then looks the same whatever fonts the machine has.
        os.environ["FONTCONFIG_FILE"] = _in_ascii(_FONTS)
    elif sys.platform == "linux" and not _has_font_settings():
        os.environ["FONTCONFIG_FILE"] = _FONTS
        ctypes.CDLL("libfontconfig.so.1").FcInit()
        del os.environ["FONTCONFIG_FILE"]


def _in_ascii(path: str) -> str:
    """On Windows, Fontconfig cannot open every name, and this path holds the user's."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(32768)
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
        return short.value or path
    return path


def _has_font_settings() -> bool:
    return "FONTCONFIG_FILE" in os.environ or Path("/etc/fonts/fonts.conf").exists()


if __name__ == "__main__":
    surroundings.restore()
    _set_up_fonts()
    if sys.argv[1:] == [child.JOB_FLAG]:
        child.main()

    from workbench.cli.main import main

    main()
