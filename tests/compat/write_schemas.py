"""Write docs/schemas/ from the models.

python tests/compat/write_schemas.py
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.formats.schemas import PUBLISHED, schema_files


def write_schemas():
    PUBLISHED.mkdir(exist_ok=True)
    for stale in PUBLISHED.glob("*.schema.json"):
        stale.unlink()
    for name, content in schema_files().items():
        (PUBLISHED / name).write_bytes(content)


if __name__ == "__main__":
    write_schemas()
    print(f"Wrote {PUBLISHED}")
