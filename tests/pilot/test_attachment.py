"""The registration document is evidence: stored by its hash, checked, and packed."""

from datetime import timedelta

import pytest
from support.scrubbing import draft

from workbench.actions.session import Session
from workbench.actions.sign_off import check_stored_evidence
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.methods.pilot.actions.rulings import attach_registration

CONTENT = b"Registered for Quenneville Holdings"
SHA256 = sha256_bytes(CONTENT)


def attach(pilot):
    document, today = pilot.folder / "plan.txt", clock.today()
    document.write_bytes(CONTENT)
    attach_registration(pilot.session, document, today - timedelta(days=3), today, "First Person")


@pytest.fixture
def attached(pilot):
    attach(pilot.register(freeze=False).load(pilot.usual()))
    return pilot


def test_a_rewritten_document_stops_the_signing_until_it_is_attached_again(attached):
    attached.session.folder.store.path(SHA256).write_bytes(b"Rewritten to fit the results")
    with pytest.raises(Refusal, match=r"plan\.txt.*Attach the original again"):
        check_stored_evidence(attached.session, Progress())
    attach(attached)
    check_stored_evidence(attached.session, Progress())


def test_it_is_in_the_raw_pack_and_listed_as_withheld_in_the_scrubbed_one(attached):
    raw = draft(attached.session, raw=True).contents.payload.files
    assert [f.path for f in raw if f.sha256 == SHA256] == [
        f"data/attachments/{SHA256[:12]}/plan.txt"
    ]
    scrubbed = draft(attached.session)
    left_out = {each.name: each.reason for each in scrubbed.contents.payload.left_out}
    assert left_out["attachment-1"].startswith("Withheld")
    assert not [text for text in ("Quenneville", "plan.txt", SHA256) if text in scrubbed.text]


def as_format_1_kept_it(pilot, content):
    folder = pilot.session.folder
    pilot.session.close()
    folder.store.path(SHA256).unlink()
    kept = folder.path / "registrations" / f"{SHA256}.txt"
    kept.parent.mkdir()
    kept.write_bytes(content)
    return kept


def test_a_document_of_format_1_moves_into_the_store_and_still_counts(attached):
    digest = attached.assessment.inputs_digest
    kept = as_format_1_kept_it(attached, CONTENT)
    with Session.open(attached.session.folder.path) as attached.session:
        assert attached.session.folder.store.read(SHA256) == CONTENT
        assert not kept.parent.exists()
        assert attached.decision == "authority-review"
        assert attached.assessment.inputs_digest == digest


def test_one_that_was_rewritten_there_is_left_alone_and_cannot_be_signed(attached):
    kept = as_format_1_kept_it(attached, b"Rewritten")
    with Session.open(attached.session.folder.path) as session:
        assert kept.read_bytes() == b"Rewritten"
        with pytest.raises(Refusal, match="Attach the original again"):
            check_stored_evidence(session, Progress())
