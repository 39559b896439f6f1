from workbench.methods.beis.findings import RULES
from workbench.methods.beis.standard import MEASURES, WIDEST_SET
from workbench.scrub.vocabulary import is_generated, is_own_phrase


def test_scrubbing_knows_the_words_of_a_definition():
    assert all(is_own_phrase(measure.gamed) for measure in MEASURES)
    assert all(map(is_generated, RULES))


def test_the_advice_on_wide_citations_gives_the_limit_in_force():
    assert f"at most {WIDEST_SET} sources" in RULES["beis-wide-citation-set"].action
