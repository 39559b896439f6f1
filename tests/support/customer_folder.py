"""A synthetic folder as a customer sends it: a log, two tables, a robot, pictures, documents."""

import zipfile

from PIL import Image

from support.tables import write_csv, write_xlsx

ITEMS = 200
BUSINESS, SYSTEM = 8, 4


def invoice(number):
    return f"INV-{4100 + number}"


def log_rows(items=ITEMS):
    rows = [["No", "Invoice No", "Status", "Exception Type", "Message", "Start Time", "End Time"]]
    for n in range(items):
        ending = ["Completed", "", ""]
        if n % 25 == 3:
            ending = ["Failed", "Business", "Supplier is blocked"]
        elif n % 50 == 7:
            ending = ["Failed", "System", "The window did not open"]
        start = f"2026-11-02 {8 + n // 60:02}:{n % 60:02}"
        rows.append([n + 1, invoice(n), *ending, f"{start}:00", f"{start}:{20 + n % 30}"])
    return rows


def write_picture(path, shade=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), (shade, 80, 120)).save(path)
    return path


def customer_folder(folder):
    write_csv(folder / "robot log.csv", log_rows())
    work = [[invoice(n), "Acme", 100 + n] for n in range(ITEMS)]
    write_xlsx(folder / "November.xlsx", Sheet1=[["Invoice", "Supplier", "Amount"], *work])
    posted = [[5100000 + n, *row, "Posted", "ROBOT01"] for n, row in enumerate(work[:190])]
    header = ["Document No", "Your Ref", "Name", "Amount", "Status", "Created By"]
    write_csv(folder / "download.csv", [["Open items"], [], header, *posted])
    with zipfile.ZipFile(folder / "InvoiceBot.zip", "w") as package:
        package.writestr("bot/main.py", "print('synthetic')")
        package.writestr("bot/config.json", "{}")
    with zipfile.ZipFile(folder / "Process description.docx", "w") as document:
        document.writestr("word/document.xml", "<document/>")
    for n in range(5):
        write_picture(folder / "screens" / f"screen {n}.png", n)
    write_picture(folder / "screens" / f"error_{invoice(7)}.png", 99)
    (folder / "notes.bin").write_bytes(b"\x00\x01")
    return folder
