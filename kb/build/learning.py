"""Fitting the models that suggest headings and related articles, on the stored articles and the decisions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary, incidence
from analytics.methods.matching import ArticleFeatures, MatchedBatch
from analytics.methods.ranker.feedback import Feedback
from analytics.methods.ranker.local import LocalModel
from analytics.related import Related, describe
from analytics.scratch import Pages
from analytics.text import encoder
from analytics.text.tfidf import Weighting
from kb.facts import articles
from kb.facts.decisions import StoredDecision
from kb.graph.store import Store
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers
from loaders.records import Article


def learn(
    store: Store,
    workers: Workers,
    models: Models,
    ids: list[str],
    features: Pages[ArticleFeatures],
    labels: Matrix,
    decisions: Sequence[StoredDecision],
) -> None:
    """From all articles, in a full build."""
    embeddings = _encode(store, workers, models, ids)
    scratch = models.scratch()
    with stage("Learning from indexing and decisions"):
        models.save(LocalModel.of_pages(ids, features, labels, scratch))
        models.save(Weighting.of_pages((page.bags for page in features), scratch))
        _fit_feedback(store, workers, models, decisions)
        weighting = models.get(Weighting)
        vectors = (describe(weighting, page.bags) for page in features)
        models.save(Related.of(ids, vectors, len(weighting.keys), embeddings, scratch))


def update(
    store: Store,
    workers: Workers,
    models: Models,
    last: Models,
    gone: Iterable[str],
    ids: list[str],
    features: Pages[ArticleFeatures],
    decisions: Sequence[StoredDecision],
) -> None:
    """Take in the decisions, the changed articles and the ids that are gone, in a partial build."""
    embeddings = _encode(store, workers, models, ids)
    with stage("Taking in the changes"):
        _fit_feedback(store, workers, models, decisions)
        vectors = (describe(models.get(Weighting), page.bags) for page in features)
        models.save(last.get(Related).updated(gone, ids, vectors, embeddings, models.scratch()))


def features_of_chunk(chunk: list[Article], vocabulary: Vocabulary) -> ArticleFeatures:
    return MatchedBatch(chunk, vocabulary).article_features()


def _fit_feedback(store: Store, workers: Workers, models: Models, decisions: Sequence[StoredDecision]) -> None:
    vocabulary = models.get(Vocabulary)
    ids = sorted({decision["id"] for decision in decisions})
    chunks = articles.chunks(articles.texts(store, ids))
    parts = list(workers.map(features_of_chunk, chunks, models.saved(Vocabulary)))
    headings = defaultdict(list)
    for decision in decisions:
        headings[decision["id"], decision["decision"]].append(decision["heading"])
    accepted = incidence([headings[key, "accepted"] for key in ids], vocabulary.number)
    rejected = incidence([headings[key, "rejected"] for key in ids], vocabulary.number)
    features = ArticleFeatures.join(parts, vocabulary.size)
    models.save(Feedback.fit(ids, features, models.get(Weighting), accepted, rejected))


def _encode(store: Store, workers: Workers, models: Models, ids: Sequence[str]) -> Array:
    """The articles' embeddings, which are empty rows unless the knowledge base has an encoder."""
    name = models.build.settings["encoder"]
    if not (name and ids):
        return np.zeros((len(ids), 0), np.float16)
    parts = []
    with stage("Encoding", "articles", len(ids)) as progress:
        for part in workers.map(encoder.embeddings, articles.chunks(articles.texts(store, ids)), name):
            parts.append(part)
            progress.done += len(part)
    return np.concatenate(parts)
