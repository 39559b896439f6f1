"""Playing the robot's day: its work list, the queue's exports, and what the ledger then holds."""

import json
import random
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from workbench.samples.queue.script import Batch, Incident, Robot
from workbench.samples.story import Row

_CLERKS_POSTINGS = 0.2
"""For each of the robot's items, the chance that a clerk posts another invoice meanwhile."""


@dataclass(frozen=True)
class _Invoice:
    number: str
    supplier: str
    account: int
    order: int
    amount: Decimal
    dated: date


class Day:
    """The rows of each file, dated the day before `today`. One day gives one content."""

    def __init__(self, robot: Robot, today: date) -> None:
        self._robot = robot
        self._random = random.Random(robot.name)
        self._now = datetime.combine(today - timedelta(days=1), time(8))
        self._last_invoice, self._last_item = 730_000, 48_000
        self.work_list: list[Row] = []
        self.ledger: list[Row] = []
        self.exports = [(batch, self._play(batch)) for batch in robot.batches]

    def _play(self, batch: Batch) -> list[Row]:
        rows: list[Row] = []
        for number in range(1, batch.items + 1):
            invoice = self._next_invoice()
            self.work_list.append(
                {
                    "Invoice": invoice.number,
                    "Supplier": invoice.supplier,
                    "Amount": f"EUR {invoice.amount:,}",
                    "Invoice date": invoice.dated.isoformat(),
                }
            )
            rows += self._process(invoice, batch.incident_of(number))
            if self._random.random() < _CLERKS_POSTINGS:
                other = self._next_invoice()
                self._post(other, other.amount, self._random.choice(self._robot.clerks))
        return rows

    def _next_invoice(self) -> _Invoice:
        draw, suppliers = self._random.randrange, self._robot.suppliers
        self._last_invoice += draw(3, 40)
        supplier = draw(len(suppliers))
        return _Invoice(
            number=f"INV-{self._last_invoice}",
            supplier=suppliers[supplier],
            account=20_410 + 7 * supplier,
            order=draw(4_500_100, 4_509_900),
            amount=Decimal(draw(10_000, 2_400_000)).scaleb(-2),
            dated=self._now.date() - timedelta(days=draw(2, 30)),
        )

    def _process(self, invoice: _Invoice, incident: Incident | None) -> list[Row]:
        """Post what the robot would, and give the item's attempts as the queue shows them."""
        kind, user = incident.kind if incident else None, self._robot.user
        says = (
            incident.says.format(order=invoice.order, account=invoice.account) if incident else ""
        )
        if kind == "declined":
            return [self._attempt(invoice, "Failed", "BusinessException", says)]
        if kind == "failed":
            return [self._attempt(invoice, "Failed", "ApplicationException", says)]
        earlier: list[Row] = []
        if kind in ("retried", "posted-twice"):
            earlier.append(self._attempt(invoice, "Retried", "ApplicationException", says))
        if kind == "posted-twice":
            self._post(invoice, invoice.amount, user)
        last = self._attempt(invoice, "Successful", ancestor=earlier[0] if earlier else None)
        if kind == "digit-lost":
            self._post(invoice, Decimal(str(invoice.amount)[1:]), user)
        elif kind != "not-posted":
            self._post(invoice, invoice.amount, user)
        return [*earlier, last]

    def _attempt(
        self,
        invoice: _Invoice,
        status: str,
        exception: str = "",
        reason: str = "",
        ancestor: Row | None = None,
    ) -> Row:
        start = self._now + timedelta(seconds=self._random.randrange(2, 6))
        seconds = self._random.randrange(*((12, 22) if status == "Failed" else (34, 58)))
        self._now = start + timedelta(seconds=seconds)
        self._last_item += 1
        return {
            "Status": status,
            "Reference": invoice.number,
            "Exception": exception,
            "Priority": "Normal",
            "Started (absolute)": start.isoformat(" "),
            "Ended (absolute)": self._now.isoformat(" "),
            "Transaction Execution Time": seconds,
            "AncestorId": ancestor["Id"] if ancestor else "",
            "Retry No.": 1 if ancestor else 0,
            "Specific Data": json.dumps({"Supplier": invoice.supplier}),
            "Exception Reason": reason,
            "Id": self._last_item,
        }

    def _post(self, invoice: _Invoice, amount: Decimal, user: str) -> None:
        self.ledger.append(
            {
                "Document": 5_100_200 + len(self.ledger),
                "Reference": invoice.number,
                "Supplier name": invoice.supplier.upper(),
                "Gross amount": f"{amount:,} EUR",
                "Document date": f"{invoice.dated:%d.%m.%Y}",
                "Entered at": self._now.isoformat(" "),
                "User": user,
            }
        )
