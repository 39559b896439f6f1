"""Write the golden file again, after adding a scenario or raising RULES_VERSION.

python tests/golden/write_results.py
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from golden.golden_file import RESULTS, Golden, obstacle_to_writing, pin_of, read_golden
from golden.stories import play, stories
from support.formats.releases import releases

from workbench.decision.assessment import RULES_VERSION


def play_all():
    scenarios = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WORKBENCH_HOME"] = str(Path(scratch, "home"))
        for name, story in stories().items():
            scenarios |= play(name, story, Path(tempfile.mkdtemp(dir=scratch)))
    return Golden(RULES_VERSION, scenarios)


def main():
    new = play_all()
    if obstacle := obstacle_to_writing(new, read_golden(), list(map(pin_of, releases()))):
        sys.exit(f"{obstacle}\nNothing was written.")
    RESULTS.write_bytes(new.text().encode())
    print(f"Wrote {len(new.scenarios)} scenarios under rules version {RULES_VERSION}.")


if __name__ == "__main__":
    main()
