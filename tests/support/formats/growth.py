"""Whether a schema has only grown since a release, whatever its models are called now."""

import operator
from dataclasses import dataclass, field

_LOOSER = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minItems", "minProperties"), operator.le),
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxItems", "maxProperties"), operator.ge),
}
_NONE = object()


@dataclass
class Place:
    """What a schema says of one place in a document."""

    required: bool = False
    default: object = _NONE
    types: set = field(default_factory=set)
    values: set = field(default_factory=set)
    bounds: dict = field(default_factory=dict)


def places_in(schema):
    """By dotted path, in which * is any entry of a list or a map."""
    places = {}

    def visit(node, path):
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]] | node
        properties = node.get("properties", {})
        if event := properties.get("event", {}).get("const"):
            path = (*path, event)
        place = places.setdefault(".".join(path), Place())
        place.default = node.get("default", place.default)
        kind = node.get("type", [])
        place.types.update([kind] if isinstance(kind, str) else kind)
        place.values.update(node.get("enum", ()))
        place.bounds |= {name: node[name] for name in _LOOSER if name in node}
        for option in node.get("anyOf", ()):
            visit(option, path)
        for keyword, part in (
            ("items", "*"),
            ("additionalProperties", "*"),
            ("propertyNames", "#"),
        ):
            if isinstance(node.get(keyword), dict):
                visit(node[keyword], (*path, part))
        for name, inner in properties.items():
            visit(inner, (*path, name))
            places[".".join((*path, name))].required = name in node.get("required", ())

    visit(schema, ())
    return places


def lacking(old, new, path=""):
    """Where `new` lacks or changes what `old` holds. It may have further keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            inner = f"{path}.{key}".lstrip(".")
            yield from lacking(value, new[key], inner) if key in new else [f"{inner} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from lacking(*pair, f"{path}.{index}")
    elif old != new:
        yield f"{path} was {old!r:.80}, and is {new!r:.80}"


def breaks(old_schema, new_schema, *, stored):
    """A stored format must go on reading all that it read. Output must go on saying it."""
    old, new = places_in(old_schema), places_in(new_schema)
    for path, was in old.items():
        if path not in new:
            yield f"{path} is gone"
            continue
        now = new[path]
        if was.values - now.values:
            yield f"{path} no longer has the values {sorted(was.values - now.values)}"
        causes = _in_stored(was, now) if stored else _in_printed(was, now)
        yield from (f"{path} {cause}" for cause in causes)
    for path in new.keys() - old.keys() if stored else ():
        if new[path].required and path.rpartition(".")[0] in old:
            yield f"{path} is new, and has no default"


def _in_stored(was, now):
    if was.default != now.default:
        yield "has another default"  # Even a first one: values equal to it would be left out.
    if was.types - now.types or (now.values and not was.values):
        yield "has a narrower type"
    for name, bound in now.bounds.items():
        if name not in was.bounds or not _LOOSER[name](bound, was.bounds[name]):
            yield f"has a tighter {name}"


def _in_printed(was, now):
    if was.required and not now.required:
        yield "may now be absent"
    if now.types - was.types:
        yield f"may now be {sorted(now.types - was.types)}"


def additions(old_schema, new_schema):
    old = places_in(old_schema)
    return [
        path
        for path, now in places_in(new_schema).items()
        if path not in old or now.values - old[path].values or now.types - old[path].types
    ]
