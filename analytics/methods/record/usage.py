"""How indexers use the qualifiers: how often with each heading, and after which words for each kind of heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh import qualifiers
from analytics.methods.record.headings import HeadingFeatures
from analytics.methods.record.words import Ridge

# "Metabolism" or "genetics" goes with a chemical after other words than with a disease.
_CHEMICAL, _DISEASE, _OTHER = _KINDS = range(3)
_FEWEST_ARTICLES = 40  # with a qualifier on a kind of heading, for that pair to get weights of its own


class Uses(NamedTuple):
    """Headings that indexers gave, a row each."""

    article: Array
    known_row: Array
    kind: Array
    takes_qualifiers: Array  # whether MeSH allows it any
    qualifiers: Array  # by all qualifiers: those that it was given

    @staticmethod
    def of(features: HeadingFeatures, given: Array, first_article: int) -> "Uses":
        """The articles are numbered from `first_article`."""
        article = features.article + first_article
        takes_qualifiers = features.allowed.sum(axis=1) > 0
        return Uses(article, features.known_row, _kinds(features), takes_qualifiers, given)

    @staticmethod
    def join(parts: Sequence["Uses"]) -> "Uses":
        return Uses(*map(np.concatenate, zip(*parts)))


@dataclass
class Usage:
    """Weighted counts, with a row for each known heading. A last row, which is empty, is for all others."""

    uses: Array
    with_qualifier: Matrix

    @staticmethod
    def fit(uses: Uses, article_weights: Array, known_count: int) -> "Usage":
        shape = (known_count + 1, len(uses.article))
        by_heading = arrays.matrix(uses.known_row, np.arange(shape[1]), article_weights[uses.article], shape)
        return Usage(arrays.row_sums(by_heading), by_heading @ sparse.csr_matrix(uses.qualifiers))

    def counts(self, known_row: Array, qualifier: Array) -> tuple[Array, Array]:
        """How often each heading was given, and how often with the qualifier beside it."""
        rows, row = np.unique(known_row % len(self.uses), return_inverse=True)
        return self.uses[known_row], self.with_qualifier[rows].toarray()[row, qualifier]


@dataclass
class KindWords:
    """Linear models of whether an article has a qualifier on a kind of heading, if it has such a heading."""

    ridge: Ridge
    is_modelled: Array  # kinds by qualifiers; the ridge has a label for each true cell, in order

    @staticmethod
    def fit(vectors: Matrix, uses: Uses, article_weights: Array, penalty: float) -> "KindWords":
        ridges = []
        is_modelled = np.zeros((len(_KINDS), qualifiers.COUNT), bool)
        for kind in _KINDS:
            of_kind = (uses.kind == kind) & uses.takes_qualifiers
            weights = article_weights * np.isin(np.arange(len(article_weights)), uses.article[of_kind])
            labels = np.zeros((len(weights), qualifiers.COUNT), bool)
            use, qualifier = np.nonzero(uses.qualifiers & of_kind[:, None])
            labels[uses.article[use], qualifier] = True
            is_modelled[kind] = labels[weights > 0].sum(axis=0) >= _FEWEST_ARTICLES
            ridges.append(Ridge.fit(vectors, labels[:, is_modelled[kind]], weights, penalty))
        return KindWords(Ridge.join(ridges), is_modelled)

    def scores(self, vectors: Matrix, general: Array, features: HeadingFeatures) -> Array:
        """Pairs by qualifiers. The `general` scores, which are articles by qualifiers, stand in where it has none."""
        by_kind = np.repeat(general[:, None], len(_KINDS), axis=1)
        by_kind[:, self.is_modelled] = self.ridge.scores(vectors)
        return by_kind[features.article, _kinds(features)]


def _kinds(features: HeadingFeatures) -> Array:
    return np.select([features.numbers["category D"], features.numbers["category C"]], [_CHEMICAL, _DISEASE], _OTHER)
