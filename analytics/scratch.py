"""Room for intermediate results that grow with the corpus: temporary files, and shards of a bounded size.

A result must not depend on `Scratch.cells`. So work is only ever split between rows or keys, and never inside a sum.
"""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix

T = TypeVar("T")

MOST_CELLS = 8_000_000  # in a shard; larger ones are no faster


class Pages(Generic[T]):
    """Values that can be read again and again, in order, one at a time. Only the process that wrote them reads them."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._starts = [0]
        self._seeking = threading.Lock()
        weakref.finalize(self, file.close)

    def append(self, value: T) -> None:
        with self._seeking:
            self._file.seek(self._starts[-1])
            pickle.dump(value, self._file, pickle.HIGHEST_PROTOCOL)
            self._starts.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> T:
        with self._seeking:
            self._file.seek(self._starts[number])
            return pickle.load(self._file)


class GrowingArray:
    """`append` the parts of an array, then `finish`, which maps it into memory if it is in a file."""

    def __init__(self, file: IO[bytes], dtype: Any) -> None:
        self._file = file
        self._dtype = dtype
        self.size = 0

    def append(self, part: Array) -> None:
        self._file.write(np.ascontiguousarray(part, self._dtype).data)
        self.size += len(part)

    def finish(self) -> Array:
        with self._file as file:
            if not self.size:
                return np.zeros(0, self._dtype)
            if isinstance(file, BytesIO):
                return np.frombuffer(file.getvalue(), self._dtype).copy()
            file.flush()
            return np.asarray(np.memmap(file, self._dtype, "c"))


@dataclass(frozen=True)
class Scratch:
    """Without a `folder`, everything stays in memory. The files have no names, so none outlives a killed process."""

    folder: Path | None = None
    cells: int = MOST_CELLS  # of a sparse matrix, that one step may hold

    def _file(self) -> IO[bytes]:
        return BytesIO() if self.folder is None else tempfile.TemporaryFile(dir=self.folder)

    def pages(self, values: Iterable[T] = ()) -> Pages[T]:
        pages: Pages[T] = Pages(self._file())
        for value in values:
            pages.append(value)
        return pages

    def array(self, dtype: Any) -> GrowingArray:
        return GrowingArray(self._file(), dtype)

    def stacked(self, blocks: Iterable[Matrix], columns: int, dtype: Any = np.float32) -> Matrix:
        """One matrix from blocks of its rows."""
        values = self.array(dtype)
        indices = self.array(np.int32)
        row_ends = self.array(np.int32)
        row_ends.append(np.zeros(1))
        for block in blocks:
            if indices.size + block.nnz > np.iinfo(np.int32).max:
                raise OverflowError("a sparse matrix would have more than 2**31 cells")
            row_ends.append(indices.size + block.indptr[1:])
            values.append(block.data)
            indices.append(block.indices)
        shape = (row_ends.size - 1, columns)
        return sparse.csr_matrix((values.finish(), indices.finish(), row_ends.finish()), shape=shape)

    def blocks_of(self, matrix: Matrix) -> Iterator[Matrix]:
        """Its rows, a shard at a time."""
        return (matrix[rows] for rows in arrays.budgeted(np.diff(matrix.indptr), self.cells))

    def transposed(self, blocks: Iterable[Matrix], columns: int) -> Iterator[Matrix]:
        """Blocks of the transpose's rows. `blocks` is read once for each, so it must be a list or `Pages`."""
        for shard in arrays.budgeted(arrays.column_counts(blocks, columns), self.cells):
            parts = [block[:, shard] for block in blocks]
            yield sparse.csr_matrix(arrays.stack(parts, shard.stop - shard.start).T)

    def counted(self, parts: Iterable[Array], end: int) -> Iterator[tuple[Array, Array]]:
        """The distinct keys of all parts in order, with their counts, a shard at a time.

        The keys are hashes from 0 up to `end`. `parts` is read once for each shard.
        """
        shards = sum(map(len, parts)) // self.cells + 1
        for low, high in pairwise(end * shard // shards for shard in range(shards + 1)):
            keys = [part[(part >= low) & (part < high)] for part in parts]
            if keys:
                yield np.unique(np.concatenate(keys), return_counts=True)
