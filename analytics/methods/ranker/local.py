"""What a knowledge base's own indexed articles teach. Each of them can be left out again, exactly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.departures import Departures
from analytics.methods.matching import CONDITIONS, ArticleFeatures, MatchedBatch
from analytics.methods.pairs import Pairs
from analytics.methods.ranker.counts import HeadingCounts
from analytics.methods.ranker.prediction import SCORED, SCORED_BY_RARE, Prediction
from analytics.methods.ranker.ridge import Ridge, RidgeScores
from analytics.pair_rules import LEAST_ROWS, PairRules, frequent_pair_counts
from analytics.scratch import Scratch
from analytics.statements.similarity import postings_of_pages, search
from analytics.text.tfidf import Weighting

NEIGHBOURS = 20
POSTINGS = 300  # articles that one feature leads to in a search for neighbours


@dataclass
class LocalModel:
    """An article that is among its own is scored as if it were not."""

    ids: list[str]  # "" for an article that has been removed since
    fingerprints: Array  # sorted
    row_of_fingerprint: Array
    labels: Matrix
    weighting: Weighting
    index: Matrix
    ridge: Ridge
    counts: HeadingCounts
    rules: PairRules

    @staticmethod
    def fit(ids: list[str], features: ArticleFeatures, labels: Matrix) -> "LocalModel":
        return LocalModel.of_pages(ids, [features], labels, Scratch())

    @staticmethod
    def of_pages(ids: list[str], pages: Iterable[ArticleFeatures], labels: Matrix, scratch: Scratch) -> "LocalModel":
        """`pages` hold the features of the articles in order, and are read several times.

        Of articles with the same text one is kept, so that a twin cannot give its headings away.
        """
        all_fingerprints = np.concatenate([np.zeros(0, np.uint64), *(page.fingerprints for page in pages)])
        indexed = np.flatnonzero(np.diff(labels.indptr))
        fingerprints, first_of_each = np.unique(all_fingerprints[indexed], return_index=True)
        rows = np.sort(indexed[first_of_each])
        headings = labels.shape[1]

        counts = HeadingCounts.of(arrays.empty(0, len(CONDITIONS) * headings), arrays.empty(0, headings))
        for features, own_rows in _chosen(pages, rows):
            counts += HeadingCounts.of(features.conditions, labels[own_rows])
        weighting = Weighting.of_pages((features.bags for features, _ in _chosen(pages, rows)), scratch)
        vectors = scratch.pages(weighting.vectors(features.bags) for features, _ in _chosen(pages, rows))
        index = postings_of_pages(vectors, (len(rows), len(weighting.keys)), POSTINGS, scratch)
        labels = labels[rows]
        return LocalModel(
            ids=[ids[row] for row in rows],
            fingerprints=fingerprints,
            row_of_fingerprint=rows.searchsorted(indexed[first_of_each]),
            labels=labels,
            weighting=weighting,
            index=index,
            ridge=Ridge.fit(vectors, index, labels, scratch),
            counts=counts,
            rules=PairRules.of(frequent_pair_counts(labels, LEAST_ROWS)),
        )

    def after(self, departures: Departures) -> "LocalModel":
        """It names articles by their present ids, each once, and none that is gone. What they taught stays."""
        return replace(self, ids=departures.present_ids(self.ids)) if departures.successors else self

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.ids) if key}

    def _own_rows(self, matched: MatchedBatch) -> Array:
        """Each article's row, or -1. The id comes first, since the text may have been revised."""
        rows = np.array([self._row_of.get(article.id, -1) for article in matched.batch.articles], int)
        by_text = arrays.find(self.fingerprints, matched.fingerprints)
        only_by_text = (rows < 0) & (by_text >= 0)
        rows[only_by_text] = self.row_of_fingerprint[by_text[only_by_text]]
        return rows

    def _neighbours(self, vectors: Matrix, own: Array) -> Matrix:
        nearest = search(vectors, self.index, NEIGHBOURS, own)
        is_present = np.array([bool(self.ids[row]) for row in nearest.indices.tolist()], bool)
        return arrays.kept_cells(nearest, is_present)

    def predict(self, matched: MatchedBatch) -> Prediction:
        own = self._own_rows(matched)
        counted = np.flatnonzero(own >= 0)
        vectors = self.weighting.vectors(matched.bags)
        scores = self.ridge.predict(vectors, self.labels, own)
        return Prediction(
            usable=len(self.ids) > (own >= 0),
            linear=self.ridge.best(scores, SCORED),
            linear_rare=arrays.top_of_rows(scores.rare_part, SCORED_BY_RARE),
            effects=partial(self._effects, vectors, scores),
            counts=self.counts,
            rules=self.rules,
            counted=own >= 0,
            own_labels=arrays.matrix(counted, own[counted], 1, (len(own), len(self.ids))) @ self.labels,
            weighting=self.weighting,
            neighbours=self._neighbours(vectors, own),
            neighbour_labels=self.labels,
            neighbour_ids=self.ids,
        )

    def _effects(
        self, vectors: Matrix, scores: RidgeScores, pairs: Pairs, weak_too: bool
    ) -> tuple[Array, Array, Array]:
        column = arrays.find(self.ridge.modelled, pairs.heading)
        modelled = np.flatnonzero(column >= 0)
        x = arrays.chosen_columns(vectors, self.ridge.frequent)[pairs.article[modelled]]
        pair = arrays.row_ids(x)
        places = modelled[pair]
        errors = scores.errors(self.ridge, pairs.article[modelled], column[modelled])
        weights = self.ridge.weights[x.indices, column[places]]
        weights -= scores.influence[pairs.article[places], x.indices] * errors[pair]
        return places, self.weighting.keys[self.ridge.frequent[x.indices]], x.data * weights


def _chosen(pages: Iterable[ArticleFeatures], rows: Array) -> Iterator[tuple[ArticleFeatures, Array]]:
    """From each page, the articles among these sorted rows, with their rows."""
    start = 0
    for page in pages:
        own_rows = rows[slice(*rows.searchsorted((start, start + len(page))))]
        yield page.where(own_rows - start), own_rows
        start += len(page)
