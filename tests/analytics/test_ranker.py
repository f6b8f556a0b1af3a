from dataclasses import replace

import numpy as np
import pytest
from ranking import ARTICLES, examples_of, lists_of, ranker_with, recommended, suggested
from scipy import sparse
from support import MESH

from analytics import arrays, storage
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.matching import MatchedBatch
from analytics.methods.ranker import linear, model, ridge
from analytics.methods.ranker.features import SOURCES, Candidates
from analytics.methods.ranker.folds import FOLDS, TrainingSet
from analytics.methods.ranker.network import Network, probability
from analytics.methods.ranker.prior import Prior
from analytics.methods.ranker.train import fit_ranker
from analytics.scratch import Scratch
from analytics.text.sentences import full_text
from loaders.detect import read
from loaders.records import Article, Heading


@pytest.fixture(scope="module")
def untaught(vocabulary):
    return ranker_with(vocabulary)


@pytest.fixture(scope="module")
def taught(vocabulary):
    return ranker_with(vocabulary, ARTICLES)


def test_an_articles_own_headings_do_not_inform_it(vocabulary, taught):
    wrong = replace(ARTICLES[1], indexing=["Dogs", "Kenya", "Eyebrows"])
    before = suggested(taught, ARTICLES[1], 25)
    after = suggested(ranker_with(vocabulary, [ARTICLES[0], wrong, *ARTICLES[2:]]), wrong, 25)
    scores_before = {name: s.score for name, s in before.items()}
    assert {name: s.score for name, s in after.items()} == pytest.approx(scores_before, abs=2e-3)
    assert [(s.neighbours, s.rules, s.words) for s in after.values()] == [
        (s.neighbours, s.rules, s.words) for s in before.values()
    ]


def test_leaving_out_equals_fitting_without():
    rng = np.random.default_rng(0)
    x = arrays.unit_rows(sparse.csr_matrix(rng.random((40, 12)) * (rng.random((40, 12)) < 0.6), dtype=np.float32))
    y = sparse.csr_matrix(rng.random((40, 5)) < 0.4, dtype=np.float32)
    held = ridge.Ridge.fit([x], sparse.csr_matrix(x.T), y, Scratch()).predict(x[:1], y, np.array([0])).scores
    rest = x[1:].toarray()
    expected = x[:1] @ np.linalg.solve(rest.T @ rest + linear.NOISE * np.eye(12), rest.T @ y[1:].toarray())
    assert held == pytest.approx(expected, abs=1e-3)


def test_a_gram_matrix_that_cannot_be_inverted_is_reported():
    with pytest.raises(np.linalg.LinAlgError):
        ridge.invert_gram(np.full((2, 2), -3, np.float32))


def test_indexed_articles_teach_a_heading_that_no_word_names(vocabulary):
    words = ("alpha", "beta", "gamma", "delta", "sigma", "tau")
    teachers = [Article(f"Zorblat quux number {word} was examined.", indexing=["Eyebrows"]) for word in words]
    found = suggested(ranker_with(vocabulary, [*ARTICLES, *teachers]), Article("A new zorblat quux"))
    assert "Eyebrows" in list(found)[:3]
    assert found["Eyebrows"].neighbours
    assert found["Eyebrows"].model == model.shipped().id + "+local"


def test_every_suggestion_has_a_reason_and_quotes_its_words(taught):
    lists = lists_of(taught, ARTICLES, 25)
    assert min(map(len, lists)) > 10
    for article, found in zip(ARTICLES, lists):
        for s in found:
            assert s.matches or s.neighbours or s.rules or s.words, s
            assert [full_text(article)[start:end] for start, end in s.offsets] == s.matches


def test_check_tags_follow_the_subjects(untaught):
    title = "Aspirin and fever"
    people = recommended(untaught, Article(title, "We treated 40 women aged 66 to 79 years with aspirin. Fever fell."))
    rats = recommended(untaught, Article(title, "Male rats were given aspirin. Fever fell in most of the rats."))
    assert {"Humans", "Female", "Aged"} <= people - rats
    assert {"Animals", "Rats", "Male"} <= rats
    assert not people & {"Animals", "Child"}


