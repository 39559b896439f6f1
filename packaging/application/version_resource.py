"""The name and version that Windows shows for a program, in Task Manager and its properties."""

import importlib
from typing import Any

_ENGLISH, _UNICODE = 0x0409, 0x04B0


def version_resource(title: str, version: str) -> Any:
    kinds = importlib.import_module("PyInstaller.utils.win32.versioninfo")  # Only on Windows.
    numbers = (*map(int, version.split(".")[:3]), 0)
    texts = {"FileDescription": title, "ProductName": title, "ProductVersion": version}
    strings = [kinds.StringStruct(name, text) for name, text in texts.items()]
    return kinds.VSVersionInfo(
        kinds.FixedFileInfo(numbers, numbers),
        [
            kinds.StringFileInfo([kinds.StringTable(f"{_ENGLISH:04X}{_UNICODE:04X}", strings)]),
            kinds.VarFileInfo([kinds.VarStruct("Translation", [_ENGLISH, _UNICODE])]),
        ],
    )
