"""The most similar rows of a perspective, without comparing all pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.scratch import Scratch

_STRONGEST = 100  # values of a row that look for candidates
POSTINGS = 200  # rows that a column leads to
_SPARE = 4  # candidates beyond those wanted


def postings(rows: Matrix, most: int) -> Matrix:
    """For each column, the rows where it is strongest. The cap keeps a search's cost from growing."""
    return arrays.top_of_rows(sparse.csr_matrix(rows.T), most)


def postings_of_pages(pages: Iterable[Matrix], shape: tuple[int, int], most: int, scratch: Scratch) -> Matrix:
    """`postings` of a matrix of this shape, whose blocks of rows can be read several times."""
    rows, columns = shape
    return scratch.stacked((arrays.top_of_rows(shard, most) for shard in scratch.transposed(pages, columns)), rows)


def search(queries: Matrix, index: Matrix, k: int, own: Array) -> Matrix:
    """The k best rows of an index of `postings` for each query, but never its `own` row (or -1)."""
    found = arrays.top_product(queries, index, k + 1)
    found.sort_indices()
    query = arrays.row_ids(found)
    scores = np.where(found.indices == own[query], 0, found.data)
    return arrays.with_values(found, np.where(arrays.ranks(query, scores) < k, scores, 0))


@dataclass
class Similar:
    """Unit rows, and a pruned index that proposes pairs among them."""

    rows: Matrix
    postings: Matrix

    @staticmethod
    def of(rows: Matrix) -> "Similar":
        return Similar(rows, postings(rows, POSTINGS))

    def nearest(self, wanted: Array, k: int) -> Matrix:
        """For each wanted row, about the k nearest others. The cosines themselves are exact."""
        strongest = arrays.top_of_rows(self.rows[wanted], _STRONGEST)
        proposed = search(strongest, self.postings, k + _SPARE, wanted)
        left = arrays.row_ids(proposed)
        right = proposed.indices
        cosines = np.minimum(arrays.pair_products(self.rows, wanted[left], self.rows, right), 1)
        best = arrays.ranks(left, cosines) < k
        return arrays.matrix(left[best], right[best], cosines[best], proposed.shape)
