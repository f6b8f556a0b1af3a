"""Small operations on NumPy arrays and CSR matrices."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

Array = np.ndarray
Matrix = Any  # a SciPy CSR matrix; SciPy ships no types

_CACHED = 1_000  # keys that a binary search is quick in
_FEW_CELLS = 1_000  # for so few, SciPy's checks take longer than the work; one text makes a hundred such matrices
# `sp_matmul_topn` copies its second factor's indices at every call. If that has more than so many rows for each cell
# of the first, it is faster to hand over just the rows that are used.
_ROWS_FOR_A_CELL = 50


def matrix(rows: Any, columns: Any, values: Any, shape: tuple[int, int], dtype: Any = np.float32) -> Matrix:
    """Values that fall in one cell add up."""
    rows = np.asarray(rows, np.int32)
    columns = np.asarray(columns, np.int32)
    values = np.full(rows.shape, values, dtype)
    if len(rows) > _FEW_CELLS:
        return sparse.csr_matrix((values, (rows, columns)), shape=shape)
    order = np.lexsort((columns, rows))
    bounds = rows[order].searchsorted(np.arange(shape[0] + 1)).astype(np.int32)
    result = sparse.csr_matrix((values[order], columns[order], bounds), shape=shape)
    result.sum_duplicates()
    return result


def empty(rows: int, columns: int) -> Matrix:
    return sparse.csr_matrix((rows, columns), dtype=np.float32)


def stack(blocks: list[Matrix], columns: int) -> Matrix:
    return sparse.vstack(blocks, format="csr") if blocks else empty(0, columns)


def with_values(m: Matrix, values: Array) -> Matrix:
    """The same cells with other values, less those that are 0."""
    result = sparse.csr_matrix((values.copy(), m.indices.copy(), m.indptr.copy()), shape=m.shape)
    result.eliminate_zeros()
    return result


def kept_cells(m: Matrix, keep: Array) -> Matrix:
    """The matrix with only those stored values for which `keep` is true."""
    kept = np.flatnonzero(keep)
    return sparse.csr_matrix((m.data[kept], m.indices[kept], kept.searchsorted(m.indptr)), shape=m.shape)


def diagonal(values: Array) -> Matrix:
    places = np.flatnonzero(values)
    return matrix(places, places, values[places], (len(values), len(values)))


def binary(m: Matrix) -> Matrix:
    return with_values(m, (m.data != 0).astype(np.float32))


def row_ids(m: Matrix) -> Array:
    """The row of each stored value."""
    return np.arange(m.shape[0], dtype=np.int32).repeat(m.indptr[1:] - m.indptr[:-1])


def row(m: Matrix, index: int) -> tuple[Array, Array]:
    """The columns and values of one row."""
    cells = slice(m.indptr[index], m.indptr[index + 1])
    return m.indices[cells], m.data[cells]


def row_sums(m: Matrix) -> Array:
    return np.asarray(m.sum(axis=1)).ravel()


def row_maxima(m: Matrix) -> Array:
    """Of a matrix without negative values."""
    maxima = np.zeros(m.shape[0], m.dtype)
    np.maximum.at(maxima, row_ids(m), m.data)
    return maxima


def column_counts(blocks: Iterable[Matrix], columns: int) -> Array:
    """How many values the blocks have in each column."""
    counts = np.zeros(columns, np.int32)
    for block in blocks:
        np.add.at(counts, block.indices, np.int32(1))
    return counts


def chosen_columns(m: Matrix, columns: Array) -> Matrix:
    """`m[:, columns]` for sorted columns, in a time that does not depend on the matrix's width."""
    place = find(columns, m.indices)
    kept = np.flatnonzero(place >= 0)
    bounds = kept.searchsorted(m.indptr)
    return sparse.csr_matrix((m.data[kept], place[kept], bounds), shape=(m.shape[0], len(columns)))


def narrowed(m: Matrix) -> tuple[Matrix, Array]:
    """The matrix without its empty columns, and the numbers of the others. SciPy's products are slow on wide ones."""
    columns, place = np.unique(m.indices, return_inverse=True)
    return sparse.csr_matrix((m.data, place, m.indptr), shape=(m.shape[0], len(columns))), columns


def widened(m: Matrix, columns: Array, width: int) -> Matrix:
    """The reverse of `narrowed`."""
    return sparse.csr_matrix((m.data, columns[m.indices], m.indptr), shape=(m.shape[0], width))


def cells(m: Matrix, rows: Array, columns: Array) -> Array:
    return np.asarray(m[rows, columns]).ravel() if len(rows) else np.zeros(0, m.dtype)


def scale_rows(m: Matrix, factors: Array) -> Matrix:
    return with_values(m, m.data * np.repeat(factors.astype(m.dtype), np.diff(m.indptr)))


def inverse(values: Array) -> Array:
    """1/x, and 0 for 0."""
    return np.divide(1.0, values, out=np.zeros(values.shape), where=values != 0)


