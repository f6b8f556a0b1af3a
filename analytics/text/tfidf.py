"""The one tf-idf: for articles' bags of words, and for the names and definitions of headings."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.scratch import Pages, Scratch

_VALUES_AT_ONCE = 2_000_000


@dataclass
class Weighting:
    """The inverse document frequencies of features, which are known by their keys."""

    keys: Array  # sorted
    idf: Array
    unseen: float  # the idf of any other feature, which counts only toward a vector's length

    @staticmethod
    def fit(bags: Matrix) -> "Weighting":
        """Of every column that is used. Any other is taken to be as rare as a feature of one document."""
        return Weighting.of_pages([bags], Scratch())

    @staticmethod
    def of_pages(pages: Iterable[Matrix], scratch: Scratch) -> "Weighting":
        """Like `fit`, for bags that come in blocks of rows."""
        used_keys: Pages[Array] = scratch.pages()
        documents = 0
        width = 0
        for bags in pages:
            used_keys.append(bags.indices)
            documents += bags.shape[0]
            width = bags.shape[1]
        keys = scratch.array(np.int32)
        idf = scratch.array(np.float32)
        for shard_keys, counts in scratch.counted(used_keys, width):
            keys.append(shard_keys)
            idf.append(_idf(counts, documents))
        return Weighting(keys.finish(), idf.finish(), float(_idf(np.ones(1), documents)[0]))

    @staticmethod
    def of_counts(keys: Array, counts: Array, documents: int) -> "Weighting":
        """Of chosen features, as if there were no others."""
        return Weighting(keys, _idf(counts, documents), 0.0)

    def vectors(self, bags: Matrix, idf_power: float = 1) -> Matrix:
        """From term frequencies, whose columns are keys, to rows of length 1 at most with a column for each key."""
        blocks = [
            self._vectors(bags[rows], idf_power) for rows in arrays.budgeted(np.diff(bags.indptr), _VALUES_AT_ONCE)
        ]
        return blocks[0] if len(blocks) == 1 else arrays.stack(blocks, len(self.keys))

    def _vectors(self, bags: Matrix, idf_power: float) -> Matrix:
        bags.sort_indices()
        row = arrays.row_ids(bags)
        column = arrays.find(self.keys, bags.indices)
        known = np.flatnonzero(column >= 0)
        idf = np.full(bags.nnz, self.unseen, np.float32)
        idf[known] = self.idf[column[known]]
        values = (bags.data * idf**idf_power).astype(np.float32, copy=False)
        lengths = np.sqrt(np.bincount(row, values**2))
        values *= arrays.inverse(lengths)[row]
        shape = (bags.shape[0], len(self.keys))
        return sparse.csr_matrix((values[known], column[known], known.searchsorted(bags.indptr)), shape=shape)

    def counts(self, keys: Array, documents: int) -> Array:
        """In how many of the `documents` that it was fitted on each of these features stood."""
        column = arrays.find(self.keys, keys)
        known = column >= 0
        counts = np.zeros(len(keys))
        counts[known] = (documents + 4) * np.exp(-self.idf[column[known]]) - 1
        return np.maximum(counts.round(), 0)


def _idf(counts: Array, documents: int) -> Array:
    """Smoothed, so that it is positive even for a feature that all documents have."""
    return np.log((documents + 4) / (counts + 1)).astype(np.float32)
