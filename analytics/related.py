"""Related articles: the paper's cosine of annotation sets, and the default, which adds the words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.bags import Weighting
from analytics.similarity import postings, search

HEADINGS = 0.3  # the headings' part of the cosine
FRIENDS = 10  # neighbours whose features an article borrows
BORROWED = 1.0
KEPT = 100  # features of an article that has borrowed
POSTINGS = 400
_BLOCK = 2_000


def set_cosines(annotations: Matrix, wanted: Array, k: int) -> Matrix:
    """The paper's method, exactly: for each wanted article the k others whose rows have the largest cosines."""
    rows = arrays.unit_rows(annotations)
    return search(rows[wanted], sparse.csr_matrix(rows.T), k, wanted)


def _profiles(weighting: Weighting, heading_idf: Array, bags: Matrix, headings: Matrix) -> Matrix:
    weighted = arrays.unit_rows(arrays.with_values(headings, headings.data * heading_idf[headings.indices]))
    return sparse.hstack([weighting.vectors(bags) * (1 - HEADINGS) ** 0.5, weighted * HEADINGS**0.5], "csr")


def _enrich(profiles: Matrix, own: Array, known: Matrix, index: Matrix) -> Matrix:
    """Each article borrows from its nearest neighbours, which finds those on its topic in other words."""
    blocks = []
    for start in range(0, len(own), _BLOCK):
        block = profiles[start : start + _BLOCK]
        near = search(block, index, FRIENDS, own[start : start + _BLOCK])
        borrowed = arrays.unit_rows(near.power(2) @ known)
        blocks.append(arrays.unit_rows(arrays.top_of_rows(block + BORROWED * borrowed, KEPT)))
    return arrays.stack(blocks, profiles.shape[1])


@dataclass
class Topics:
    """The articles of the last full build, from which any article may borrow."""

    heading_idf: Array
    profiles: Matrix
    index: Matrix

    @staticmethod
    def fit(weighting: Weighting, bags: Matrix, headings: Matrix) -> "Topics":
        """`headings` holds each article's suggestions, as probabilities."""
        idf = np.log((bags.shape[0] + 2) / (arrays.row_sums(headings.T) + 1)).astype(np.float32)
        profiles = _profiles(weighting, idf, bags, headings)
        return Topics(idf, profiles, postings(profiles, POSTINGS))

    def describe_own(self) -> Matrix:
        return _enrich(self.profiles, np.arange(self.profiles.shape[0]), self.profiles, self.index)

    def describe(self, weighting: Weighting, bags: Matrix, headings: Matrix) -> Matrix:
        profiles = _profiles(weighting, self.heading_idf, bags, headings)
        return _enrich(profiles, np.full(profiles.shape[0], -1), self.profiles, self.index)


@dataclass
class Related:
    """Every built article's description."""

    ids: list[str]
    rows: Matrix
    index: Matrix

    @staticmethod
    def of(ids: list[str], rows: Matrix) -> "Related":
        return Related(ids, rows, postings(rows, POSTINGS))

    @cached_property
    def number(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.ids)}

    def updated(self, ids: list[str], rows: Matrix) -> "Related":
        kept = np.setdiff1d(np.arange(len(self.ids)), [self.number.get(key, -1) for key in ids])
        return Related.of(
            [self.ids[i] for i in kept] + ids, arrays.stack([self.rows[kept], rows], rows.shape[1])
        )

    def nearest(self, rows: Matrix, k: int, own: Array) -> list[list[tuple[str, float]]]:
        return listed(search(rows, self.index, k, own), self.ids)

    def of_known(self, ids: Sequence[str], k: int) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        for start in range(0, len(ids), _BLOCK):
            own = np.array([self.number[key] for key in ids[start : start + _BLOCK]])
            yield from zip(ids[start : start + _BLOCK], self.nearest(self.rows[own], k, own))


def listed(cosines: Matrix, ids: Sequence[str]) -> list[list[tuple[str, float]]]:
    """Each row's articles, best first."""
    rows = (arrays.row(cosines, i) for i in range(cosines.shape[0]))
    pairs = (
        [(ids[j], round(min(s, 1), 5)) for j, s in zip(js.tolist(), scores.tolist())] for js, scores in rows
    )
    return [sorted(row, key=lambda pair: (-pair[1], pair[0])) for row in pairs]
