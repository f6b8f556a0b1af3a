"""The words of an article that weigh most for a qualifier or a publication type."""

from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.record.words import Ridge, WordIndex, Words
from analytics.text.tokens import FUNCTION, short_keys

MOST_WORDS = 3

_NEAR_HEADING = 3.0  # a word counts so many times more in a sentence that is about the qualifier's heading
_LEAST_SHARE = 0.3  # of the strongest word's weight


class Quotations(NamedTuple):
    words: list[str]
    offsets: list[list[int]]


class WordEvidence:
    """The occurrences of known words in a batch, by article: those of article i start at `bounds[i]`."""

    def __init__(self, words: Words, index: WordIndex) -> None:
        self.batch = words.batch
        tokens = self.batch.tokens
        column = arrays.find(index.keys, words.keys)
        owner = self.batch.token_owner[words.first]
        known = np.flatnonzero(column >= 0)
        known = known[np.argsort(owner[known], kind="stable")]
        first = words.first[known]
        last = words.last[known]
        self.column = column[known]
        self.value = words.weights[known] * index.idf[self.column]
        self.sentence = tokens.sentence[first]
        self.start, self.end = self.batch.offsets(first, last)
        self.bounds = owner[known].searchsorted(np.arange(len(self.batch) + 1))
        # The stems of a pair's two words, by which a repeat is known. A function word takes its partner's.
        # Short keys are quicker to compare than whole hashes.
        stems = short_keys(tokens.stem)
        is_function_word = tokens.has(FUNCTION)
        self.left_stem = stems[np.where(is_function_word[first], last, first)]
        self.right_stem = stems[np.where(is_function_word[last], first, last)]

    def strongest(self, ridge: Ridge, article: Array, label: Array, near: Matrix | None = None) -> list[Quotations]:
        """For each pair of an article and a label, in order of article. `near` is pairs by the batch's sentences."""
        found = [Quotations([], []) for _ in article]
        pair_bounds = article.searchsorted(np.arange(len(self.batch) + 1))
        for owner in np.unique(article).tolist():
            pairs = slice(pair_bounds[owner], pair_bounds[owner + 1])
            own = slice(self.bounds[owner], self.bounds[owner + 1])
            if own.start == own.stop:
                continue
            effects = ridge.levels[self.column[own]].T[label[pairs]] * self.value[own]
            if near is not None:
                is_near = _dense_block(near, pairs, self.batch.of_article(owner)) > 0
                factor = np.where(is_near, np.float32(_NEAR_HEADING), np.float32(1))
                effects *= factor[:, self.sentence[own] - self.batch.bounds[owner]]
            self._quote_strongest(owner, own, effects, found[pairs])
        return found

    def _quote_strongest(self, article: int, own: slice, effects: Array, found: list[Quotations]) -> None:
        """Each round adds one occurrence to each of `found`, and rules out all that share a stem with it."""
        left = self.left_stem[own]
        right = self.right_stem[own]
        least = _LEAST_SHARE * effects.max(axis=1).clip(0)
        for still_to_quote in reversed(range(MOST_WORDS)):
            best = effects.argmax(axis=1)
            rows = np.flatnonzero(effects[np.arange(len(best)), best] > least)
            chosen = own.start + best[rows]
            for row, start, end in zip(rows.tolist(), self.start[chosen].tolist(), self.end[chosen].tolist()):
                found[row].words.append(self.batch.quote(article, start, end))
                found[row].offsets.append([start, end])
            if still_to_quote:
                for stem in (left[best, None], right[best, None]):
                    effects *= (left != stem) & (right != stem)


def _dense_block(matrix: Matrix, rows: slice, columns: slice) -> Array:
    """Of rows that have no value outside these columns. Far quicker than SciPy's slicing."""
    bounds = matrix.indptr[rows.start : rows.stop + 1]
    cells = slice(bounds[0], bounds[-1])
    block = np.zeros((len(bounds) - 1, columns.stop - columns.start), matrix.dtype)
    block[np.repeat(np.arange(len(block)), np.diff(bounds)), matrix.indices[cells] - columns.start] = matrix.data[cells]
    return block
