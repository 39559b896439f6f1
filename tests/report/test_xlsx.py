"""The workbooks: text stays text, and the formulas compute what the product computes."""

import io
import random
from datetime import datetime

import openpyxl
import pytest
from support.packs import pages_of
from support.scene import Scene

from workbench.report.colours import TINTS
from workbench.report.xlsx.workbooks import coverage_workbook, economics_workbook
from workbench.rules.sprint.economics import LABELS

MARKS = ["DRAFT", "R&D COPY"]
NOT_FORMULAS = [
    "=1+1",
    "{=SUM(1,2)}",
    "@A1",
    "007",
    "https://example.invalid/",
    "<r><t>markup & more</t></r>",
    "Żółć 請求書",
]
RANGES = {
    "runs_per_month": {"low": "3000", "high": "4500"},
    "manual_minutes": {"low": "5", "high": "7.5"},
    "hourly_rate": {"low": "40", "high": "50"},
    "intervention_rate": {"high": "0.08"},
    "pilot_cost": {"low": "25000", "high": "36000"},
    "recovered_value": {"value": "6000", "low": "0"},
}
VARIANTS = {
    "worked": {},
    "ranges": RANGES,
    "never": {"production_cost": {"value": "20000"}},
    "each-run-loses": RANGES | {"review_minutes": {"high": "9"}},
    "no-interventions": {"intervention_minutes": {"value": "0"}},
    "stale-range": {"runs_per_month": {"low": "5000", "high": "6000"}},
    "errors": {"error_cost": {"value": "200"}},
    "errors-range": {"error_cost": {"value": "200", "high": "900"}},
    "only-a-high": {"recovered_value": {"high": "9000"}},
    # In binary floating point this net is a crumb above zero, and would pay back in aeons.
    "exactly-even": {
        "manual_minutes": {"value": "1.3"},
        "intervention_rate": {"value": "0.01"},
        "production_cost": {"value": "640"},
    },
    "missing": {"pilot_cost": {"value": None}},
}


def _random_variant(seed):
    chance = random.Random(seed)
    sizes = dict(zip(LABELS, (9000, 9, 3, 90, 0.4, 20, 9000, 9e4, 9e4, 9e4, 500), strict=True))
    return {
        name: {end: f"{chance.uniform(0, size):.2f}" for end in ("low", "value", "high")}
        for name, size in sizes.items()
    }


VARIANTS |= {f"random-{seed}": _random_variant(seed) for seed in range(3)}


def sprint_of(variant):
    changes = {
        f"economics.{name}.{end}": value
        for name, ends in VARIANTS[variant].items()
        for end, value in ends.items()
    }
    return Scene().set(changes).assess().sprint


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def rows_of(sheet):
    return {row[0].value: row[1:] for row in sheet.iter_rows()}


def values_of(content):
    book = opened(content, data_only=True)
    cells = (cell for sheet in book for row in sheet.iter_rows() for cell in row)
    numbers = (cell for cell in cells if not isinstance(cell.value, datetime))
    return {(c.parent.title, c.coordinate): c.value for c in numbers if c.value is not None}


def results_of(content, label):
    return [cell.value for cell in rows_of(opened(content, data_only=True).active)[label][:3]]


def typed_over(content, variant):
    """The variant's inputs typed into a workbook. Saving it so drops every computed value."""
    book = opened(content)
    inputs = {row[0].value: row for row in book.active.iter_rows(max_row=5 + len(LABELS))}
    for name, ends in VARIANTS[variant].items():
        for end, value in ends.items():
            cell = inputs[LABELS[name]][1 + ("low", "value", "high").index(end)]
            cell.value = value and float(value)
    changed = io.BytesIO()
    book.save(changed)
    return changed.getvalue()


@pytest.fixture(scope="module")
def exported():
    return {variant: economics_workbook(sprint_of(variant), MARKS) for variant in VARIANTS}


@pytest.fixture(scope="module")
def recalculated(exported, libreoffice):
    files = {f"{variant}.xlsx": typed_over(exported["worked"], variant) for variant in VARIANTS}
    assert results_of(files["worked.xlsx"], "Payback in months") == [None] * 3
    return {variant: path.read_bytes() for variant, path in libreoffice(files, "xlsx").items()}


