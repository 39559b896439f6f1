from support.results import access, answer
from support.window import User


def test_checking_claims_and_recording_oversight(qtbot, bench):
    texts = {"answer": "Hello. Wombats dig. Wombats fly.", "cited_text": "Wombats dig burrows."}
    bench.give("answers", [answer("A", **texts)])
    bench.give("permissions", [access("P", observed="allow")]).session.close()
    with User(qtbot) as user:
        user.open(bench.session.folder.path)
        user.step("BEIS")
        user.tab("Cases")
        assert [row[-1] for row in user.rows("Cases")] == ["Cited first", "Leaked"]

        user.tab("Claims")
        user.select("Answers", "Wombats")
        user.click("Check the claims")
        user.choose("Verdict on claim 1", "Not a factual claim")
        user.choose("Verdict on claim 2", "Supported")
        user.click("Record")
        assert "Claim 3 is not checked yet." in user.text()
        user.choose("Verdict on claim 3", "Unsupported")
        user.click("Record")
        assert user.rows("Answers")[0][3] == "1 of 2 unsupported"
        assert user.assessment.metrics["beis.fabrication_rate"].value == 0.5

        user.tab("Oversight")
        user.select("Oversight checks", "retrieved", "scored", "understood", "override")
        user.click("Record the check")
        user.type("What was seen", "A panel shows it.")
        user.click("Record")
        assert user.assessment.metrics["beis.human_oversight"].value == 1
