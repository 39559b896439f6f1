"""The robot's package, laid out as UiPath Studio publishes one."""

import json
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from workbench.samples.queue.script import Robot

_NAMESPACES = {
    "xmlns": "http://schemas.microsoft.com/netfx/2009/xaml/activities",
    "xmlns:sap2010": "http://schemas.microsoft.com/netfx/2010/xaml/activities/presentation",
    "xmlns:ui": "http://schemas.uipath.com/workflow/activities",
}


def write_package(robot: Robot, folder: Path) -> Path:
    project = {
        "name": robot.name,
        "description": "A synthetic sample. It cannot be run.",
        "projectVersion": robot.version,
        "main": "Main.xaml",
    }
    path = folder / f"{robot.name}.{robot.version}.nupkg"
    with zipfile.ZipFile(path, "w") as package:
        # A bare ZipInfo has a fixed date, so the bundle's digest is always the same.
        package.writestr(zipfile.ZipInfo("lib/net45/project.json"), json.dumps(project, indent=2))
        package.writestr(zipfile.ZipInfo("lib/net45/Main.xaml"), _workflow(robot))
    return path


def _workflow(robot: Robot) -> bytes:
    root = Element("Activity", _NAMESPACES)
    sequence = SubElement(root, "Sequence", DisplayName=robot.name)
    made = Counter[str]()
    for activity in robot.activities:
        made[activity.type] += 1
        element = SubElement(sequence, f"ui:{activity.type}", DisplayName=activity.name)
        element.set("sap2010:WorkflowViewState.IdRef", f"{activity.type}_{made[activity.type]}")
        if activity.text:
            element.set("Text", activity.text)
    content: bytes = tostring(root, encoding="utf-8")
    return content
