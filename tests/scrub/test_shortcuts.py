"""What makes a large export quick gives the same answers as the plain way."""

import json
import random
import unicodedata

import pydantic_core
import pytest
from spylls.hunspell import Dictionary
from support.scene import Scene

from workbench.base.records import Origin
from workbench.decision.assessment_json import to_json
from workbench.model.project.scrubbing import Scrub
from workbench.pack import assessment_file
from workbench.scrub import folding, names
from workbench.scrub.allow_list.scowl import load_dictionary
from workbench.scrub.hits import Concern
from workbench.scrub.passages import approval_key
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.text import TextRules
from workbench.scrub.watchlist import Watchlist


def rules_for(*watched, approved=()):
    scrub = Scrub(approved=tuple(map(approval_key, approved)))
    return TextRules(scrub, ScanTargets(Watchlist(watched)), "salt")


def test_ascii_is_folded_like_any_text():
    text = "".join(map(chr, range(128)))
    assert folding.fold(text) + "e" == folding.fold(text + unicodedata.normalize("NFD", "é"))


def test_the_dictionary_knows_the_same_words_as_when_it_is_read_whole():
    whole, lazy = Dictionary.from_files("en_US"), load_dictionary()
    stems = [word.stem for word in random.Random(1).sample(whole.dic.words, 150)]
    for stem in (*stems, "1", "21st", "McDonald", "Okonkwo"):
        for word in (stem, stem.upper(), stem.capitalize(), f"un{stem}", f"{stem}s", f"{stem}ed"):
            assert lazy.lookup(word) == whole.lookup(word), word
            assert lazy.dic.homonyms(word) == whole.dic.homonyms(word), word


def test_rows_that_differ_only_in_digits_each_give_their_own_numbers():
    rows = "INV-410007,Odile Quenneville,7654321\nINV-410014,Odile Quenneville,1234567\n20261102"
    assert list(names.record_numbers_in(rows)) == ["INV-410007", "7654321", "INV-410014", "1234567"]
    assert "Odile Quenneville" in names.names_in(rows)


def test_a_long_table_is_searched_in_whole_lines(monkeypatch):
    monkeypatch.setattr(names, "_CHARACTERS_AT_ONCE", 7)
    parts = list(names.texts_of_table(b"1,Odile Quenneville\n2,x\n3,y\n4,Adaeze Okonkwo"))
    assert parts == ["1,Odile Quenneville\n", "2,x\n3,y\n", "4,Adaeze Okonkwo"]


def test_the_key_hides_a_password_in_each_of_several_like_texts():
    rules = rules_for(("tulip-7741", Concern.TYPED), ("row 12", Concern.SEEN))
    for text in ("pwd=a11", "pwd=a22", "row 12", "sent tulip-7741", "sent tulip-7742"):
        rules(text, Origin.OBSERVED, ("note",))
    kept = ["[secret]", "[secret]", "row 12", "sent [secret]", "sent tulip-7742"]
    assert list(rules.originals().values()) == kept


def test_texts_leave_alike_whether_or_not_their_passages_are_kept():
    chance = random.Random(1)
    texts = ("pay the invoice", "refund", "17", "step_1", "INV-410007", "open the ledger")
    origins = (Origin.NAME, Origin.DESCRIPTIVE, Origin.OBSERVED, Origin.AUTHORED)
    for _ in range(50):
        kept, lean = (rules_for(approved=["refund"]) for _ in range(2))
        lean.keeps_every_passage = False
        for _ in range(30):
            use = chance.choice(texts), chance.choice(origins), (chance.choice(["trial", "note"]),)
            way = chance.choice([TextRules.__call__, TextRules.withheld])
            assert way(lean, *use) == way(kept, *use)


@pytest.mark.parametrize("at_once", [1, 4, 1000])
def test_the_assessment_is_the_same_file_in_pieces(at_once, monkeypatch):
    monkeypatch.setattr(assessment_file, "_RUNS_AT_ONCE", at_once)
    assessment = Scene().assess()
    content = b"".join(assessment_file.assessment_file(assessment))
    assert content == pydantic_core.to_json(to_json(assessment), indent=2) + b"\n"
    assert len(json.loads(content)["runs"]) > 4
