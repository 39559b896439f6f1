"""The economic model as live formulas. They mirror rules/sprint/economics.py step by step."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from workbench.report.xlsx.worksheet import FIRST_FREE_ROW, Style, Worksheet
from workbench.rules.metric import State
from workbench.rules.sprint.economics import LABELS, OPTIONAL, ends_of, inputs_of
from workbench.rules.sprint.sprint import Sprint

_MODEL, _WORKINGS = "Economics", "Workings"
_CASES = ("Conservative", "Expected", "Optimistic")
_NO_RANGE = "No range given"
_CASE_COLUMNS = "BCD"
_LOWEST, _HIGHEST = "E", "F"
_HELPS = ("manual_minutes", "recovered_value")
_EITHER_WAY = ("runs_per_month", "hourly_rate")
_MONTHS = 24
_WHOLE, _RATE = "#,##0", "0.0#%"
_NOT_MEASURED = State.NOT_MEASURED.label


@dataclass(frozen=True)
class _Result:
    label: str
    formula: str
    number_format: str = _WHOLE
    otherwise: str = "None"
    leads: bool = False


# Differences are rounded, so that what is zero in decimals is not a binary crumb above it.
_MARGIN = (
    "ROUND(({manual_minutes}-{review_minutes}-{intervention_rate}*{intervention_minutes})"
    "*{hourly_rate}/60,12)"
)
_ALL_RUNS = "({runs_per_month}*{intervention_minutes}*{hourly_rate}/60)"
_SPARE = "ROUND({gross}-{production_cost},8)"
_RESULTS = {
    "gross": _Result(
        "Gross saving a month",
        "{runs_per_month}*({manual_minutes}-{review_minutes})*{hourly_rate}/60",
    ),
    "interventions": _Result("Interventions a month", f"{{intervention_rate}}*{_ALL_RUNS}"),
    "production_cost": _Result("Production cost a month", "{production_cost}"),
    "net_monthly": _Result(
        "Net saving a month", "ROUND({gross}-{interventions}-{production_cost},8)", leads=True
    ),
    "investment": _Result("Sprint and pilot", "{sprint_cost}+{pilot_cost}"),
    "recovered_value": _Result("Recovered value", "{recovered_value}"),
    "first_year": _Result(
        "First year", "12*{net_monthly}+{recovered_value}-{investment}", leads=True
    ),
    "payback_months": _Result(
        "Payback in months",
        'IF({net_monthly}>0,{investment}/{net_monthly},"Never")',
        "#,##0.00",
        otherwise="Never",
        leads=True,
    ),
    "break_even_runs": _Result(
        "Break-even runs a month", f'IF({_MARGIN}>0,{{production_cost}}/{_MARGIN},"None")'
    ),
    "break_even_intervention_rate": _Result(
        "Break-even intervention rate",
        f'IF(AND({_ALL_RUNS}>0,{_SPARE}>=0),{_SPARE}/{_ALL_RUNS},"None")',
        '[>1]"Over 100%";0.0%',
    ),
    "break_even_errors": _Result(
        "Break-even errors a month",
        'IF({error_cost}=0,"No cost given",IF({net_monthly}>0,{net_monthly}/{error_cost},"None"))',
        "#,##0.0",
    ),
}

# An input has the same row on both sheets.
_INPUT_ROWS = {name: row for row, name in enumerate(LABELS, start=FIRST_FREE_ROW + 1)}
_SECOND_HEAD = max(_INPUT_ROWS.values()) + 2
_RESULT_ROWS = {name: row for row, name in enumerate(_RESULTS, start=_SECOND_HEAD + 1)}
_CORNER_ROWS = range(_SECOND_HEAD + 1, _SECOND_HEAD + 5)
_MONTH_HEAD = _CORNER_ROWS[-1] + 2
_NEEDED_ROWS = [row for name, row in _INPUT_ROWS.items() if name not in OPTIONAL]
_IS_COMPLETE = f"COUNT({_MODEL}!$C${_NEEDED_ROWS[0]}:$C${_NEEDED_ROWS[-1]})={len(_NEEDED_ROWS)}"


def write_economics(book: Any, sprint: Sprint, marks: Sequence[str]) -> None:
    writer = _Writer(book, sprint, marks)
    writer.inputs()
    writer.results()
    writer.chart()
    writer.case_inputs()
    writer.corners()
    writer.cumulative()


def _number_format(name: str) -> Style:
    return {"num_format": _RATE if name == "intervention_rate" else "#,##0.00"}


class _Writer:
    def __init__(self, book: Any, sprint: Sprint, marks: Sequence[str]) -> None:
        self.given, model = sprint.facts.project.economics, sprint.economics
        self.ends = {name: ends_of(item) for name, item in inputs_of(self.given).items()}
        cases = (model.conservative, model.expected, model.optimistic) if model else ()
        self.cases = dict(zip(_CASE_COLUMNS, cases, strict=False))
        self.main = Worksheet(book, _MODEL, sprint, marks)
        self.workings = Worksheet(book, _WORKINGS, sprint, marks)
        self.main.widths(33, 15, 15, 15, 62, 13)
        self.workings.widths(40, 15, 15, 15, 15, 15)
        self.main.page.fit_to_pages(1, 1)
        self.workings.page.set_portrait()

    def _compute(
        self, sheet: Worksheet, place: str, formula: str, result: Decimal | str, style: Style
    ) -> None:
        """Write a formula that computes nothing while an input is missing: blank is not zero."""
        guarded = f'IF({_IS_COMPLETE},{formula},"{_NOT_MEASURED}")'
        shown = result if self.cases else _NOT_MEASURED
        sheet.formula(place, guarded, shown, sheet.ruled | {"align": "right"} | style)

    def _name_cases(self, sheet: Worksheet, row: int) -> None:
        """Call a column conservative or optimistic only while a range makes it differ."""
        # The cost of an error comes last, and changes no saving.
        first, last = min(_INPUT_ROWS.values()), _INPUT_ROWS["error_cost"] - 1
        own, expected = (f"{_WORKINGS}!{c}{first}:{c}{last}" for c in ("{0}", "C"))
        for column, name in (("B", _CASES[0]), ("D", _CASES[2])):
            changed_inputs = f"SUMPRODUCT(--({own.format(column)}<>{expected}))"
            formula = f'IF({changed_inputs}>0,"{name}","{_NO_RANGE}")'
            differs = self.cases.get(column) != self.cases.get("C")
            style = sheet.head_style(is_numeric=True)
            sheet.formula(f"{column}{row}", formula, name if differs else _NO_RANGE, style)

    def inputs(self) -> None:
        sheet = self.main
        note = f"Amounts are in {self.given.currency}. Change a shaded cell, and the rest follows."
        sheet.text("A3", note, sheet.muted)
        sheet.head(
            FIRST_FREE_ROW, ("Input", "Low", "Expected", "High", "  Source", "Date"), (1, 2, 3, 5)
        )
        editable = sheet.ruled | {"bg_color": sheet.colours.fill, "font_color": sheet.colours.info}
        for name, item in inputs_of(self.given).items():
            row, stage = _INPUT_ROWS[name], self.given.recovered_stage
            staged = f" ({stage})" if name == "recovered_value" and stage else ""
            sheet.text(f"A{row}", LABELS[name] + staged, sheet.ruled)
            for column, value in zip("BCD", (item.low, item.value, item.high), strict=True):
                sheet.value(f"{column}{row}", value, editable | _number_format(name))
            wrapped = {"text_wrap": True, "align": "left", "indent": 1}
            sheet.text(f"E{row}", item.source, sheet.ruled | wrapped)
            sheet.fit(row, ["", "", "", "", item.source])
            sheet.value(f"F{row}", item.date, sheet.ruled | {"num_format": "d mmm yyyy"})
            allowed = {"criteria": ">=", "value": 0, "error_message": "Enter a number, 0 or more."}
            if name == "intervention_rate":
                allowed = {"criteria": "between", "minimum": 0, "maximum": 1}
                allowed["error_message"] = "Enter a rate from 0% to 100%."
            sheet.page.data_validation(f"B{row}:D{row}", {"validate": "decimal"} | allowed)

    def results(self) -> None:
        sheet = self.main
        sheet.head(_SECOND_HEAD, ("Result", *_CASES), (1, 2, 3))
        self._name_cases(sheet, _SECOND_HEAD)
        for name, result in _RESULTS.items():
            row, weight = _RESULT_ROWS[name], {"bold": result.leads}
            sheet.text(f"A{row}", result.label, sheet.ruled | weight)
            for column in _CASE_COLUMNS:
                places = {n: f"{column}{r}" for n, r in _RESULT_ROWS.items()}
                places |= {n: f"{_WORKINGS}!{column}{r}" for n, r in _INPUT_ROWS.items()}
                value = getattr(self.cases.get(column), name, None)
                if name == "break_even_errors" and self.cases and not self.cases[column].error_cost:
                    value = "No cost given"
                self._compute(
                    sheet,
                    f"{column}{row}",
                    result.formula.format_map(places),
                    result.otherwise if value is None else value,
                    weight | {"num_format": result.number_format},
                )
        notes = (
            "A conservative case takes together the worse end of each input that has one.",
            "Recovered value counts in the first year, and not in the payback.",
            "The cost of an error stays out of the saving.",
        )
        for row, note in enumerate(notes, start=max(_RESULT_ROWS.values()) + 2):
            sheet.text(f"A{row}", note, sheet.muted)

    def case_inputs(self) -> None:
        sheet = self.workings
        sheet.text("A3", f"Everything here follows from the sheet {_MODEL}.", sheet.muted)
        sheet.head(FIRST_FREE_ROW, ("Input", *_CASES, "Lowest", "Highest"), range(1, 6))
        self._name_cases(sheet, FIRST_FREE_ROW)
        for name, row in _INPUT_ROWS.items():
            style, expected = _number_format(name), f"N({_MODEL}!C{row})"
            sheet.text(f"A{row}", LABELS[name], sheet.ruled)
            ends = zip((_LOWEST, _HIGHEST), ("MIN", "MAX"), self.ends[name], strict=True)
            for column, end, value in ends:
                formula = f"{end}({_MODEL}!B{row}:D{row},{expected})"
                self._compute(sheet, f"{column}{row}", formula, value, style)
            worse, better = (_LOWEST, _HIGHEST) if name in _HELPS else (_HIGHEST, _LOWEST)
            formulas = [f"{worse}{row}", expected, f"{better}{row}"]
            if name in _EITHER_WAY:
                formulas = [_corner(name, "B", "MIN"), expected, _corner(name, "D", "MAX")]
            for column, formula in zip(_CASE_COLUMNS, formulas, strict=True):
                taken = getattr(self.cases[column], name) if self.cases else _NOT_MEASURED
                self._compute(sheet, f"{column}{row}", formula, taken, style)

    def corners(self) -> None:
        """Write the net saving at each pair of ends of the volume and the hourly rate."""
        # Volume and hourly rate help only while a run saves time, so both their ends are tried.
        sheet, whole = self.workings, {"num_format": _WHOLE}
        titles = ("Conservative", "", "Optimistic", "Runs a month", "Hourly rate")
        sheet.head(_SECOND_HEAD, ("Net a month at each end", *titles), range(1, 6))
        self._name_cases(sheet, _SECOND_HEAD)
        for row, ends in zip(_CORNER_ROWS, itertools.product((0, 1), repeat=2), strict=True):
            runs, rate = (("lowest", "highest")[end] for end in ends)
            sheet.text(f"A{row}", f"The {runs} volume, the {rate} hourly rate", sheet.ruled)
            sheet.text(f"C{row}", "", sheet.ruled)
            tried = {}
            for name, column, end in zip(_EITHER_WAY, "EF", ends, strict=True):
                tried[name] = self.ends[name][end]
                source = f"{(_LOWEST, _HIGHEST)[end]}{_INPUT_ROWS[name]}"
                self._compute(sheet, f"{column}{row}", source, tried[name], _number_format(name))
            for column in "BD":
                places = {name: f"{column}{place}" for name, place in _INPUT_ROWS.items()}
                places |= {"runs_per_month": f"E{row}", "hourly_rate": f"F{row}"}
                net = f"ROUND({{runs_per_month}}*{_MARGIN}-{{production_cost}},8)"
                case = self.cases.get(column)
                value = replace(case, **tried).net_monthly if case else _NOT_MEASURED
                self._compute(sheet, f"{column}{row}", net.format_map(places), value, whole)

    def cumulative(self) -> None:
        sheet, whole = self.workings, {"num_format": _WHOLE}
        sheet.head(_MONTH_HEAD, ("Cumulative net saving after month", *_CASES), (1, 2, 3))
        self._name_cases(sheet, _MONTH_HEAD)
        for month, row in enumerate(range(_MONTH_HEAD + 1, _MONTH_HEAD + _MONTHS + 2)):
            sheet.value(f"A{row}", month, sheet.ruled | {"align": "left"})
            for column in _CASE_COLUMNS:
                net = f"{_MODEL}!{column}${_RESULT_ROWS['net_monthly']}"
                spent = f"{_MODEL}!{column}${_RESULT_ROWS['investment']}"
                case = self.cases.get(column)
                value = month * case.net_monthly - case.investment if case else _NOT_MEASURED
                self._compute(sheet, f"{column}{row}", f"$A{row}*{net}-{spent}", value, whole)

    def chart(self) -> None:
        colours, chart = self.main.colours, self.main.book.add_chart({"type": "line"})
        first, last = _MONTH_HEAD + 1, _MONTH_HEAD + _MONTHS + 1
        strokes = ((colours.accent, "solid"), (colours.good, "dash"), (colours.muted, "round_dot"))
        for column, (colour, dash) in zip(_CASE_COLUMNS, strokes, strict=True):
            chart.add_series(
                {
                    "name": f"={_MODEL}!${column}${_SECOND_HEAD}",
                    "categories": f"={_WORKINGS}!$A${first}:$A${last}",
                    "values": f"={_WORKINGS}!${column}${first}:${column}${last}",
                    "line": {"color": colour, "width": 2, "dash_type": dash},
                }
            )
        small = {"size": 8, "color": colours.muted, "bold": False}
        title = f"Cumulative net saving less sprint and pilot, {self.given.currency}"
        chart.set_title({"name": title, "name_font": {"size": 10, "color": colours.text}})
        chart.set_legend({"position": "bottom", "font": small})
        chart.set_x_axis(
            {
                "name": "Months in production",
                "name_font": small,
                "num_font": small,
                "label_position": "low",
                "position_axis": "on_tick",
                "interval_unit": 3,
                "major_tick_mark": "none",
                "line": {"color": colours.text},
            }
        )
        grid = {"visible": True, "line": {"color": colours.line}}
        chart.set_y_axis(
            {
                "num_font": small,
                "num_format": _WHOLE,
                "major_gridlines": grid,
                "line": {"none": True},
            }
        )
        chart.set_chartarea({"border": {"color": colours.line}})
        chart.set_size({"width": 515, "height": 300})
        self.main.page.insert_chart(
            f"E{_SECOND_HEAD}", chart, {"x_offset": 16, "description": title}
        )


def _corner(name: str, column: str, extreme: str) -> str:
    """The input at the corner where the case's net is least, or greatest."""
    first, last = _CORNER_ROWS[0], _CORNER_ROWS[-1]
    tried, nets = "EF"[_EITHER_WAY.index(name)], f"{column}{first}:{column}{last}"
    return f"INDEX({tried}{first}:{tried}{last},MATCH({extreme}({nets}),{nets},0))"
