"""A queue's log as rows of a trials table, with the fault trials that a go needs."""

from support import honest

NO_ORDER = "Invoice # has no order"


def items(times, outcome="success", first=1, reason="", **more):
    """Items of the queue. {} in the reason stands for the item's number."""
    return [
        {
            "case_id": "queue",
            "trial": number,
            "reference": f"INV-{number:04}",
            "outcome": outcome,
            "halt_reason": reason.format(number),
            "record_correct": "yes" if outcome == "success" else "",
            "Kind": "Paper" if number % 2 else "Mail",
            "State": outcome,
        }
        | more
        for number in range(first, first + times)
    ]


def declined(times, first=1001, reason="Invoice {} has no order", **more):
    return items(times, "business exception", first, reason, **more)


def give_queue(session, *groups, **options):
    rows = [row for group in groups for row in group]
    return honest.give_trials(session, [*rows, *honest.faults()], **options)
