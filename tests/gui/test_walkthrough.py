"""The manual's walk can be followed, and ends as it says."""

import re

from support import walkthrough

from workbench.gui.widgets.basic import Card


def _is_blocker(card):
    return card.accessibleName().startswith("Blocker")


def test_the_walk_leads_from_the_practice_files_to_two_signed_editions(user, tmp_path):
    seen = {}

    def look(name):
        seen[name] = user.text()
        if name == "window":  # The findings were scrolled down before the blocker came.
            card = next(c for c in user.window.findChildren(Card) if _is_blocker(c))
            assert card.visibleRegion().boundingRect().height() == card.height()

    packs = walkthrough.walk(user, tmp_path, look)
    assert len(packs) == 2
    assert user.assessment.recommendation == "no-go" and not user.assessment.is_draft
    assert [f.code for f in user.assessment.findings if f.severity == "gap"] == []
    assert user.assessment.metrics["sprint.silent_incorrect_successes"].value == 3

    manual = (walkthrough.IMAGES.parent / "walkthrough.md").read_text("utf-8")
    assert set(re.findall(r"images/(.+?)\.png", manual)) == {*seen, "report"}
    (result,) = re.findall(r"\d+ of \d+ items have the right record", manual)
    assert result in seen["window"]
    assert "bad write at ‘Post the invoice’" in seen["ruling"]
    assert "What ‘Post the invoice’ lacks" in seen["cases"]


def test_the_pictures_stay_small():
    assert sum(path.stat().st_size for path in walkthrough.IMAGES.iterdir()) < 1_500_000
