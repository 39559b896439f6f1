"""Write a synthetic work list, UiPath queue export and ledger, and the errors planted in them.

python tests/benchmarks/work_queue_files.py FOLDER ITEMS

Beside FOLDER go the planted errors, and the same queue with AM and PM in its times.
"""

import csv
import json
import random
import sys
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

ROBOT, CLERK = "RPA_POST", "CLERK_12"
SUPPLIERS = (
    "Ålvik Emballage AB",
    "Brambleworth Stationers Ltd",
    "Études Marivonne SARL",
    "Grünhagel & Töchter KG",
    "Kestrelmoor Haulage",
    "Pinnacott Fasteners",
)
QUEUE_COLUMNS = (
    *("Status", "Revision", "Reference", "Exception", "Deadline (absolute)", "Priority", "Robot"),
    *("Postpone (absolute)", "Started (absolute)", "Ended (absolute)"),
    *("Transaction Execution Time", "AncestorId", "AncestorUniqueKey", "Retry No."),
    *("Manual AncestorId", "Manual AncestorUniqueKey", "Manual Retry No.", "UniqueKey"),
    *("Specific Data", "Key", "Reviewer Name", "Exception Reason", "Output", "Analytics Data"),
    *("Created (absolute)", "Progress", "Id", "Exception Details"),
)
# How an attempt ended: its status, its kind of exception and the reason.
SUCCESS = ("Successful", "", "")
RETRIED = ("Retried", "ApplicationException", "The ledger did not answer")
DECLINED = ("Failed", "BusinessException", "The posting period is closed")
CRASHED = ("Failed", "ApplicationException", "The session was lost")


@dataclass(frozen=True)
class Posting:
    reference: str
    supplier: str
    cents: int
    day: date
    user: str = ROBOT


def mistyped(right):
    return replace(right, reference=right.reference.replace("-", "-X"))


# What became of an item: its attempts, its postings, and what a reconciliation must call it.
FATES = {
    "right": ([SUCCESS], lambda right: [right], None),
    "retried": ([RETRIED, SUCCESS], lambda right: [right], None),
    "declined": ([DECLINED], lambda right: [replace(right, user=CLERK)], None),
    "crashed": ([CRASHED], lambda right: [], None),
    "lost": ([SUCCESS], lambda right: [], "missing"),
    "misfiled": ([SUCCESS], lambda right: [mistyped(right)], "missing"),
    "posted twice": ([RETRIED, SUCCESS], lambda right: [right, right], "duplicated"),
    "a cent off": ([SUCCESS], lambda right: [replace(right, cents=right.cents + 1)], "different"),
    "other sign": ([SUCCESS], lambda right: [replace(right, cents=-right.cents)], "different"),
    "other supplier": ([SUCCESS], lambda right: [replace(right, supplier="Sundry")], "different"),
    "other day": ([SUCCESS], lambda right: [replace(right, day=date(2026, 1, 31))], "different"),
    "posted though declined": ([DECLINED], lambda right: [right], "written_despite_halt"),
    "never queued": ([], lambda right: [], "not_attempted"),
}
EVERYDAY = {"right": 970, "retried": 10, "declined": 15, "crashed": 5}
EACH_ERROR = 3


def choose_fates(items, chance):
    errors = [fate for fate in FATES if fate not in EVERYDAY] * EACH_ERROR
    fates = errors + chance.choices(list(EVERYDAY), list(EVERYDAY.values()), k=items - len(errors))
    chance.shuffle(fates)
    return fates


def invoice(reference, chance):
    cents = chance.randrange(1_000, 3_000_000) * (-1 if chance.random() < 0.1 else 1)
    day = date(2026, 8, 1) + timedelta(days=chance.randrange(60))
    return Posting(reference, chance.choice(SUPPLIERS), cents, day)


def iso_time(moment):
    return f"{moment:%Y-%m-%d %H:%M:%S.%f}"[:-3]


def american_time(moment):
    return f"{moment.month}/{moment.day}/{moment.year} {moment.hour % 12 or 12}:{moment:%M:%S %p}"


def queue_rows(attempts, chance, written):
    yield QUEUE_COLUMNS
    clock = datetime(2026, 10, 1, 6, tzinfo=UTC)
    for number, (reference, retry, (status, exception, reason)) in enumerate(attempts, 70_000):
        started = clock + timedelta(milliseconds=chance.randrange(500, 3_000))
        clock = started + timedelta(milliseconds=chance.randrange(12_000, 35_000))
        cells = {
            "Status": status,
            "Revision": "None",
            "Reference": reference,
            "Exception": exception,
            "Priority": "Normal",
            "Robot": "posting-robot",
            "Started (absolute)": written(started),
            "Ended (absolute)": written(clock),
            "Transaction Execution Time": (clock - started).seconds,
            "AncestorId": number - 1 if retry else "",
            "Retry No.": retry,
            "Key": f"key-{number}",
            "Exception Reason": reason,
            "Id": number,
        }
        yield [cells.get(column, "") for column in QUEUE_COLUMNS]


def work_list_rows(invoices):
    yield "Invoice", "Type", "Supplier", "Amount", "Invoice date"
    for each in invoices:
        kind = "Credit note" if each.cents < 0 else "Invoice"
        yield each.reference, kind, each.supplier, f"{each.cents / 100:.2f}", each.day


def ledger_rows(postings):
    """As a German ledger writes them: a title, padded capitals, and the minus sign last."""
    yield ["Einzelposten (synthetisch)"]
    yield []
    yield "Beleg", "Referenz", "Name", "Betrag", "Belegdatum", "Benutzer"
    for number, each in enumerate(postings, 1_900_000):
        euros, cents = divmod(abs(each.cents), 100)
        amount = f"{euros:_},{cents:02}".replace("_", ".") + ("-" if each.cents < 0 else "")
        name = f"{each.supplier.upper():30}"
        yield number, each.reference, name, amount, f"{each.day:%d.%m.%Y}", each.user


def save(path, rows, encoding, delimiter=","):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def write_files(folder, items):
    chance = random.Random(1)
    invoices, attempts, postings, planted = [], [], [], {"unexpected": []}
    for number, fate in enumerate(choose_fates(items, chance)):
        endings, post, error = FATES[fate]
        right = invoice(f"RE-{2_600_000 + 3 * number}", chance)
        invoices.append(right)
        attempts += [(right.reference, retry, ending) for retry, ending in enumerate(endings)]
        postings += post(right)
        if error:
            planted.setdefault(error, []).append(right.reference)
        if fate == "misfiled":
            planted["unexpected"].append(mistyped(right).reference)
    postings += [replace(invoice(f"HAND-{n}", chance), user=CLERK) for n in range(items // 6)]
    chance.shuffle(postings)

    folder.mkdir(parents=True)
    save(folder / "work-list.csv", work_list_rows(invoices), "utf-8")
    save(folder / "queue-items.csv", queue_rows(attempts, chance, iso_time), "utf-8-sig")
    save(folder / "ledger.csv", ledger_rows(postings), "cp1252", ";")
    american = queue_rows(attempts, chance, american_time)
    save(folder.with_name("american-times.csv"), american, "utf-8-sig")
    folder.with_name("planted.json").write_text(json.dumps(planted))


if __name__ == "__main__":
    write_files(Path(sys.argv[1]), int(sys.argv[2]))
