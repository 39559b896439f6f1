"""Queues, reconciliations, definitions and attachments, in a default export and after approval."""

import json

import pytest
from support import honest
from support.definitions import PROJECT, save, xaml
from support.queues import declined, give_queue, items
from support.reconciling import planned_books
from support.scrubbing import draft, leaks

from workbench.actions.importing.import_plan import attach_paths, import_paths
from workbench.actions.reconciling.reconcile import explain
from workbench.actions.review.scrub_review import approve_values, survey
from workbench.base.progress import Progress


@pytest.fixture(params=["unreviewed", "approved"])
def packed(request, session):
    """Gives all that leaves. The approval is that of every group in the report."""

    def text():
        if request.param == "approved":
            groups = [group for group in survey(session, Progress()).groups if group.printed]
            texts = [text for group in groups for text in group.texts]
            approve_values(session, [text for text in texts if text.is_approved_with_its_group])
        return draft(session).text

    return text


def test_the_references_and_reasons_of_a_queue(session, packed):
    honest.plan(session)
    reason = "Invoice {} of Adaeze Okonkwo has no order"
    give_queue(session, items(6), declined(4, first=884101, reason=reason))
    session.edit("Write", {"decision.limitations": ["INV-884102 went back to okonkwo."]})
    text = packed()
    assert "has no order" in text and "went back to" in text
    assert leaks(text, ["Adaeze", "Okonkwo", "884101", "884102", "INV-0003"]) == []


def test_the_values_of_a_reconciliation_and_their_explanation(session, packed):
    books = planned_books(session)
    books.record("INV-7001").update(Name="Marguerite Abernethy", Booked="1037.61")
    books.post("INV-7002", Ref="0004711")
    books.reconcile()
    explain(session, ["0004711"], honest.CONSULTANT, "0004711 was a test for abernethy")
    text = packed()
    assert "was a test for" in text
    assert leaks(text, ["Marguerite", "Abernethy", "Brückner", "INV-7001", "0004711"]) == []


def test_the_steps_of_a_definition(session, tmp_path):
    body = """<Sequence DisplayName="Main" sap2010:Annotation.AnnotationText="The tall widower">
      <ui:Click DisplayName="Click 'Barnaby Thistlewood'"/>
      <ui:TypeInto DisplayName="Type 4471902 into 'Number'" Text="4471902"/>
      <ui:SendMail DisplayName="Send it to odile@example.org"/>
      <ui:Click DisplayName="Click 'Save'"/></Sequence>"""
    files = {"project.json": json.dumps(PROJECT), "Okonkwo.xaml": xaml(body)}
    import_paths(session, [save(tmp_path / "robot", files | {"Main.xaml": xaml(body)})])
    text = draft(session).text
    assert "Click 'Save'" in text and "Send it to [email 1]" in text
    assert leaks(text, ["Barnaby", "Thistlewood", "4471902", "odile", "Okonkwo", "widower"]) == []


def test_the_name_caption_and_content_of_an_attachment(session, packed, tmp_path):
    honest.plan(session)
    letter = save(tmp_path / "Letter to Adaeze Okonkwo.txt", "The tall widower")
    attach_paths(session, [letter], caption="What okonkwo was sent at odile@example.org")
    assert leaks(packed(), ["Adaeze", "Okonkwo", "widower", "odile"]) == []