def test_a_body_raises_the_headings_that_it_names_and_no_others(taught):
    short = Article("Cough in children", "We compared two inhalers for asthma. Budesonide was one.")
    before = suggested(taught, short)
    after = suggested(taught, replace(short, body="Budesonide was given. " * 20))
    assert [name for name in before if after[name].score != before[name].score] == ["Budesonide"]
    assert after["Budesonide"].score > before["Budesonide"].score


def test_keywords_count_and_are_shown(untaught):
    plain = Article("Two inhalers for children", "We compared two inhalers over a year.")
    with_keywords = suggested(untaught, replace(plain, keywords=["budesonide"]))["Budesonide"]
    assert with_keywords.recommended
    assert "budesonide (keyword)" in with_keywords.words
    assert "Budesonide" not in recommended(untaught, plain)


def test_a_users_own_heading_is_recommended_where_the_text_names_it():
    ranker = ranker_with(Vocabulary.of([*read(MESH), Heading("L0123456789", "Pocket Spirometry")]))
    named = Article("Asthma at school", "Children were followed for a year. Some had pocket spirometry.")
    denied = Article(
        "Asthma at school", "Children were followed for a year. Those with pocket spirometry were excluded."
    )
    assert "Pocket Spirometry" in recommended(ranker, named) - recommended(ranker, denied)


def test_text_that_is_not_english_gets_no_headings(untaught):
    german = Article("Asthma bei Kindern", "Die Behandlung von Asthma mit Budesonid wurde bei 40 Kindern untersucht.")
    assert list(map(bool, lists_of(untaught, [german, ARTICLES[0]]))) == [False, True]


def test_each_source_gives_the_features_that_it_names(vocabulary):
    ranker = model.shipped()
    candidates = Candidates(MatchedBatch(ARTICLES[:3], vocabulary), Prior.of(ranker.trained, ranker.recent, vocabulary))
    assert tuple(map(type, candidates.sources)) == SOURCES
    for source in candidates.sources:
        assert sorted(source.features(candidates.pairs)) == sorted(source.FEATURES)


def test_a_model_fitted_on_other_features_is_refused(monkeypatch):
    monkeypatch.setattr(model, "ADAPTER_FEATURES", [*model.ADAPTER_FEATURES, "phase of the moon"])
    with pytest.raises(ValueError, match="phase of the moon"):
        model.load(model.FILE)


def test_a_network_learns_what_no_line_separates():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8_000, 2)).astype(np.float32)
    groups = rng.integers(2, size=len(x))
    y = (x[:, 0] * x[:, 1] > 0) ^ (groups == 1)
    network = Network.fit(x, y, np.ones(len(x)), (32, 16), 25, groups=groups)
    assert ((network.logits(x, groups) > 0) == y).mean() > 0.9


def test_refitting_holds_topics_out_and_gives_a_ranker_that_survives_saving(vocabulary, tmp_path):
    indexed = [article for article in ARTICLES if article.indexing]
    articles = [replace(a, title=f"{a.title} {i}", pmid="", doi="", year=2020) for i in range(6) for a in indexed]
    topics = np.maximum(np.arange(len(articles)) // 10 - 4, 0)
    data = TrainingSet(vocabulary, articles, examples_of(vocabulary, articles), topics)
    folds = data.folds(np.random.default_rng(0))
    assert {len(set(folds[topics == topic])) for topic in range(1, topics.max())} == {1}
    assert set(folds) == {-1, *range(FOLDS)}

    storage.save_packed(fit_ranker(data), tmp_path / "ranker.npz")
    ranker = model.load(tmp_path / "ranker.npz")
    candidates = Candidates(MatchedBatch(indexed, vocabulary), Prior.of(ranker.trained, ranker.recent, vocabulary))
    right = candidates.pairs.read(examples_of(vocabulary, indexed).labels) > 0
    p = probability(ranker.networks.logits(candidates))
    assert p[right].mean() > 2 * p[~right].mean()
