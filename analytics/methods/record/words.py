"""Linear models that score an article's words for each qualifier and publication type.

Their scores are features of the networks, and their largest terms are the evidence that users see.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.record.network import KEYS
from analytics.text.batch import Batch
from analytics.text.sentences import BODY, TITLE
from analytics.text.tokens import FUNCTION, HARD, NUMBER, chain, short_keys
from analytics.text.words import hash64

_ANY_NUMBER = np.uint64(1)  # stands in for the hash of every number
_IN_TITLE = np.uint64(2)  # marks a word's second feature, which it has only in a title
_PAIR_WEIGHT = 0.7
_FACT_WEIGHT = 1.5  # of the journal and of a section's label
_SOLVER_STEPS = 18  # of conjugate gradients; more gain under 0.001 of F1
_SMOOTHING = 5  # articles
_LEAST_RELEVANCE = 0.3
_LEVELS = 127  # a weight is stored as a byte


def keys_of(hashes: Array) -> Array:
    """The columns of a bag for 64-bit hashes."""
    return short_keys(hashes) % KEYS


class Words:
    """Each stem and pair of stems in the titles and abstracts of a batch, from token `first` to token `last`.

    Function words count in pairs, since "we report" and "this review" tell the type of an article.
    The article's own publication types and its year are never features.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        tokens = batch.tokens
        zone = batch.reading_zone[tokens.sentence]
        stem = np.where(tokens.has(NUMBER), _ANY_NUMBER, tokens.stem)
        is_content = (zone != BODY) & ~tokens.has(FUNCTION)
        singles = np.flatnonzero(is_content)
        in_title = np.flatnonzero(is_content & (zone == TITLE))
        pairs = np.flatnonzero((is_content[:-1] | is_content[1:]) & (tokens.gap[1:] < HARD))

        hashes = [stem[singles], chain(stem[in_title], np.full(1, _IN_TITLE)), chain(stem[pairs], stem[pairs + 1])]
        self.first = np.concatenate([singles, in_title, pairs])
        self.last = np.concatenate([singles, in_title, pairs + 1])
        self.keys = keys_of(np.concatenate(hashes))
        self.weights = np.repeat(np.array([1, 1, _PAIR_WEIGHT], np.float32), list(map(len, hashes)))

    @cached_property
    def by_sentence(self) -> Matrix:
        sentence = self.batch.tokens.sentence[self.first]
        return arrays.matrix(sentence, self.keys, self.weights, (len(self.batch.sentences), KEYS))

    @cached_property
    def by_article(self) -> Matrix:
        """Damped counts, with the journal and the labels of the abstract's sections."""
        batch = self.batch
        facts = {(owner, article.journal) for owner, article in enumerate(batch.articles)}
        for owner, sentence in zip(batch.owner.tolist(), batch.sentences):
            if sentence.zone != BODY:
                facts.add((owner, sentence.label or sentence.inline))
        stated = [(owner, fact) for owner, fact in facts if fact]
        fact_owners = np.array([owner for owner, _ in stated], int)
        fact_keys = keys_of(np.array([hash64("\t" + fact.lower()) for _, fact in stated], np.uint64))

        owners = np.concatenate([batch.token_owner[self.first], fact_owners])
        weights = np.append(self.weights, np.full(len(stated), _FACT_WEIGHT))
        return arrays.matrix(owners, np.append(self.keys, fact_keys), weights, (len(batch), KEYS)).log1p()


@dataclass
class WordIndex:
    """The features that the linear models know, sorted, and their inverse document frequencies."""

    keys: Array
    idf: Array

    @staticmethod
    def fit(bags: Matrix, article_weights: Array, most: int) -> "WordIndex":
        keys, column = np.unique(bags.indices, return_inverse=True)
        frequency = np.bincount(column, article_weights[arrays.row_ids(bags)])
        kept = np.sort(np.argsort(-frequency, kind="stable")[:most])
        idf = np.log((article_weights.sum() + 2) / (frequency[kept] + 1))
        return WordIndex(keys[kept], idf.astype(np.float16))

    def vectors(self, bags: Matrix) -> Matrix:
        """tf-idf vectors of length 1."""
        column = arrays.find(self.keys, bags.indices)
        known = column >= 0
        values = bags.data[known] * self.idf[column[known]]
        shape = (bags.shape[0], len(self.keys))
        return arrays.unit_rows(arrays.matrix(arrays.row_ids(bags)[known], column[known], values, shape))


@dataclass
class Ridge:
    """Ridge regression for several labels. The weight of a feature for a label is `levels` times `step`."""

    levels: Array  # features by labels
    step: Array
    bias: Array

    @cached_property
    def weights(self) -> Array:
        return self.levels * self.step

    def scores(self, vectors: Matrix) -> Array:
        return vectors @ self.weights + self.bias

    @staticmethod
    def join(parts: list["Ridge"]) -> "Ridge":
        """One with the labels of all, in order."""
        return Ridge(
            levels=np.hstack([part.levels for part in parts]),
            step=np.concatenate([part.step for part in parts]),
            bias=np.concatenate([part.bias for part in parts]),
        )

    @staticmethod
    def fit(vectors: Matrix, labels: Array, article_weights: Array, penalty: float) -> "Ridge":
        """Solves the normal equations of all labels at once, by conjugate gradients.

        A feature is penalised less for a label the more it tells of that label alone.
        """
        kept = article_weights > 0
        vectors = vectors[kept]
        labels = labels[kept].astype(np.float32)
        weights = article_weights[kept, None].astype(np.float32)
        transposed = sparse.csr_matrix(vectors.T)

        relevance = _relevance(arrays.binary(transposed), labels, weights)

        def mean(values: Array) -> Array:
            return (weights * values).sum(axis=0) / max(weights.sum(), 1e-9)

        def back_projected(values: Array) -> Array:
            return relevance * (transposed @ (weights * (values - mean(values))))

        residual = back_projected(labels)
        solution = np.zeros_like(residual)
        direction = residual.copy()
        error = _column_products(residual, residual)
        for _ in range(_SOLVER_STEPS):
            image = back_projected(vectors @ (relevance * direction)) + np.float32(penalty) * direction
            distance = error / _column_products(direction, image)
            solution += distance * direction
            residual -= distance * image
            previous_error, error = error, _column_products(residual, residual)
            direction = residual + error / previous_error * direction

        solution *= relevance
        step = np.abs(solution).max(axis=0, initial=1e-9) / _LEVELS
        levels = np.round(solution / step).astype(np.int8)
        return Ridge(levels, step, mean(labels - vectors @ (levels * step)))


def _relevance(present: Matrix, labels: Array, weights: Array) -> Array:
    """Features by labels: the size of the naive Bayes log ratio, as in Wang and Manning's NBSVM (2012)."""
    share = ((weights * labels).sum(axis=0) + 1) / (weights.sum() + 2)
    with_label = present @ (weights * labels)
    without_label = present @ weights - with_label
    odds = share / (1 - share)
    smoothed_odds = (with_label + _SMOOTHING * odds**0.5) / (without_label + _SMOOTHING / odds**0.5)
    return _LEAST_RELEVANCE + (1 - _LEAST_RELEVANCE) * np.abs(np.log(smoothed_odds / odds))


def _column_products(left: Array, right: Array) -> Array:
    """Never 0, so that a label without examples divides nothing by it."""
    return np.einsum("ij,ij->j", left, right) + np.float32(1e-20)
