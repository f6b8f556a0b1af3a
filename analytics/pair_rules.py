"""Rules from one heading to another, kept as counts so that an article can be left out of them again."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix

# A rule fires from this many articles and this classical confidence; weaker ones gained nothing.
LEAST_ROWS = 4
LEAST_CONFIDENCE = 0.3
_PAIRS_AT_ONCE = 4_000_000  # keeps one product to tens of megabytes


class Fired(NamedTuple):
    """Parallel arrays: an entry for each article and each rule that it sets off."""

    article: Array
    antecedent: Array
    consequent: Array
    confidence: Array  # the classical one
    rows: Array


def pair_counts(m: Matrix) -> Matrix:
    """For a 0/1 matrix, how many rows hold each pair of columns. The diagonal counts the columns themselves."""
    return sparse.csr_matrix(m.T @ m)


def frequent_pair_counts(m: Matrix, least_rows: int) -> Matrix:
    """`pair_counts` without the pairs that too few rows hold, which are most of them and are never held at once."""
    by_column = sparse.csr_matrix(m.T)
    blocks = []
    for columns in arrays.budgeted(by_column @ np.diff(m.indptr), _PAIRS_AT_ONCE):
        together = by_column[columns] @ m
        is_diagonal = arrays.row_ids(together) + columns.start == together.indices
        blocks.append(arrays.kept_cells(together, (together.data >= least_rows) | is_diagonal))
    counts = arrays.stack(blocks, m.shape[1])
    counts.sort_indices()
    return counts


def confident_pairs(together: Matrix, least_rows: int, least_confidence: float) -> Matrix:
    """The cells of `pair_counts` that make a rule from their row to their column, by classical confidence."""
    left = arrays.row_ids(together)
    needed = np.maximum(least_rows, least_confidence * together.diagonal()[left].astype(np.float64))
    return arrays.kept_cells(together, (together.data >= needed) & (left != together.indices))


@dataclass
class PairRules:
    rows: Matrix  # antecedents by consequents: the articles that have both
    carried: Array  # the articles that have each antecedent

    @staticmethod
    def of(together: Matrix) -> "PairRules":
        """From `pair_counts`. It keeps every rule that could fire once one article is left out."""
        least_confidence = LEAST_CONFIDENCE * LEAST_ROWS / (LEAST_ROWS + 1)
        return PairRules(confident_pairs(together, LEAST_ROWS, least_confidence), together.diagonal())

    def moved(self, move: Matrix) -> "PairRules":
        """For another numbering: `move` has a 1 from each old number to its new one."""
        return PairRules(sparse.csr_matrix(move.T @ self.rows @ move), self.carried @ move)

    def fire(self, likely: Matrix, own: Matrix) -> Fired:
        """The rules whose antecedent an article has in `likely`. Its counted headings, `own`, are left out."""
        spread = self.rows[likely.indices]
        origin = arrays.row_ids(spread)
        article = arrays.row_ids(likely)[origin]
        antecedent = likely.indices[origin]
        rows = spread.data
        carried = self.carried[antecedent]
        if own.nnz:
            has_antecedent = arrays.cells(own, article, antecedent)
            rows = rows - has_antecedent * arrays.cells(own, article, spread.indices)
            carried = carried - has_antecedent
        confidence = rows / np.maximum(carried, 1)
        fires = (rows >= LEAST_ROWS) & (confidence >= LEAST_CONFIDENCE)
        return Fired(article[fires], antecedent[fires], spread.indices[fires], confidence[fires], rows[fires])

    def implied(self, likely: Matrix, own: Matrix) -> Matrix:
        """For each consequent, the best probability of an antecedent times the rule's smoothed confidence."""
        fired = self.fire(likely, own)
        smoothed = fired.confidence * fired.rows / (fired.rows + 2)
        strength = arrays.cells(likely, fired.article, fired.antecedent) * smoothed
        return arrays.max_cells(fired.article, fired.consequent, strength, likely.shape)
