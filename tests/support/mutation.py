"""Hypothesis strategies that change a valid file a little, so that much of it is still read."""

import json
from xml.etree import ElementTree

from hypothesis import strategies as st

NUMBERS = [0, -1, 1, 2**31, 2**63, 10**30, 10**400, -0.0, 0.5, 5e-324, 1e308, -1e308]
NUMBERS += [float("inf"), float("nan")]
TIMES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "9999-12-31"]
TIMES += ["2026-02-30", "2026-01-05T12:00:00", "1969-12-31T23:59:60Z", "20260105 25:00:00.0"]
WORDS = ["", " ", "\0", "a\0b", "{x}", "%s", "../..", "/", "=1+1", "<b>", "a\nb", "\u202e", "😀"]
WORDS += ["²", "٣", "İ", "9" * 5000, "x" * 5000, "1e999", "nan", "-0", "0" * 64]
AMOUNTS = ["1.234", "1,234", "(5.00)", "5.00-", "€ 1 234,50", "5 CR", "1E+400", "1e-400", "50%"]
AMOUNTS += ["9" * 40 + ".99", "0." + "0" * 40 + "1", "-0.00", "#N/A", "Total", "---", "01/02/03"]
SHAPES = [None, True, False, [], [None], [[]], {}, {"": {}}]

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text('a\\"[]{},é', max_size=6),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text('a\\",]', max_size=3), inner)
    ),
    max_leaves=12,
)
odd_text = st.sampled_from([*WORDS, *TIMES, *map(str, NUMBERS)]) | st.text(max_size=8)
_odd_value = st.sampled_from([*NUMBERS, *TIMES, *WORDS, *SHAPES, "\ud800"]) | json_values


def places(node):
    """Every (container, key) in a JSON value."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def _of_the_same_type(value, neighbours):
    """These get past a model's checks, and on to the code that computes with them."""
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int | float):
        return st.sampled_from(NUMBERS)
    if isinstance(value, str):
        is_time = value[:4].isdigit() and value[4:5] == "-"
        return st.sampled_from(TIMES) if is_time else odd_text | st.sampled_from(neighbours)
    if isinstance(value, list):
        return st.sampled_from([[], value * 2, value[::-1], value[1:]])
    return _odd_value


@st.composite
def changed_json(draw, content):
    document, chance = json.loads(content), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        if not (every := list(places(document))):
            break
        container, key = chance.choice(every)
        texts = [holder[at] for holder, at in every if isinstance(holder[at], str)]
        how = chance.random()
        if how < 0.15:
            del container[key]
        else:
            value = draw(_odd_value if how < 0.35 else _of_the_same_type(container[key], texts))
            container[key] = json.loads(json.dumps(value))
    return json.dumps(document).encode()


@st.composite
def changed_xml(draw, content):
    root, chance = ElementTree.fromstring(content), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        element, how = chance.choice(list(root.iter())), chance.random()
        if how < 0.6 and element.attrib:
            name = chance.choice(list(element.attrib))
            element.attrib[name] = draw(odd_text)
            if how < 0.1:
                del element.attrib[name]
        elif len(element):
            child = chance.choice(list(element))
            (element.remove if how < 0.8 else element.append)(child)
        else:
            element.text = draw(odd_text)
    return ElementTree.tostring(root)


@st.composite
def changed_rows(draw, rows):
    """A table with its header first. Cells change alone or by the column, and so does its shape."""
    rows, chance = [list(row) for row in rows], draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        row, how = chance.choice(rows), chance.random()
        column = chance.randrange(len(rows[0]) or 1)
        neighbours = [cell for each in rows for cell in each[column : column + 1]] or [""]
        cell = draw(odd_text | st.sampled_from(AMOUNTS) | st.sampled_from(neighbours))
        if how < 0.75:
            for each in [row] if how < 0.55 else rows[1:]:
                each[column : column + 1] = [cell]
        elif how < 0.85:
            rows.insert(chance.randrange(len(rows) + 1), chance.choice([list(row), [cell]]))
        elif how < 0.95:
            for each in rows:
                del each[column : column + 1]
        else:
            del rows[chance.randint(1, len(rows)) :]
    return rows


@st.composite
def changed_bytes(draw, content):
    """A stretch is replaced, or else the whole. Never the same bytes."""
    chance = draw(st.randoms(use_true_random=True))
    start = chance.randrange(len(content) + 1)
    new = draw(st.binary(max_size=8) | odd_text.map(str.encode))
    changed = chance.choice(
        [
            content[:start] + new + content[start + len(new) :],
            content[:start] + new + content[start + chance.randrange(8) :],
            content[:start] + bytes([chance.randrange(256)]) + content[start + 1 :],
            chance.choice([content[:start], draw(st.binary())]),
        ]
    )
    return changed if changed != content else content + b"\0"
