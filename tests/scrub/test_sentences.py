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
ORDINARY = {"evidence"}
"""It is part of a labelled web address, and stands outside it too."""


def as_packed(session, sentences):
    # Whether a date is of the engagement depends on the project's own date.
    session.edit("Write", STATED | {"decision.limitations": sentences})
    return list(draft(session).assessment.project.decision.limitations)


@pytest.fixture(params=["a", "b"])
def sentences(request):
    path = Path(__file__).parent / "sentences" / f"{request.param}.json"
    return json.loads(path.read_text("utf-8"))


def words(text):
    return set(re.findall(r"\w{2,}", re.sub(r"\[[a-z]+ \d+\]", " ", text)))


def test_no_word_of_a_name_or_identifier_leaves(session, sentences):
    personal = sentences["personal"]
    packed = as_packed(session, [each["text"] for each in personal])
    left = [
        words(" ".join(each["sensitive"])) & words(text) - ORDINARY
        for each, text in zip(personal, packed, strict=True)
    ]
    assert len(left) >= 100 and list(filter(None, left)) == []


def test_clean_sentences_leave_unaltered(session, sentences):
    clean = sentences["clean"]
    assert len(clean) >= 100 and as_packed(session, clean) == clean
