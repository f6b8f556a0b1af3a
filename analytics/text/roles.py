"""The role of each sentence: from the authors' labels, else from a classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypedDict

import numpy as np

from analytics import storage
from analytics.arrays import Array
from analytics.text.batch import Batch
from analytics.text.role_features import ALL_NGRAMS, PLAIN_NGRAMS, AbstractSentences
from analytics.text.role_labels import CONCLUSION, METHODS, NAMES, OTHER, PURPOSE, RESULTS, ROLES, stated_roles
from analytics.text.sentences import ABSTRACT, BODY
from loaders.records import Article

__all__ = ["CONCLUSION", "METHODS", "NAMES", "OTHER", "PURPOSE", "RESULTS", "ROLES", "RoleModel", "shipped"]

CLASSIFIERS = ("sequence", "bayes")
FILE = storage.SHIPPED / "roles.npz"

# The paper's position rules: no conclusion before this share of an abstract, and no purpose after that.
_EARLIEST_CONCLUSION = 0.4
_LATEST_PURPOSE = 0.6

_RULED_OUT = 1e4  # taken from the score of any role but the one that the authors stated
_FEWEST_OCCURRENCES = 3  # of an n-gram that is kept
_BAYES_NGRAMS = 8_000  # of each size; with the next number, this keeps the model's file under 1 MB
_SEQUENCE_NGRAMS = 45_000
_TRANSITION_WEIGHT = 0.5  # less than 1, since a sentence's scores already reflect its neighbours


class AbstractRoles(TypedDict):
    """One line of the `roles` command."""

    id: str
    localId: str | None
    roles: list[str]
    sentences: list[str]


class ArticleRoles(TypedDict):
    """Every sentence, the title first, with its role and its start and end in `sentences.full_text`."""

    sentences: list[str]
    roles: list[str]
    offsets: list[list[int]]


@dataclass
class RoleModel:
    bayes_keys: Array
    bayes_weights: Array  # log P(n-gram | role)
    keys: Array
    weights: Array  # of the sequence model's logistic regression
    context_weights: Array  # of its second one, which sees the first one's answers for the whole abstract
    transitions: Array  # log P(next role | role); the last row is the start of an abstract

    def predict(self, batch: Batch, classifier: str = "sequence") -> Array:
        """For each sentence of the batch, its place in NAMES."""
        roles = stated_roles(batch)
        sentences = AbstractSentences(batch)
        if len(sentences):
            stated = roles[sentences.in_batch]
            guessed = self._by_bayes(sentences) if classifier == "bayes" else self._by_sequence(sentences, stated)
            roles[sentences.in_batch] = np.where(stated == OTHER, guessed, stated)
        # A body's discussion weighs the results: it is not yet the conclusion.
        for number in np.flatnonzero((batch.zone == BODY) & (roles == CONCLUSION)):
            if "conclu" not in batch.sentences[number].label.lower():
                roles[number] = OTHER
        return roles

    def _by_bayes(self, sentences: AbstractSentences) -> Array:
        """The paper's classifier, with its two position rules."""
        scores = sentences.counts(self.bayes_keys, PLAIN_NGRAMS) @ self.bayes_weights.astype(np.float32)
        roles = (scores / sentences.length[:, None]).argmax(axis=1)
        position = sentences.place / sentences.count
        too_early = (roles == CONCLUSION) & (position < _EARLIEST_CONCLUSION)
        too_late = (roles == PURPOSE) & (position > _LATEST_PURPOSE)
        roles[too_early] = PURPOSE
        roles[too_late] = CONCLUSION
        return roles

    def _by_sequence(self, sentences: AbstractSentences, stated: Array) -> Array:
        """The likeliest sequence of roles that passes through those that the authors stated."""
        logits = sentences.features(self.keys) @ self.weights.astype(np.float32)
        scores = sentences.in_context(logits) @ self.context_weights
        contradicts_authors = (stated != OTHER)[:, None] & (stated[:, None] != np.arange(len(ROLES)))
        scores -= _RULED_OUT * contradicts_authors
        return _viterbi(scores, sentences.place, self.transitions)

    @staticmethod
    def fit(abstracts: Sequence[list[str]], roles: Sequence[list[str]]) -> "RoleModel":
        """From abstracts split into sentences, and the role of each."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import KFold, cross_val_predict

        sentences = AbstractSentences(Batch([Article(sentences=abstract) for abstract in abstracts]))
        labels = np.array([ROLES.index(role) for given in roles for role in given])
        bayes_keys, bayes_weights = _fit_bayes(sentences, labels)

        keys = _select_ngrams(sentences, labels, ALL_NGRAMS, _SEQUENCE_NGRAMS)
        features = sentences.features(keys)
        by_words = LogisticRegression(C=10, fit_intercept=False, max_iter=300)
        held_out_logits = cross_val_predict(by_words, features, labels, cv=KFold(5), method="decision_function")
        by_words.fit(features, labels)
        by_context = LogisticRegression(fit_intercept=False, max_iter=500)
        by_context.fit(sentences.in_context(held_out_logits), labels)
        return RoleModel(
            bayes_keys=bayes_keys,
            bayes_weights=bayes_weights.astype(np.float16),
            keys=keys,
            weights=by_words.coef_.T.astype(np.float16),
            context_weights=by_context.coef_.T,
            transitions=_fit_transitions(sentences, labels),
        )


def _viterbi(scores: Array, place: Array, transitions: Array) -> Array:
    """The best path through every abstract at once: all first sentences, then all second ones, and so on."""
    order = np.argsort(place, kind="stable")
    first_sentences, *later_steps = np.split(order, np.flatnonzero(np.diff(place[order])) + 1)
    best = scores.copy()
    best[first_sentences] += transitions[-1]
    came_from = np.zeros(best.shape, int)
    for step in later_steps:
        paths = best[step - 1][:, :, None] + transitions[:-1]
        came_from[step] = paths.argmax(axis=1)
        best[step] += paths.max(axis=1)
    roles = best.argmax(axis=1)
    for step in reversed(later_steps):
        roles[step - 1] = came_from[step, roles[step]]
    return roles


def _select_ngrams(sentences: AbstractSentences, labels: Array, kinds: Sequence[int], most: int) -> Array:
    """The sorted keys of the n-grams that tell roles apart best, by the chi-squared test."""
    from sklearn.feature_selection import chi2

    keys, occurrences = np.unique(sentences.ngrams(kinds).key, return_counts=True)
    keys = keys[occurrences >= _FEWEST_OCCURRENCES]
    statistic, _ = chi2(sentences.counts(keys, kinds), labels)
    best = np.argsort(-statistic, kind="stable")[:most]
    return np.sort(keys[best])


def _fit_bayes(sentences: AbstractSentences, labels: Array) -> tuple[Array, Array]:
    """Keys and weights. Words, bigrams and trigrams have a model each; their sum is the paper's linear combination."""
    from sklearn.naive_bayes import MultinomialNB

    keys_by_size = []
    weights_by_size = []
    for kind in PLAIN_NGRAMS:
        keys = _select_ngrams(sentences, labels, [kind], _BAYES_NGRAMS)
        model = MultinomialNB(alpha=0.3).fit(sentences.counts(keys, [kind]), labels)
        keys_by_size.append(keys)
        weights_by_size.append(model.feature_log_prob_.T)
    keys, order = np.unique(np.concatenate(keys_by_size), return_index=True)
    weights = np.vstack(weights_by_size)[order]
    return keys, weights - weights.mean(axis=1, keepdims=True)  # centred, to lose less as 16-bit floats


