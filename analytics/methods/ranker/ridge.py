"""One ridge regression for each heading, from which any one article can be taken out again.

Kernel ridge over all features would need a dense articles-by-articles matrix. Here the kernel is split.
Frequent features go into ordinary weights, solved once for all headings. Rare features join an article
to a few others only, so their part is solved for each query among those, on what the weights left
unexplained. Unlike the model of `linear.py`, this one keeps its articles' vectors.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.pairs import Pairs
from analytics.methods.ranker.linear import NOISE
from analytics.scratch import Pages, Scratch
from analytics.statements.similarity import search

FREQUENT = 4_000  # features with weights; the inverse of their Gram matrix takes 64 MB
MODELLED = 3_000  # headings with weights; rarer ones are scored by the rare features alone
_LEAST_FREQUENT = 5  # articles that have a frequent feature
_POSTINGS = 150  # articles that one rare feature leads to
_NEAR = 80  # articles in a query's own regression
_RARE_IN_QUERY = 96  # its strongest rare features, which are nearly all of an abstract's


def invert_gram(gram: Array) -> Array:
    """(gram + I)⁻¹, by way of its Cholesky factor. `gram` is overwritten."""
    from scipy.linalg import lapack

    gram[np.diag_indices_from(gram)] += 1
    if not len(gram):
        return gram
    factor, status = lapack.spotrf(gram.T, overwrite_a=True)
    if status == 0:
        upper, status = lapack.spotri(factor, overwrite_c=True)
    if status != 0:
        raise np.linalg.LinAlgError(f"the Gram matrix could not be inverted (LAPACK status {status})")
    return np.ascontiguousarray(upper + np.triu(upper, 1).T)


def most_frequent(counts: Array, most: int, least: int) -> Array:
    """The places of the largest counts that are at least `least`, in order."""
    often = np.flatnonzero(counts >= least)
    return np.sort(often[np.argsort(-counts[often], kind="stable")[:most]])


class RidgeScores(NamedTuple):
    """The ridge's answer for a batch of queries."""

    scores: Array  # queries by modelled headings
    rare_part: Matrix  # queries by all headings
    # Leaving a query's own article out lowers the weights by the outer product of `influence` and its error.
    influence: Array  # queries by frequent features
    own_x: Matrix  # of each query's own article; an empty row if it has none
    own_y: Matrix

    def errors(self, ridge: "Ridge", query: Array, column: Array) -> Array:
        """Of the fit on each query's own article, for one modelled heading each."""
        x = self.own_x[query]
        pair = arrays.row_ids(x)
        fitted = np.bincount(pair, x.data * ridge.weights[x.indices, column[pair]], len(query))
        return arrays.cells(self.own_y, query, column) - fitted


