"""The endings of files from which nothing is read as a table."""

import re
from collections.abc import Iterable

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff")
DOCUMENTS = (
    *(".pdf", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ppt", ".odp"),
    *(".vsdx", ".vsd", ".drawio", ".msg", ".eml"),
)
PACKAGES = (
    *(".nupkg", ".uis", ".bprelease", ".bpprocess", ".atmx", ".aapkg", ".msapp"),
    *(".whl", ".jar", ".exe", ".bpmn"),
)
_PROGRAMS = (".xaml", ".dll", ".exe", ".py", ".robot", ".js", ".ps1", ".vbs", ".cs", ".bot")
_MAY_BE_EVIDENCE = (".csv", ".tsv", ".xlsx", ".xlsm", ".xml", ".json", ".jsonl", ".eval")
_OF_A_PROGRAM = re.compile(r"config|setting|manifest|package|project|content_types")


def is_package_of(paths: Iterable[str]) -> bool:
    """Whether a ZIP with these files is a robot: it has program code, and no likely evidence."""
    names = [path.rpartition("/")[2].lower() for path in paths]
    data = (name for name in names if name.endswith(_MAY_BE_EVIDENCE))
    return any(name.endswith(_PROGRAMS) for name in names) and all(map(_OF_A_PROGRAM.search, data))
