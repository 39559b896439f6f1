"""What marks an ordinary word as a name, and what does not, where the evidence knows of neither."""

import re

import pytest

from workbench.base.records import Origin
from workbench.model.project.scrubbing import Scrub
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.text import TextRules
from workbench.scrub.watchlist import Watchlist


def scrubbed(text):
    rules = TextRules(Scrub(), ScanTargets(Watchlist([])), "salt")
    return rules(text, Origin.AUTHORED, ("summary",))


@pytest.mark.parametrize(
    "marked",
    [
        "spoke with <will> about the retries",
        "cc <dawn> and <rob> on the report",
        "<smith> said no, and <bill>'s laptop holds the only copy",
        "<Fox> objected to the scope. <Tan> reran the batch.",
        "<Rob> to follow up. Approver: <Price>",
        "Attendees: <Cook>, <Bell>, <King>, <Page>.",
        "<Dora> restarted the VM.",
        "the notes of <hana>, <prem>, <denys> and <nour>",
        "<min-jun> restarted the scheduler",
        "flagged by <chip> in the service desk",
        "<Lane> approved the exception. <Van> is the night operator.",
        "The owner is <So Young Park>.",
        "<Happy Ndlovu> was paid twice.",
        "The <Bakers>' account was merged.",
        "Initialled <K.L>. on the paper copy, and agreed with <GP>.",
        "<Wood>, <T>. appears twice.",
        '<Robert> "<Buzz>" <Lightfoot> is the sponsor.',
        "<overstreet> and <subash> were away",
        "The username is <summer>.",
        "The <password is sunshine>.",
        "Host <fin-app-02> has the IP <52.14.9.33>.",
        "Ticket <HR-7> covers case <77-12>.",
        "Booking ref <QWERTY> has the ID <12.345.678>.",
        "It read <QQ 12 34 56 C>, then <four four seven one>.",
        "She is <93> years old and lives at <9 orchard close, reading>.",
        "He lives on <Station Road>, at <51.5074, -0.1278>.",
    ],
)
def test_what_its_place_shows_to_be_personal_is_masked(marked):
    left = scrubbed(re.sub("[<>]", "", marked))
    assert re.sub(r"\[\w+ \d+\]", "*", left) == re.sub("<.*?>", "*", marked)


@pytest.mark.parametrize(
    "text",
    [
        "Finance agreed, and everyone agreed. Nobody noticed the duplicate.",
        "Mark the item as failed. Bill payments are batched. Will the robot retry?",
        "Speed was not measured. Testing showed that the retry is safe.",
        "According to policy, the log says so. Owner: Service Desk.",
        "The Revenue Cycle team reads the Electronic Health Record on Bank Holidays.",
        "GP letters, CT orders and the ED summary are covered by SOC 2 Type II.",
        "Chargebacks, pseudonymisation, telehealth and microservices are out of scope.",
        "Canadian lockbox files and ASNs are sorted by hand, and grouped by lane.",
        "DORA applies to the HANA database and its on-prem feed.",
        "Unstructured emails are summarised by the model.",
        "Of about 15500 runs, 1247 succeeded. Row 1532 was blank. Cases 1-12 passed.",
        "The password is mandatory. The U.S. entity runs version 9.2.1.4 of it.",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert scrubbed(text) == text
