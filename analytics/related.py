"""Related articles: the paper's cosine of annotation sets, and the default, a search with feedback."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.scratch import Scratch
from analytics.statements.similarity import postings_of_pages, search
from analytics.text.tfidf import Weighting

# Tuned on the TREC Genomics queries with even PMIDs.
LENDERS = 30  # first answers, whose features a query borrows
KEPT = 200  # features of the widened query
POSTINGS = 400  # articles that one feature leads to
RERANKED = 300  # answers by words that an encoder puts in a new order
ENCODER_SHARE = 0.5  # of their scores
_BLOCK = 1_000

Nearest = list[tuple[str, float]]


def set_cosines(annotations: Matrix, wanted: Array, k: int) -> Matrix:
    """The paper's method, exactly: for each wanted article the k others whose rows have the largest cosines."""
    rows = arrays.unit_rows(annotations)
    return search(rows[wanted], sparse.csr_matrix(rows.T), k, wanted)


def describe(weighting: Weighting, bags: Matrix) -> Matrix:
    """With the root of the idf: what makes a topic is its common words more than its rare ones."""
    return weighting.vectors(bags, idf_power=0.5)


@dataclass
class Related:
    """Every built article, as `describe` gives it and as the encoder does."""

    ids: list[str]
    rows: Matrix
    index: Matrix
    embeddings: Array

    @staticmethod
    def of(ids: list[str], blocks: Iterable[Matrix], features: int, embeddings: Array, scratch: Scratch) -> "Related":
        """`blocks` hold the articles' rows in order."""
        pages = scratch.pages(blocks)
        index = postings_of_pages(pages, (len(ids), features), POSTINGS, scratch)
        return Related(ids, scratch.stacked(pages, features), index, embeddings)

    @cached_property
    def number(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.ids)}

    def updated(
        self, gone: Iterable[str], ids: list[str], blocks: Iterable[Matrix], embeddings: Array, scratch: Scratch
    ) -> "Related":
        """Without the articles that are `gone`, and with these new or revised ones."""
        outdated = [self.number[key] for key in chain(gone, ids) if key in self.number]
        if not (outdated or ids):
            return self
        kept = np.setdiff1d(np.arange(len(self.ids)), outdated)
        shards = arrays.budgeted(np.diff(self.rows.indptr)[kept], scratch.cells)
        all_blocks = chain((self.rows[kept[shard]] for shard in shards), blocks)
        all_ids = [self.ids[row] for row in kept] + ids
        all_embeddings = np.vstack([self.embeddings[kept], embeddings]) if ids else self.embeddings[kept]
        return Related.of(all_ids, all_blocks, self.rows.shape[1], all_embeddings, scratch)

    def _widened(self, rows: Matrix, lenders: Matrix) -> Matrix:
        """Each query with what it borrows from its lenders, cut down to its strongest features."""
        shares, lending = arrays.narrowed(lenders)
        both, features = arrays.narrowed(sparse.vstack([rows, self.rows[lending]], format="csr"))
        borrowed = arrays.unit_rows(shares @ both[rows.shape[0] :])
        strongest = arrays.top_of_rows(both[: rows.shape[0]] + borrowed, KEPT)
        return arrays.widened(arrays.unit_rows(strongest), features, rows.shape[1])

    def nearest(self, rows: Matrix, embeddings: Array, k: int, own: Array) -> list[Nearest]:
        """Each query borrows from its first answers, which finds those on its topic in other words."""
        # A small corpus has few articles on any topic, and to borrow from the others would blur it.
        lenders = search(rows, self.index, min(LENDERS, len(self.ids) // 20 + 1), own)
        widened = self._widened(rows, lenders)
        if not self.embeddings.size:
            return listed(search(widened, self.index, k, own), self.ids)
        found = search(widened, self.index, max(k, RERANKED), own)
        self._blend_in_embeddings(found, embeddings, lenders)
        return listed(arrays.top_of_rows(found, k), self.ids)

    def _blend_in_embeddings(self, found: Matrix, embeddings: Array, lenders: Matrix) -> None:
        """Changes the scores of `found` in place. Each query's embedding borrows from the same lenders."""
        for row, embedding in enumerate(embeddings):
            lending, shares = arrays.row(lenders, row)
            borrowed = shares @ self.embeddings[lending]
            query = embedding + borrowed / (np.linalg.norm(borrowed) or 1)
            answers, scores = arrays.row(found, row)
            cosines = np.maximum(self.embeddings[answers] @ query / np.linalg.norm(query), 0)
            scores += ENCODER_SHARE * (cosines - scores)

    def of_known(self, ids: Sequence[str], k: int) -> Iterator[tuple[str, Nearest]]:
        for start in range(0, len(ids), _BLOCK):
            own = np.array([self.number[key] for key in ids[start : start + _BLOCK]])
            yield from zip(ids[start : start + _BLOCK], self.nearest(self.rows[own], self.embeddings[own], k, own))


def listed(cosines: Matrix, ids: Sequence[str]) -> list[Nearest]:
    """Each row's articles, best first."""
    lists = []
    for row in range(cosines.shape[0]):
        others, scores = arrays.row(cosines, row)
        pairs = [(ids[other], round(min(score, 1), 5)) for other, score in zip(others.tolist(), scores.tolist())]
        lists.append(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))
    return lists
