"""Synthetic, model-written sentences with and without personal data, in an unreviewed export."""

import json
import re
from pathlib import Path

import pytest
from support.scrubbing import draft

STATED = {
    "identification.customer": "Northwind Clinics",
    "identification.consultant": "Dana Reyes",
    "identification.workflow_name": "Invoice posting",
    "identification.application": "LedgerPro",
    "branding.firm": "Harbor Assurance",
}
ORDINARY = {
    "a": {"evidence"},  # It is part of a labelled web address, and stands outside it too.
    "b": set(),
    "c": {"Mr", "mrs", "LAPTOP", "Big"},
    "d": {"dr", "ID", "Summer"},
    "e": {"purple", "otter", "canal"},
    "f": {"April", "St", "41", "LAPTOP", "logs", "pdf"},
}
"""Labelled words that leave: titles, and ordinary words that nothing marks as a name."""
MOST_ALTERED = {"a": 0, "b": 0, "c": 1, "d": 1, "e": 1, "f": 3}


def as_packed(session, sentences):
    # Whether a date is of the engagement depends on the project's own date.
    session.edit("Write", STATED | {"decision.limitations": sentences})
    return list(draft(session).assessment.project.decision.limitations)


def read(name):
    return json.loads((Path(__file__).parent / "sentences" / f"{name}.json").read_text("utf-8"))


def words(text):
    return set(re.findall(r"\w{2,}", re.sub(r"\[[a-z]+ \d+\]", " ", text)))


@pytest.mark.parametrize("name", ORDINARY)
def test_no_word_of_a_name_or_identifier_leaves(session, name):
    personal = read(name)["personal"]
    packed = as_packed(session, [each["text"] for each in personal])
    left = [
        words(" ".join(each["sensitive"])) & words(text)
        for each, text in zip(personal, packed, strict=True)
    ]
    assert len(left) >= 100 and set().union(*left) == ORDINARY[name]


@pytest.mark.parametrize("name", MOST_ALTERED)
def test_clean_sentences_leave_unaltered(session, name):
    clean = read(name)["clean"]
    altered = set(as_packed(session, clean)) - set(clean)
    assert len(clean) >= 100 and len(altered) <= MOST_ALTERED[name], altered
