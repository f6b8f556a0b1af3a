"""Qualifiers, stars, supplementary concepts and publication types, given the headings."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, MESH, real_data

from analytics import storage
from analytics.mesh.names import Names
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.matching import MatchedBatch
from analytics.methods.record import fitting, model
from analytics.methods.record.completion import complete
from analytics.methods.suggestions import Suggestion
from analytics.text.sentences import full_text
from loaders.detect import read
from loaders.records import Article, Heading, Supplement

ASTHMA, BUDESONIDE, HUMANS = "D001249", "D019819", "D006801"
TRIAL = Article(
    "Inhaled budesonide for the treatment of asthma: a randomised, double-blind, placebo-controlled trial",
    "METHODS: We randomly assigned 240 patients with asthma to inhaled budesonide or placebo for twelve weeks. "
    "RESULTS: Budesonide therapy improved lung function in the budesonide group compared with the placebo group. "
    "CONCLUSIONS: Budesonide is an effective treatment for asthma.",
)
SUPPLEMENTS = [
    Supplement("C900001", "IL33 protein, human", mapped_to=[ASTHMA]),
    Supplement("C900002", "Il33 protein, mouse", mapped_to=[ASTHMA]),
    Supplement("C900003", "tralokinumab", mapped_to=[BUDESONIDE]),
]


@pytest.fixture(scope="module")
def small():
    return Vocabulary.of(read(MESH), SUPPLEMENTS)


def records(vocabulary, articles, headings=(ASTHMA, BUDESONIDE, HUMANS), score=0.95, fitted=None):
    lists = [[Suggestion(key, key, score, score > 0.4) for key in headings] for _ in articles]
    return complete(fitted or model.shipped(), MatchedBatch(articles, vocabulary), lists)


def recommended(suggestions):
    return [suggestion.name for suggestion in suggestions if suggestion.recommended]


def test_a_drug_trial_with_a_mesh_file_that_lists_no_qualifiers(small):
    assert not small.allowable.any()
    [record] = records(small, [TRIAL])
    asthma, budesonide, humans = record.headings
    assert "drug therapy" in asthma.recommended_qualifiers
    assert {"therapeutic use", "administration & dosage"} & set(budesonide.recommended_qualifiers)
    assert asthma.major
    assert "in the title" in asthma.major_reasons
    assert not humans.major
    assert not humans.qualifiers
    assert "Randomized Controlled Trial" in recommended(record.publication_types)


def test_only_what_the_users_mesh_allows():
    only_genetics = ["Q000235"]
    vocabulary = Vocabulary.of(replace(heading, qualifiers=only_genetics) for heading in read(MESH))
    [record] = records(vocabulary, [TRIAL])
    assert {qualifier.id for heading in record.headings for qualifier in heading.qualifiers} <= set(only_genetics)


def test_headings_without_ids_are_known_by_name_and_new_ones_by_their_parents():
    tree = [Heading("t:1", "Asthma", tree_numbers=["C08"]), Heading("t:2", "Wheezy Asthma", tree_numbers=["C08.1"])]
    [record] = records(Vocabulary.of(tree), [TRIAL], headings=["t:1", "t:2"])
    assert all("drug therapy" in heading.recommended_qualifiers for heading in record.headings)


def test_a_doubtful_heading_gets_scores_but_no_recommendations(small):
    [record] = records(small, [TRIAL], score=0.1)
    asthma = record.headings[0]
    assert asthma.qualifiers[0].score > 0.5
    assert not asthma.recommended_qualifiers
    assert not asthma.major


def test_own_types_and_year_change_no_score(small):
    marked = replace(TRIAL, publication_types=["Case Reports", "Review"], year=1975)
    plain, with_types = records(small, [TRIAL]) + records(small, [marked])
    assert [(each.name, each.given) for each in with_types.publication_types[:2]] == [
        ("Case Reports", True),
        ("Review", True),
    ]
    others = [each for each in plain.publication_types if each.name not in marked.publication_types]
    assert with_types.publication_types[2:] == others
    assert with_types.headings == plain.headings


@pytest.mark.parametrize(
    ("subjects", "concept"), [("patients", "IL33 protein, human"), ("mice", "Il33 protein, mouse")]
)
def test_a_genes_symbol_finds_its_concept_in_the_right_organism(small, subjects, concept):
    article = Article(
        f"IL33 expression drives asthma in {subjects}",
        f"We measured IL33 gene expression in {subjects}. IL33 protein rose in the cells of {subjects} with asthma.",
    )
    [record] = records(small, [article])
    assert recommended(record.supplements) == [concept]
    assert record.supplements[0].matches[0] == "IL33"


def test_text_that_is_not_english_gets_only_its_own_types(small):
    article = Article("Tralokinumab bei Asthma: eine Übersicht mit Fallbericht", publication_types=["Letter"])
    [record] = records(small, [article], headings=[])
    assert not record.supplements
    assert [each.name for each in record.publication_types] == ["Letter"]


@pytest.mark.parametrize("part", ["headings", "second_look"])
def test_a_model_with_other_features_is_refused(small, part):
    shipped = model.shipped()
    network = getattr(shipped, part)
    renamed = replace(network, features=["something else", *network.features[1:]])
    with pytest.raises(ValueError, match=r"other features .*something else"):
        records(small, [TRIAL], fitted=replace(shipped, **{part: renamed}))


def test_a_body_beside_an_abstract_changes_no_type(small):
    full = replace(TRIAL, body="Here we review what has been reported in 12 of the 340 studies. " * 30)
    abstract_only, with_body = records(small, [TRIAL, full])
    assert with_body.publication_types == abstract_only.publication_types


PIECES = ["asthma", "budesonide", "treatment", "review", "IL33", "tralokinumab", "mice", ".", "\n", "(", "😀", " \t"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.builds(Article, TEXTS, TEXTS, TEXTS), min_size=1, max_size=3))
def test_evidence_quotes_the_article_and_no_answer_depends_on_its_batch(small, articles):
    for article, record in zip(articles, records(small, articles)):
        qualifiers = [qualifier for heading in record.headings for qualifier in heading.qualifiers]
        quoted = [(each.words, each.offsets) for each in qualifiers + record.publication_types]
        quoted += [(each.matches, each.offsets) for each in record.supplements]
        for words, offsets in quoted:
            assert words == [full_text(article)[start:end] for start, end in offsets]

        [alone] = records(small, [article], headings=[ASTHMA])
        assert alone.headings[0].major_score == pytest.approx(record.headings[0].major_score, abs=0.002)
        among_others = {each.id: each.score for each in record.headings[0].qualifiers}
        for each in alone.headings[0].qualifiers:
            assert each.score == pytest.approx(among_others.get(each.id, each.score), abs=0.002)
        assert [each.id for each in alone.supplements] == [each.id for each in record.supplements]


@real_data
def test_a_refitted_model_learns_and_survives_its_file(tmp_path):
    headings = [replace(heading, qualifiers=["Q000188", "Q000627", "Q000235"]) for heading in read(MESH)]
    vocabulary = Vocabulary.of(headings, SUPPLEMENTS)
    names = Names(headings)
    examples = [
        fitting.Example(article, indexed, article.journal)
        for article in islice(read(DATA / "medline-modern/train.xml.gz"), 1_200)
        if (indexed := names.resolve(article.indexing))
    ]
    storage.save_packed(fitting.fit(examples, vocabulary, say=print), tmp_path / "record.npz")
    fitted = model.load(tmp_path / "record.npz")

    [record] = records(vocabulary, [TRIAL], fitted=fitted)
    asthma, _, humans = record.headings
    assert asthma.major_score > humans.major_score + 0.2
    assert np.isfinite(fitted.headings.network.first).all()
    assert fitted.name != model.shipped().name