@dataclass
class Ridge:
    frequent: Array
    modelled: Array
    x: Matrix  # articles by frequent features
    noise: Array  # for each article, NOISE plus the squared length of its rare part
    rare: Matrix  # postings of the other features
    inverse: Array  # kept to take one article out again
    weights: Array  # frequent features by modelled headings
    carried: Array  # by how many articles, for each modelled heading

    @staticmethod
    def fit(pages: Iterable[Matrix], index: Matrix, labels: Matrix, scratch: Scratch) -> "Ridge":
        """`pages` are blocks of the articles' vectors, which are read twice, and `index` is their `postings`."""
        features, articles = index.shape
        frequent = most_frequent(arrays.column_counts(pages, features), FREQUENT, _LEAST_FREQUENT)
        modelled = most_frequent(arrays.column_counts([labels], labels.shape[1]), MODELLED, 1)
        y = labels[:, modelled]
        gram = np.zeros((len(frequent), len(frequent)), np.float32)
        moments = np.zeros((len(frequent), len(modelled)), np.float32)
        noise = np.zeros(articles, np.float32)
        x_pages: Pages[Matrix] = scratch.pages()
        start = 0
        for vectors in pages:
            rows = slice(start, start + vectors.shape[0])
            x = arrays.chosen_columns(vectors, frequent)
            noise[rows] = NOISE + arrays.row_norms(vectors) ** 2 - arrays.row_norms(x) ** 2
            weighted = sparse.csr_matrix(arrays.scale_rows(x, 1 / noise[rows]).T)
            gram += (weighted @ x).toarray()
            moments += (weighted @ y[rows]).toarray()
            x_pages.append(x)
            start = rows.stop
        inverse = invert_gram(gram)
        return Ridge(
            frequent=frequent,
            modelled=modelled,
            x=scratch.stacked(x_pages, len(frequent)),
            noise=noise,
            rare=scratch.stacked(_rare_postings(index, frequent, scratch.cells), articles),
            inverse=inverse,
            weights=inverse @ moments,
            carried=arrays.row_sums(y.T),
        )

    def predict(self, queries: Matrix, labels: Matrix, own: Array) -> RidgeScores:
        """A query whose `own` is an article's row, and not -1, gets what a fit without that article would give."""
        coefficients = self._near_coefficients(queries, own)
        rare_part = coefficients @ labels
        rest = arrays.chosen_columns(queries, self.frequent).toarray()
        rest -= (coefficients @ self.x).toarray()
        held = np.flatnonzero(own >= 0)
        own_article = arrays.matrix(held, own[held], 1, (len(own), len(self.noise)))
        x = own_article @ self.x
        y = arrays.chosen_columns(own_article @ labels, self.modelled)

        # Sherman and Morrison's update of the inverse takes `share` times the own article's error, y - x·weights, off.
        influence = x @ self.inverse
        leverage = arrays.row_sums(x.multiply(influence))
        influence[held] /= (self.noise[own[held]] - leverage[held])[:, None]
        share = np.einsum("ij,ij->i", rest, influence)
        rest[arrays.row_ids(x), x.indices] += share[arrays.row_ids(x)] * x.data
        scores = rest @ self.weights
        own_cells = (arrays.row_ids(y), y.indices)
        scores[own_cells] -= share[own_cells[0]] * y.data
        scores[own_cells] *= self.carried[y.indices] > y.data  # no rounding error may hint at a heading only it carries

        of_modelled = arrays.chosen_columns(rare_part, self.modelled)
        scores[arrays.row_ids(of_modelled), of_modelled.indices] += of_modelled.data
        # Rounded, so that equal scores stay equal whatever batch the matrix product was part of.
        return RidgeScores(scores.round(3), rare_part, influence, x, y)

    def best(self, found: RidgeScores, most: int) -> Matrix:
        """Queries by all headings: the best scores, whether or not a heading has weights."""
        cells = np.flatnonzero(found.scores > 0.003)
        bounds = cells.searchsorted(np.arange(len(found.scores) + 1) * len(self.modelled))
        headings = self.modelled[cells % max(len(self.modelled), 1)]
        modelled = sparse.csr_matrix((found.scores.ravel()[cells], headings, bounds), shape=found.rare_part.shape)
        others = arrays.kept_cells(found.rare_part, arrays.find(self.modelled, found.rare_part.indices) < 0)
        others.sort_indices()
        return arrays.top_of_rows(modelled + others, most)

    def _near_coefficients(self, queries: Matrix, own: Array) -> Matrix:
        """Queries by articles: each query's regression on the articles that share its rare features."""
        is_rare = self.rare.indptr[queries.indices + 1] > self.rare.indptr[queries.indices]
        queries = arrays.kept_cells(queries, is_rare)
        queries = arrays.kept_cells(queries, arrays.ranks(arrays.row_ids(queries), queries.data) < _RARE_IN_QUERY)
        near = search(queries, self.rare, _NEAR, own)
        query = arrays.row_ids(near)
        place = np.arange(near.nnz) - near.indptr[query]

        # shared[q, n, f] is the value that query q's near article n has for q's own rare feature f.
        spread = self.rare[queries.indices]
        entry = arrays.row_ids(spread)
        asker = arrays.row_ids(queries)[entry]
        cell = Pairs(query, near.indices, near.shape).find(asker, spread.indices)
        is_near = cell >= 0
        feature = entry - queries.indptr[asker]
        shared = np.zeros((len(own), _NEAR, _RARE_IN_QUERY), np.float32)
        shared[asker[is_near], place[cell[is_near]], feature[is_near]] = spread.data[is_near]

        gram = shared @ shared.transpose(0, 2, 1)
        diagonal = np.ones(gram.shape[:2], np.float32)
        diagonal[query, place] = self.noise[near.indices]
        gram[:, np.arange(_NEAR), np.arange(_NEAR)] = diagonal
        target = np.zeros(gram.shape[:2], np.float32)
        target[query, place] = near.data
        return arrays.with_values(near, np.linalg.solve(gram, target[:, :, None])[query, place, 0])


def _rare_postings(index: Matrix, frequent: Array, cells: int) -> Iterator[Matrix]:
    """Blocks of the index, with shorter postings, and with none for the frequent features."""
    is_rare = np.ones(index.shape[0], bool)
    is_rare[frequent] = False
    for features in arrays.budgeted(np.diff(index.indptr), cells):
        yield arrays.top_of_rows(arrays.scale_rows(index[features], is_rare[features]), _POSTINGS)
