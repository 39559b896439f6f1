"""Set up the workbench from a checkout. Run it without arguments to see the commands.

Any Python, however old, must be able to parse this file, so the work is done in setup_commands.
"""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            "The workbench needs Python 3.11 or later, and this is Python "
            + sys.version.split()[0]
            + ".\nInstall a newer Python, then run this command again with it."
        )

    from pathlib import Path

    here = Path(__file__).resolve().parent
    sys.path[:0] = [str(here), str(here.parent)]

    from setup_commands import main

    sys.exit(main(here.parent, sys.argv[1:]))
