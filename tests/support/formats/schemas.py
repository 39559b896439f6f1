"""The JSON Schemas, made from the models."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, Union

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic import TypeAdapter, create_model
from pydantic.json_schema import GenerateJsonSchema

from workbench.actions.exporting.close_out import DeletionJson
from workbench.actions.importing.import_json import ImportJson
from workbench.actions.reconciling.result_json import ReconcileJson
from workbench.actions.review.scrub_json import ScrubListJson
from workbench.base.jsonio import readable
from workbench.base.records import Record
from workbench.decision.assessment_json import AssessmentJson
from workbench.decision.comparison_json import DiffJson
from workbench.model.evidence.batch import Batch, StoredFile
from workbench.model.evidence.table import Value
from workbench.model.facts import Facts
from workbench.model.journal import Entry, Event
from workbench.model.journal_details import DETAILS
from workbench.model.project.project import Project
from workbench.pack.format import PackInfo
from workbench.pack.verification import VerificationJson
from workbench.readers.tables.mapping import Mapping
from workbench.storage.recovery import SaveStamp
from workbench.vault.signer import IdentityJson

PUBLISHED = Path(__file__).resolve().parents[3] / "docs" / "schemas"

_ENTRIES = tuple(
    create_model(
        f"{event.name.title().replace('_', '')}Entry",
        __base__=Entry,
        event=Literal[event.value],
        detail=(DETAILS[event] | None, None),
    )
    for event in Event
)


class ProjectFile(SaveStamp, Project):
    """What people stated about one qualification."""


OF_A_PROJECT = {
    "project": ("project.json", ProjectFile),
    "journal-entry": ("A line of journal.jsonl", Union[_ENTRIES]),  # noqa: UP007
    "records": ("A line of the records of one import", Batch),
    "files": ("A line of the file list of one import", list[StoredFile]),
    "rows": ("The rows of a table of steps, trials or checks, by column", dict[str, list[Value]]),
    "facts": ("facts.json, of a pack or a closed project", Facts),
    "deletion": ("deletion.json", DeletionJson),
}
OF_A_PACK = {"pack": ("pack.json", PackInfo), "facts": OF_A_PROJECT["facts"]}
STORED = OF_A_PROJECT | OF_A_PACK | {"mapping": ("A saved mapping", Mapping)}
PRINTED = {
    "assessment": ("assessment.json, and workbench status --json", AssessmentJson),
    "verify": ("workbench verify --json", VerificationJson),
    "import": ("workbench import --json", ImportJson),
    "reconcile": ("workbench reconcile --json", ReconcileJson),
    "diff": ("workbench diff --json", DiffJson),
    "scrub-list": ("workbench scrub list --json", ScrubListJson),
    "secret-list": ("workbench secret list --json", list[str]),
    "signer-show": ("workbench signer show --json", IdentityJson),
}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


@cache
def _docstrings_in(module):
    """By class and field. The product does not read them, as that would slow every start."""
    found = {}
    for owner in ast.parse(inspect.getsource(sys.modules[module])).body:
        for pair in pairwise(owner.body) if isinstance(owner, ast.ClassDef) else ():
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[owner.name, name] = inspect.cleandoc(text)
    return found


def _described(schema, model):
    bases = (*model.__mro__, *getattr(model, "__orig_bases__", ()))  # A TypedDict has only those.
    named = [each for each in bases if isinstance(each, type)]
    ours = [each for each in named if each.__module__.startswith(("workbench", "support"))]
    for name, field in schema.get("properties", {}).items():
        texts = (_docstrings_in(each.__module__).get((each.__name__, name)) for each in ours)
        if text := next(filter(None, texts), None):
            field["description"] = text
    return schema


class _Generator(GenerateJsonSchema):
    def model_schema(self, schema):
        return _described(super().model_schema(schema), schema["cls"])

    def dataclass_schema(self, schema):
        return _described(super().dataclass_schema(schema), schema["cls"])

    def typed_dict_schema(self, schema):
        described = _described(super().typed_dict_schema(schema), schema["cls"])
        return described | {"additionalProperties": False}

    def field_title_should_be_set(self, schema):
        return False

    def decimal_schema(self, schema):
        return {"type": ["string", "number"], "format": "decimal"}

    def encode_default(self, default):
        return super().encode_default(
            default.dump_non_defaults() if isinstance(default, Record) else default
        )

    def sort(self, value, parent_key=None):
        return value


def _tidied(node, is_open):
    if isinstance(node, list):
        return [_tidied(item, is_open) for item in node]
    if not isinstance(node, dict):
        return node
    if is_open and node.get("additionalProperties") is False:
        node = {key: value for key, value in node.items() if key != "additionalProperties"}
    # Pydantic keeps its own words for a bound that follows a validator.
    return {_BOUNDS.get(key, key): _tidied(value, is_open) for key, value in node.items()}


@cache
def _generated(name):
    title, model = (STORED | PRINTED)[name]
    schema = TypeAdapter(model).json_schema(schema_generator=_Generator)
    definitions = dict(sorted(schema.pop("$defs", {}).items()))
    head = {"$schema": _Generator.schema_dialect, "title": title}
    return head | schema | head | ({"$defs": definitions} if definitions else {})


def schema_of(name, *, strict=False):
    """Later releases may print further keys, so only a strict schema of output forbids them."""
    return _tidied(_generated(name), is_open=name in PRINTED and not strict)


def schema_files():
    return {f"{name}.schema.json": readable(schema_of(name)) for name in STORED | PRINTED}


def check(name, value):
    if error := best_match(Draft202012Validator(schema_of(name, strict=True)).iter_errors(value)):
        raise AssertionError(f"{name}: {error.json_path}: {error.message[:300]}")