@pytest.mark.parametrize(
    ("variant", "label", "expected"),
    [
        ("worked", "Net saving a month", 10_040),
        ("worked", "First year", 75_480),
        ("worked", "Payback in months", 45_000 / 10_040),
        ("worked", "Break-even runs a month", 5000 / 3.76),
        ("worked", "Break-even intervention rate", 11_000 / 32_000),
        ("worked", "Break-even errors a month", "No cost given"),
        ("errors", "Break-even errors a month", 50.2),
        ("errors", "Net saving a month", 10_040),
        ("never", "Payback in months", "Never"),
        ("exactly-even", "Payback in months", "Never"),
        ("missing", "Payback in months", "Not measured"),
    ],
)
def test_the_values_are_filled_in(variant, label, expected, exported):
    assert results_of(exported[variant], label) == pytest.approx([expected] * 3)


@pytest.mark.parametrize("variant", VARIANTS)
def test_libreoffice_computes_every_cell_alike_from_changed_inputs(variant, exported, recalculated):
    assert values_of(recalculated[variant]) == pytest.approx(values_of(exported[variant]), abs=1e-6)
    model = sprint_of(variant).economics
    cases = (model.conservative, model.expected, model.optimistic) if model else ()
    paybacks = [float(c.payback_months) if c.payback_months else "Never" for c in cases]
    computed = results_of(recalculated[variant], "Payback in months")
    assert computed == pytest.approx(paybacks or ["Not measured"] * 3)


def test_inputs_carry_their_range_source_and_date(exported):
    sheet = opened(exported["ranges"]).active
    row = [cell.value for cell in rows_of(sheet)["Runs a month"]]
    assert row == [3000, 4000, 4500, "Time study", datetime.fromisoformat("2026-01-05")]
    (chart,) = sheet._charts
    assert [series.val.numRef.f[:12] for series in chart.series] == [
        f"Workings!${column}$" for column in "BCD"
    ]


@pytest.mark.parametrize("text", NOT_FORMULAS)
def test_what_people_typed_stays_text(text):
    scene = Scene().step("save", description=text).set({"economics.hourly_rate.source": text})
    sprint = scene.assess().sprint
    cells = [
        rows_of(opened(coverage_workbook(sprint, MARKS)).active)["save"][1],
        rows_of(opened(economics_workbook(sprint, MARKS)).active)["Hourly rate"][3],
    ]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(text, "s", None)] * 2


def test_the_matrix_is_a_heat_map_with_a_filter_and_a_frozen_head():
    screen_only = [{"kind": "record_written", "strength": "screen-only"}]
    scene = Scene().step(
        "save", identity="absent", unarmed_reason="no\x07text", effects=screen_only
    )
    sheet = opened(coverage_workbook(scene.without("healthy").assess().sprint, MARKS)).active
    rows = rows_of(sheet)
    save = {head.value: cell for head, cell in zip(rows["Step"], rows["save"], strict=True)}
    heat = {
        name: (save[name].value, "#" + save[name].fill.fgColor.rgb[2:].lower())
        for name in ("Identity check", "Effect contract", "Strength")
    }
    assert heat == {
        "Identity check": ("Not armed", TINTS["bad"]),
        "Effect contract": ("1 effect", TINTS["good"]),
        "Strength": ("Screen only", TINTS["bad"]),
    }
    assert save["Evidence, or why not"].value == "No[U+0007]text."
    assert sheet["A3"].value.startswith("0 of 1 consequential steps identity-armed")
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B6", "A5:M7")


def test_an_empty_project_gives_workbooks_that_say_so(session):
    sprint = session.assessment.sprint
    assert "Not measured" in opened(coverage_workbook(sprint, [])).active["A3"].value
    assert results_of(economics_workbook(sprint, []), "First year") == ["Not measured"] * 3


def test_libreoffice_prints_both_with_their_marks(exported, libreoffice):
    files = {"coverage.xlsx": coverage_workbook(sprint_of("worked"), MARKS)}
    printed = libreoffice(files | {"economics.xlsx": exported["worked"]}, "pdf")
    (coverage,), (economics, workings) = (pages_of(printed[n]) for n in ("coverage", "economics"))
    assert all(page.count("DRAFT · R&D COPY") == 2 for page in (coverage, economics, workings))
    assert "Irreversible" in coverage
    assert "Payback in months 4.48 4.48 4.48" in economics
    assert "Months in production" in economics