def row_norms(m: Matrix) -> Array:
    return np.sqrt(row_sums(sparse.csr_matrix((m.data**2, m.indices, m.indptr), shape=m.shape)))


def unit_rows(m: Matrix) -> Matrix:
    return scale_rows(m, inverse(row_norms(m)))


def ranks(groups: Array, scores: Array) -> Array:
    """Each score's rank in its group, from 0 for the largest. Ties keep their order."""
    # One key for both sorts twice as fast. Floats order as their bits do, but for the negative ones.
    bits = (scores.astype(np.float32) + np.float32(0)).view(np.int32)
    score_keys = np.where(bits < 0, bits ^ np.int32(2**31 - 1), bits)
    order = np.argsort((groups.astype(np.int64) << 32) - score_keys, kind="stable")
    sizes = np.bincount(groups)
    result = np.empty(len(order), np.int32)
    result[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return result


def top_of_rows(m: Matrix, k: int) -> Matrix:
    """The k largest positive values of each row."""
    sizes = np.diff(m.indptr)
    longest = int(sizes.max(initial=0))
    if longest <= k:
        return kept_cells(m, m.data > 0)
    place_in_row = np.arange(m.nnz, dtype=m.indptr.dtype) - np.repeat(m.indptr[:-1], sizes)
    packed = sparse.csr_matrix((m.data, place_in_row, m.indptr), shape=(m.shape[0], longest))
    top = top_product(packed, sparse.identity(longest, m.dtype, format="csr"), k)
    top.sort_indices()  # so that a row's cells keep their order, whatever rows stand beside it
    top_cells = np.repeat(m.indptr[:-1], np.diff(top.indptr)) + top.indices
    return sparse.csr_matrix((top.data, m.indices[top_cells], top.indptr), shape=m.shape)


def top_product(a: Matrix, b: Matrix, k: int, above: float = 0.0) -> Matrix:
    """The k largest values above a threshold in each row of a @ b, which is never formed."""
    if not a.nnz or not b.nnz:
        return empty(a.shape[0], b.shape[1])
    if a.nnz * _ROWS_FOR_A_CELL < b.shape[0]:
        a, used = narrowed(a)
        b = b[used]
    return sp_matmul_topn(a, b, top_n=k, threshold=above)


def top_of_dense(scores: Array, k: int) -> Matrix:
    """The k largest positive values of each row of a dense block."""
    k = min(k, scores.shape[1])
    if not k:
        return empty(*scores.shape)
    columns = np.argpartition(scores, -k, axis=1)[:, -k:].ravel()
    rows = np.repeat(np.arange(len(scores)), k)
    values = scores[rows, columns]
    positive = values > 0
    return matrix(rows[positive], columns[positive], values[positive], (len(scores), scores.shape[1]))


def max_cells(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Matrix:
    """Like `matrix`, but a cell keeps its largest value."""
    keys, at = np.unique(rows.astype(np.int64) * shape[1] + columns, return_inverse=True)
    largest = np.zeros(len(keys), np.float32)
    np.maximum.at(largest, at, values.astype(np.float32))
    return matrix(keys // max(shape[1], 1), keys % max(shape[1], 1), largest, shape)


def max_product(a: Matrix, b: Matrix) -> Matrix:
    """a @ b with the maximum in place of the sum."""
    spread = b[a.indices]
    origin = row_ids(spread)
    return max_cells(row_ids(a)[origin], spread.indices, a.data[origin] * spread.data, (a.shape[0], b.shape[1]))


def pair_products(a: Matrix, left: Array, b: Matrix, right: Array) -> Array:
    """The dot product of row left[i] of a and row right[i] of b, for each i."""
    sizes = np.diff(a.indptr)[left] + np.diff(b.indptr)[right]
    parts = [row_sums(a[left[part]].multiply(b[right[part]])) for part in budgeted(sizes, 4_000_000)]
    return np.concatenate(parts) if parts else np.zeros(0, a.dtype)


def find(keys: Array, wanted: Array) -> Array:
    """Where each wanted value stands in the sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    if len(keys) > _CACHED:  # in order, each search finds its way still in the processor's cache
        order = np.argsort(wanted)
        at = np.empty(len(wanted), np.intp)
        at[order] = np.searchsorted(keys, wanted[order])
    else:
        at = np.searchsorted(keys, wanted)
    at = np.minimum(at, len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)


def distinct(values: Array) -> Array:
    """The values in order, each once. For integers this is several times as fast as `np.unique`."""
    ordered = np.sort(values)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def budgeted(costs: Array, budget: float) -> Iterator[slice]:
    """Consecutive slices that cost about `budget` each."""
    so_far = np.cumsum(costs, dtype=np.float64)
    ends = so_far.searchsorted(np.arange(budget, so_far[-1], budget)) if len(costs) else np.zeros(0, int)
    bounds = [0, *ends.tolist(), len(costs)]
    return (slice(start, end) for start, end in itertools.pairwise(bounds) if end > start)
