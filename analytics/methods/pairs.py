"""A list of (article, heading) pairs, and quick ways between it and sparse matrices."""

from collections.abc import Iterable

import numpy as np

from analytics import arrays
from analytics.arrays import Array, Matrix


class Pairs:
    """Pairs of an article's place in a batch and a heading's number, sorted by article.

    `shape` is that of the matrices which hold values for such pairs: articles by headings.
    """

    def __init__(self, article: Array, heading: Array, shape: tuple[int, int]) -> None:
        self.article = article
        self.heading = heading
        self.shape = shape
        # A dense table from article and heading to place. Headings in no pair share its last column.
        used = arrays.distinct(heading)
        self._width = len(used) + 1
        self._column = np.full(shape[1], len(used), np.int32)
        self._column[used] = np.arange(len(used))
        self._places = np.full(shape[0] * self._width, -1, np.int32)
        self._places[self._cells(article, heading)] = np.arange(len(article))

    def _cells(self, article: Array, heading: Array) -> Array:
        return article * np.intp(self._width) + self._column.take(heading)

    @staticmethod
    def union(matrices: Iterable[Matrix], shape: tuple[int, int]) -> "Pairs":
        """The pairs that have a value in any of the matrices."""
        headings = max(shape[1], 1)
        keys = [arrays.row_ids(m).astype(np.int64) * headings + m.indices for m in matrices]
        article, heading = np.divmod(arrays.distinct(np.concatenate(keys)), headings)
        return Pairs(article, heading, shape)

    def __len__(self) -> int:
        return len(self.article)

    def find(self, article: Array, heading: Array) -> Array:
        """The place of each given pair in the list, or -1."""
        return self._places.take(self._cells(article, heading))

    def read(self, matrix: Matrix) -> Array:
        """The matrix's value for each pair."""
        values = np.zeros(len(self) + 1, np.float32)  # the last place takes the cells that are no pair
        values[self.find(arrays.row_ids(matrix), matrix.indices)] = matrix.data
        return values[:-1]

    def matrix(self, values: Array, above: float) -> Matrix:
        """The values that exceed a threshold, as articles by headings."""
        kept = values > above
        return arrays.matrix(self.article[kept], self.heading[kept], values[kept], self.shape)

    def article_sums(self, values: Array) -> Array:
        """For each pair, the sum of the values over its article's pairs."""
        return np.bincount(self.article, values, self.shape[0])[self.article]

    def value_of(self, values: Array, heading: int) -> Array:
        """For each pair, the value that one given heading has in the same article."""
        return self.article_sums(values * (self.heading == heading))
