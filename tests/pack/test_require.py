"""`verify --require` passes only a standing decision that the facts give."""

from datetime import timedelta

import pytest
from support.disk import edit_json
from support.packs import seal_again

from workbench.base import clock
from workbench.model.project.decision import Recommendation
from workbench.pack.verify import verify


def shortfall(workbench, path):
    assert workbench("verify", path).code == 0
    ran = workbench("verify", path, "--require", "go-with-conditions", "--json")
    assert (ran.code, ran.json["problems"]) == (1, [])
    return ran.err


def test_a_go_meets_both_and_says_what_it_allows(go, workbench):
    for required in ("go", "go-with-conditions"):
        ran = workbench("verify", go.pack, "--require", required)
        assert (ran.code, "Allows: Pilot" in " ".join(ran.out.split())) == (0, True)
    assert workbench("verify", go.pack, "--json").json["stage"] == "pilot"


def test_a_draft_a_report_alone_and_an_expired_go(go, empty, workbench, monkeypatch):
    assert "it is a draft" in shortfall(workbench, empty.pack)
    assert "without its pack" in shortfall(workbench, go.pack / "report.pdf")
    later = clock.now() + timedelta(days=400)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert "expired on" in shortfall(workbench, go.pack)


@pytest.mark.parametrize(
    ("signed", "meets"), [("go-with-conditions", [False, True]), ("no-go", [False, False])]
)
def test_a_lesser_decision(signed, meets, go):
    result = verify(go.pack)
    result.about = result.about.model_copy(update={"recommendation": Recommendation(signed)})
    floors = (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS)
    assert [not result.shortfall(floor) for floor in floors] == meets


def claim_earlier_rules(pack):
    for name in ("pack.json", "assessment.json"):
        edit_json(pack / "data" / name, {"rules_version": 1})


@pytest.mark.parametrize(
    ("name", "forge"),
    [
        ("assessment", lambda a: a["metrics"]["sprint.verified"].update(value=400)),
        ("assessment", lambda a: a["metrics"]["sprint.verified"].update(value=None)),
        ("assessment", lambda a: a["metrics"]["sprint.verified_rate"].update(numerator=10**400)),
        ("assessment", lambda a: a["metrics"]["sprint.verified"].update(percent=100)),
        ("assessment", lambda a: a["runs"][0].update(outcome="failure")),
        ("assessment", lambda a: a["cases"].pop()),
        ("assessment", {"stage": "production"}),
        ("assessment", {"expires": "2999-01-01"}),
        ("assessment", {"bundle_digest": "0" * 64}),
        ("facts", lambda facts: facts["evidence"]["checks"][0].update(found="wrong")),
    ],
)
def test_claiming_earlier_rules_reproduces_nothing_false(name, forge, pack, go, workbench):
    claim_earlier_rules(pack)
    edit_json(pack / "data/facts.json", lambda f: f["project"]["sign_off"].update(rules_version=1))
    seal_again(pack, go.identity)
    assert workbench("verify", pack, "--require", "go").code == 0
    edit_json(pack / f"data/{name}.json", forge)
    seal_again(pack, go.identity)
    ran = workbench("verify", pack, "--require", "go", "--json")
    assert (ran.code, ran.json["signed"], bool(ran.json["reproduced"])) == (1, True, False)


def test_a_pack_cannot_be_of_earlier_rules_than_its_sign_off(pack, go, failure):
    claim_earlier_rules(pack)
    seal_again(pack, go.identity)
    assert "claims earlier rules" in failure(pack)["problems"]
