"""Headings as bags of stems, to find them whatever the order of their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.text.tokens import FUNCTION, Tokens
from loaders.records import Heading


@dataclass
class NameIndex:
    """A "name" here is one distinct set of stems among a heading's terms."""

    size: int  # headings
    stems: Array
    idf: Array
    shares: Matrix  # stems by names: the stem's part of the name's idf
    heading: Array  # of each name
    profiles: Matrix  # stems by headings: the heading's terms as one unit vector

    @staticmethod
    def of(headings: Sequence[Heading]) -> "NameIndex":
        owner = np.repeat(np.arange(len(headings)), [1 + len(h.synonyms) for h in headings])
        tokens = Tokens([name for h in headings for name in (h.name, *h.synonyms)])
        # The "A" of "Vitamin A" is no function word.
        keep = ~tokens.has(FUNCTION) | (tokens.end - tokens.start == 1)
        stems, column = np.unique(tokens.stem[keep], return_inverse=True)
        names = arrays.binary(arrays.matrix(tokens.sentence[keep], column, 1, (len(owner), len(stems))))
        content = owner.astype(np.uint64)
        np.add.at(content, arrays.row_ids(names), stems[names.indices])
        distinct = np.sort(np.unique(content, return_index=True)[1])
        names, owner = names[distinct], owner[distinct]
        merged = arrays.matrix(owner[arrays.row_ids(names)], names.indices, 1, (len(headings), len(stems)))
        idf = np.log(1 + len(headings) / np.bincount(merged.indices, minlength=len(stems))).astype(np.float32)
        weighted = arrays.with_values(names, idf[names.indices])
        shares = arrays.scale_rows(weighted, arrays.inverse(arrays.row_sums(weighted)))
        profiles = arrays.unit_rows(arrays.with_values(merged, merged.data * idf[merged.indices]))
        return NameIndex(len(headings), stems, idf, sparse.csr_matrix(shares.T), owner, sparse.csr_matrix(profiles.T))

    @cached_property
    def vectors(self) -> Matrix:
        """Headings by stems."""
        return sparse.csr_matrix(self.profiles.T)

    def sentence_stems(self, tokens: Tokens) -> Matrix:
        """How often each sentence has each stem."""
        column = arrays.find(self.stems, tokens.stem)
        article = tokens.has(FUNCTION) & tokens.among("a") & (tokens.exact == tokens.word)
        keep = (column >= 0) & ~article
        return arrays.matrix(tokens.sentence[keep], column[keep], 1, (len(tokens.lengths), len(self.stems)))

    def coverage(self, stems: Matrix, most: int, above: float) -> Matrix:
        """For each row of stems, the largest share of any name of each heading that it holds."""
        names = arrays.top_product(arrays.binary(stems), self.shares, most, above)
        shape = (stems.shape[0], self.size)
        return arrays.max_cells(arrays.row_ids(names), self.heading[names.indices], names.data, shape)

    def cosines(self, stems: Matrix, most: int) -> Matrix:
        """The vector-space score of the best headings for each row of stem frequencies."""
        weights = np.log1p(stems.data) * self.idf[stems.indices]
        return arrays.top_product(arrays.unit_rows(arrays.with_values(stems, weights)), self.profiles, most)
