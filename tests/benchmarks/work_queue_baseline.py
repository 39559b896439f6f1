"""Reconcile the files of work_queue_files.py with pandas and DataComPy, as an analyst would.

python tests/benchmarks/work_queue_baseline.py FOLDER ROBOT
"""

import json
import sys
from pathlib import Path

import datacompy
import pandas as pd


def read_ledger(path, robot):
    rows = pd.read_csv(path, sep=";", skiprows=2, encoding="cp1252", dtype=str)
    rows = rows[rows["Benutzer"] == robot]
    amount = rows["Betrag"].str.replace(".", "").str.replace(",", ".")
    size = amount.str.removesuffix("-").astype(float)
    columns = {
        "invoice": rows["Referenz"],
        "supplier": rows["Name"],
        "amount": size.mask(amount.str.endswith("-"), -size),
        "day": pd.to_datetime(rows["Belegdatum"], format="%d.%m.%Y"),
    }
    return pd.DataFrame(columns)


def reconcile(folder, robot):
    names = ["invoice", "type", "supplier", "amount", "day"]
    work = pd.read_csv(folder / "work-list.csv", header=0, names=names, parse_dates=["day"])
    queue = pd.read_csv(folder / "queue-items.csv", encoding="utf-8-sig", dtype=str)
    queue = queue[queue["Status"] != "Retried"]
    succeeded = queue.loc[queue["Status"] == "Successful", "Reference"]
    failed = queue.loc[queue["Status"] == "Failed", "Reference"]
    claimed = work[work["invoice"].isin(succeeded)].drop(columns="type")
    ledger = read_ledger(folder / "ledger.csv", robot)
    comparison = datacompy.PandasCompare(
        claimed, ledger, join_columns="invoice", ignore_case=True, ignore_spaces=True
    )
    left_over = set(comparison.df2_unq_rows["invoice"])
    return {
        "missing": comparison.df1_unq_rows["invoice"],
        "duplicated": left_over & set(claimed["invoice"]),
        "different": comparison.all_mismatch()["invoice"],
        "written_despite_halt": left_over & set(failed),
        "unexpected": left_over - set(work["invoice"]),
        "not_attempted": set(work["invoice"]) - set(queue["Reference"]),
    }


if __name__ == "__main__":
    found = reconcile(Path(sys.argv[1]), sys.argv[2])
    print(json.dumps({error: list(invoices) for error, invoices in found.items()}))
