import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.readers.results import junit
from workbench.scrub.folding import readings, spans
from workbench.scrub.hits import Concern
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.screenshots.pictures import Likeness
from workbench.scrub.watchlist import Watchlist


def found(text, *values, concern=Concern.SEEN):
    return [hit.found for hit in Watchlist((value, concern) for value in values).find(text)]


@pytest.mark.parametrize(
    "written",
    [
        "Zoë Quenneville",
        "ZOE  QUENNEVILLE",
        "ZoëQuenneville",
        "zoe_quenneville",
        "Zoë\nQuenne-\nville",
        "Zo%C3%AB%20Quenneville",
        "Zo&euml;&nbsp;Quenneville",
        r"Zo\u00eb\nQuenneville",
        "Ｚｏｅ Quenne\u200bville",
    ],
)
def test_a_value_is_found_whatever_its_case_spacing_and_escaping(written):
    assert found(f"Ask {written}, please", "Zoë Quenneville") == [written]


@pytest.mark.parametrize("written", [r"CORP\nadia.k", r"CORP\\nadia.k", "corp/nadia.k"])
def test_a_backslash_may_be_an_escape_or_itself(written):
    assert found(f"As {written} today", r"CORP\nadia.k") == [written]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Ask Kofi", "Kofi", []),
        (" kofi ", "Kofi", [" kofi "]),
        ("It halted", "halted", []),
        ("2", "2", []),
        ("A pediatri agon", "Triago", []),
        ("See TriagoNote", "Triago", ["Triago"]),
        ("MRN4471902", "4471902", ["4471902"]),
        ("0.4471902", "4471902", []),
        ("患者は山田太郎です", "山田太郎", ["山田太郎"]),
    ],
)
def test_short_values_match_whole_fields_and_others_whole_words(text, value, expected):
    assert found(text, value) == expected


def test_a_listed_word_matches_as_a_word_however_short():
    assert found("Acme's acmeist", "ACME", concern=Concern.WORD) == ["Acme"]


def test_a_keyring_value_matches_inside_a_word():
    assert found("xxq7w8e9xx", "q7w8e9", concern=Concern.SECRET) == ["q7w8e9"]


def test_a_long_value_is_found_for_as_far_as_it_is_quoted():
    value = "The patient reported dizziness after the second dose and was sent home by taxi"
    assert found(f"({value[:70]}…)", value) == [value[:70].strip()]


@pytest.mark.parametrize(
    ("text", "concern"),
    [
        ("o.q+clinic@example.org", Concern.EMAIL),
        ("+44 20 7946 0958", Concern.PHONE),
        ("(202) 555-0143", Concern.PHONE),
        ("030 23125 456", Concern.PHONE),
        ("GB82 WEST 1234 5698 7654 32", Concern.BANK),
        ("4111 1111 1111 1111", Concern.CARD),
        ("AKIA" + "IOSFODNN7EXAMPLE", Concern.TOKEN),
        ("q8Zr2LmX0vTb7NcK4yWp9HdS3f", Concern.TOKEN),
        ("password=tr0ub4dor", Concern.TOKEN),
    ],
)
def test_shapes_are_found_with_no_list(text, concern):
    hits = Watchlist([]).find(f"Use {text} and then stop.")
    assert (text, concern) in [(hit.found, hit.concern) for hit in hits]


@pytest.mark.parametrize(
    "text",
    [
        "From 07:00 to 18:00 on 05.01.2026 10 times, or 2026-01-05T12:00:00+00:00",
        "4,000 runs, 3600 4400 4800, EUR 15,000.00 and 0.0123456789",
        "4111 1111 1111 1112 and GB82 WEST 1234 5698 7654 33",
        "5ed622b5" * 8,
        "PostSupplierInvoicesWorkflowV2 in Example ERP 12.4.2, Chromium 149.0.7827.55",
    ],
)
def test_numbers_digests_and_long_names_are_no_shapes(text):
    assert Watchlist([]).find(text) == []


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Not measured", True),
        ("1 of 1 consequential steps", True),
        ("25 Dec 2026", True),
        ("Odile Quenneville", False),
        ("Halt Gravest", False),
        ("Surefire", False),
        ("1971-03-09", False),
        ("Run 4471902", False),
    ],
)
def test_the_workbench_knows_its_own_wording(text, own):
    assert is_own_wording(text) is own


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.text(max_size=3) | st.sampled_from(["%C3", "&amp;", r"\n", r"\ud83d", "ß"])))
def test_every_folded_character_has_its_place_in_the_text(parts):
    text = "".join(parts)
    for unescape, folded in readings(text).items():
        assert len(spans(text, unescape)) == len(folded)


@pytest.mark.parametrize("documented", [junit, Watchlist.find, Likeness, is_own_wording])
def test_a_docstring_is_not_own_wording(documented):
    assert not is_own_wording(documented.__doc__)
