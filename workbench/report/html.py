"""The report as HTML, from templates that run in a sandbox and escape all text."""

import base64
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.sandbox import ImmutableSandboxedEnvironment

from workbench.base.errors import Refusal
from workbench.base.paths import shipped
from workbench.document.blocks import Figure, Picture, cell
from workbench.document.charts import Chart
from workbench.document.report import Document, PlanDocument, Report
from workbench.document.summary import Summary
from workbench.report.colours import TINTS, Colours, print_colours

SCHEME = "report:"
"""Addresses under this scheme are the only ones that a page can load."""
# Not from `mimetypes`, which on Windows reads a registry where these are often wrong.
MEDIA_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml", "ttf": "font/ttf"}
_CHART_WIDTH = 6.9
_TEMPLATES = {Report: "report.html", Summary: "summary.html", PlanDocument: "plan.html"}


class _OwnFolder(jinja2.FileSystemLoader):
    """Loads a firm's templates, and refuses a link out of their folder, which Jinja allows."""

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        source = super().get_source(environment, template)
        found = Path(source[1]).resolve()
        if not found.is_relative_to(Path(self.searchpath[0]).resolve()):
            raise Refusal(f"The report template {source[1]} is a link out of its folder.")
        if template == "blocks.html" and "prose" not in source[0]:
            raise Refusal(
                f"The report template {source[1]} does not draw prose blocks, so the findings "
                "would be left out. Copy the lines that name prose from the shipped blocks.html."
            )
        return source


class _Compiled(jinja2.BytecodeCache):
    """Spares the next document the compiling. Jinja checks that the source is still the same."""

    def __init__(self) -> None:
        self._kept: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._kept.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


def _environment(override: str) -> jinja2.Environment:
    loaders = [jinja2.FileSystemLoader(shipped("report_templates"))]
    if override:
        if not Path(override).is_dir():
            raise Refusal(f"The template folder {override} does not exist.")
        loaders.insert(0, _OwnFolder(override))
    return ImmutableSandboxedEnvironment(
        loader=jinja2.ChoiceLoader(loaders),
        bytecode_cache=_COMPILED,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def compile_shipped_templates() -> None:
    """Compile those that the report and its summary use."""
    templates, others = _environment(""), {"index.html", "plan.html"}
    for name in set(templates.list_templates()) - others:
        templates.get_template(name)


@lru_cache(maxsize=16)
def chart_svg(chart: Chart, colours: Colours) -> bytes:
    """Draw a chart, unless it was drawn ahead or for the other edition."""
    from workbench.report.charts import draw

    return draw(chart, colours, _CHART_WIDTH, "svg")


class Pages:
    """Renders a report as HTML, and keeps its charts and pictures as assets."""

    def __init__(self, report: Document, override: str) -> None:
        self.assets: dict[str, bytes] = {}
        self._colours = print_colours(report.look.colour)
        self._templates = _environment(override)
        self._templates.globals |= {
            "cell": cell,
            "kind": lambda block: type(block).__name__.lower(),
            "chart": self._chart,
            "picture": self._picture,
            "colours": self._colours,
            "tints": TINTS,
        }

    def _chart(self, figure: Figure) -> str:
        return self._address(chart_svg(figure.chart, self._colours), "svg")

    def _picture(self, picture: Picture) -> str:
        return self._address(picture.content, picture.suffix)

    def _address(self, content: bytes, suffix: str) -> str:
        name = f"picture-{len(self.assets)}.{suffix}"
        self.assets[name] = content
        return SCHEME + name

    def render(self, report: Document, **extra: Any) -> str:
        return self.fill(_TEMPLATES[type(report)], report=report, **extra)

    def fill(self, template: str, **values: Any) -> str:
        try:
            return self._templates.get_template(template).render(**values)
        except jinja2.TemplateSyntaxError as error:
            place = f"{error.filename}, line {error.lineno}"
            raise Refusal(f"The report template {place} is wrong: {error.message}") from error
        except Refusal:
            raise
        except Exception as error:  # A template can compute, and so fail in any way.
            raise Refusal(f"A report template failed: {error}") from error


class SingleFile(Pages):
    """Renders a page that holds its own pictures. No firm's template has a part in it."""

    def __init__(self, report: Document) -> None:
        super().__init__(report, "")

    def _address(self, content: bytes, suffix: str) -> str:
        return f"data:{MEDIA_TYPES[suffix]};base64,{base64.b64encode(content).decode()}"
