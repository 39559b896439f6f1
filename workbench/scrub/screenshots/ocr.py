"""Reading the text in a screenshot, with the optional `ocr` extra. It uses no network."""

import importlib.util
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from workbench.base.errors import Refusal
from workbench.model.project.scrubbing import Box
from workbench.scrub.screenshots.pictures import decode

HOW_TO_INSTALL = "Install the workbench with its ocr extra: pip install '.[ocr]'"
_MARGIN = 3


@dataclass(frozen=True)
class Line:
    text: str
    box: Box


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("rapidocr", "onnxruntime"))


@cache
def _engine() -> Any:
    if not is_installed():
        raise Refusal(f"Text recognition is not installed. {HOW_TO_INSTALL}")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    try:
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        # With no model named, rapidocr would download one. These come in its own package.
        models = Path(rapidocr.__file__).parent / "models"
        paths = {
            f"{part}.model_path": str(sorted(models.glob(f"*_{part.lower()}_*.onnx"))[-1])
            for part in ("Det", "Cls", "Rec")
        }
        return rapidocr.RapidOCR(params={**paths, "Global.log_level": "error"})
    except (ImportError, IndexError) as error:
        raise Refusal(f"Text recognition cannot start ({error}). {HOW_TO_INSTALL}") from error


def read_lines(content: bytes) -> list[Line]:
    result = _engine()(decode(content))
    if not getattr(result, "txts", None):
        return []
    return [
        Line(text, _around(corners))
        for text, corners in zip(result.txts, result.boxes, strict=True)
    ]


def _around(corners: Any) -> Box:
    xs, ys = ([int(corner[axis]) for corner in corners] for axis in (0, 1))
    x, y = max(0, min(xs) - _MARGIN), max(0, min(ys) - _MARGIN)
    return Box(x=x, y=y, width=max(xs) + _MARGIN - x, height=max(ys) + _MARGIN - y)