def _fit_transitions(sentences: AbstractSentences, labels: Array) -> Array:
    start_of_abstract = len(ROLES)
    previous = np.where(sentences.place == 1, start_of_abstract, np.roll(labels, 1))
    counts = np.full((len(ROLES) + 1, len(ROLES)), 0.1)  # so that no step is impossible
    np.add.at(counts, (previous, labels), 1)
    return _TRANSITION_WEIGHT * np.log(counts / counts.sum(axis=1, keepdims=True))


@cache
def shipped() -> RoleModel:
    return storage.load_packed(RoleModel, FILE)


def of_abstracts(articles: Sequence[Article], classifier: str) -> Iterator[AbstractRoles]:
    batch = Batch(articles)
    roles = shipped().predict(batch, classifier)
    for index, article in enumerate(articles):
        own = batch.of_article(index)
        abstract = np.flatnonzero(batch.zone[own] == ABSTRACT) + own.start
        yield AbstractRoles(
            id=article.answer_id,
            localId=article.local_id or None,
            roles=[NAMES[role] for role in roles[abstract]],
            sentences=[batch.sentences[number].text for number in abstract],
        )


def of_articles(batch: Batch) -> list[ArticleRoles]:
    """Of all the sentences of each article."""
    predicted = shipped().predict(batch).tolist()
    return [
        ArticleRoles(
            sentences=[sentence.text for sentence in batch.sentences[own]],
            roles=[NAMES[role] for role in predicted[own]],
            offsets=[[sentence.start, sentence.end] for sentence in batch.sentences[own]],
        )
        for own in map(batch.of_article, range(len(batch)))
    ]
