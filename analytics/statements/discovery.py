"""Literature-based discovery: terms that no article links to a given one, but that many intermediates do.

This is Swanson's open discovery, from A through B to C. A step is two terms in one sentence, or an imported statement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.scratch import Pages, Scratch
from analytics.statements import term_types
from analytics.statements.incidence import Incidence
from analytics.statements.predicates import of_label
from analytics.statements.tensor import Tensor
from analytics.statements.term_ids import TermIds

# Chosen on terms that the benchmark does not report on.
_INTERMEDIATES = 200  # the most strongly tied ones are followed
_INTERMEDIATE_DISCOUNT = 0.25  # the power of its frequency by which an intermediate's weight is divided
_TARGET_DISCOUNT = 0.2  # likewise for a target, so that the answers are not the commonest terms again
_PATHS = 3


class Lead(NamedTuple):
    term: int
    score: float
    intermediates: int
    paths: list[int]  # the best intermediates
    later_articles: int  # that have both terms, from the cut-off year on


@dataclass
class Literature:
    """Where each MeSH term occurs. An imported statement counts as an undated article of one sentence."""

    terms: list[str]
    numbers: Array  # of each term, in the vocabulary
    types: Array
    is_telling: Array  # whether a term has a type and is not too general to be an answer or an intermediate
    sentences: Matrix  # terms by sentences
    by_sentence: Matrix  # its transpose
    sentence_years: Array  # 0 if unknown
    articles: Matrix  # terms by the articles that mention them or are indexed with them
    article_years: Array

    @staticmethod
    def of(
        vocabulary: Vocabulary,
        terms: TermIds,
        incidence: Incidence,
        years: Array,
        indexing: Matrix,
        imported: Tensor,
        scratch: Scratch,
    ) -> "Literature":
        """`terms` starts with the vocabulary's headings, which are also the columns of `indexing`."""
        mesh = np.flatnonzero(incidence.is_mesh)
        mesh_terms = terms.ids(mesh)
        row_of = {term: row for row, term in enumerate(mesh_terms)}
        pairs = [
            (row_of[subject], row_of[obj])
            for subject, predicate, obj, _ in imported.cells()
            if subject in row_of and obj in row_of and not of_label(predicate)[1]
        ]
        stated = arrays.matrix(np.ravel(pairs), np.arange(2 * len(pairs)) // 2, 1, (len(mesh), len(pairs)))
        undated = np.zeros(len(pairs), np.int32)
        indexed = sparse.csr_matrix(indexing.T)
        indexed.resize(len(mesh), len(years))

        sentences: Pages[Matrix] = scratch.pages()
        articles: Pages[Matrix] = scratch.pages()
        for rows in arrays.budgeted(np.diff(incidence.by_term.indptr)[mesh], scratch.cells):
            found = incidence.by_term[mesh[rows]].astype(np.float32)
            sentences.append(sparse.hstack([found, stated[rows]], format="csr"))
            in_articles = arrays.binary(incidence.in_articles(found) + indexed[rows])
            articles.append(sparse.hstack([in_articles, stated[rows]], format="csr"))
        sentence_years = np.append(years[incidence.article], undated)

        numbers = term_types.numbers_in(vocabulary, mesh_terms)
        types = np.append(term_types.term_types(vocabulary), term_types.OTHER)[numbers]
        is_general = np.append(term_types.is_general(vocabulary), True)[numbers]
        return Literature(
            terms=mesh_terms,
            numbers=numbers,
            types=types,
            is_telling=(types != term_types.OTHER) & ~is_general,
            sentences=scratch.stacked(sentences, len(sentence_years)),
            by_sentence=scratch.stacked(scratch.transposed(sentences, len(sentence_years)), len(mesh)),
            sentence_years=sentence_years,
            articles=scratch.stacked(articles, len(years) + len(pairs)),
            article_years=np.append(years, undated),
        )

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}


def _is_before(years: Array, before: int | None) -> Array:
    """What has no year cannot be shown to lie before one."""
    return np.ones(len(years), bool) if before is None else (years > 0) & (years < before)


class Explorer:
    """The literature as it stood before a year, or all of it. No step joins a pair of rows that is `rejected`."""

    def __init__(self, literature: Literature, before: int | None, rejected: Sequence[tuple[int, int]] = ()) -> None:
        self.literature = literature
        first, second = np.array(rejected, int).reshape(-1, 2).T
        one_way = arrays.matrix(first, second, 1, (len(literature.terms),) * 2)
        self._rejected = arrays.binary(one_way + one_way.T)
        self._known_sentences = _is_before(literature.sentence_years, before).astype(np.float32)
        self._known_articles = _is_before(literature.article_years, before)
        self._later_articles = ~self._known_articles & (literature.article_years > 0)
        self.frequency = literature.sentences @ self._known_sentences  # in sentences

    def _shared_sentences(self, rows: Array) -> Matrix:
        """How many each of these terms shares with every term."""
        own = self.literature.sentences[rows]
        shared = arrays.with_values(own, own.data * self._known_sentences[own.indices]) @ self.literature.by_sentence
        return shared - shared.multiply(self._rejected[rows])

    def _shared_articles(self, row: int, among: Array) -> Array:
        return self.literature.articles @ (self.literature.articles[row].toarray().ravel() * among)

    def unlinked(self, row: int) -> Array:
        """Which terms could be discovered: known by then, and in no article together with this one."""
        is_unlinked = self._shared_articles(row, self._known_articles) == 0
        return is_unlinked & self.literature.is_telling & (self.frequency > 0)

    def _paths(self, row: int) -> tuple[Array, Matrix]:
        """The intermediates, and the weight of the path through each of them to every term."""
        shared = self._shared_sentences(np.array([row])).toarray().ravel() * self.literature.is_telling
        shared[row] = 0
        expected = self.frequency[row] * self.frequency / max(self._known_sentences.sum(), 1)
        information = np.log(np.maximum(shared / np.maximum(expected, 1e-9), 1))
        tie = np.log1p(shared) * information
        intermediates = np.argsort(-tie, kind="stable")[:_INTERMEDIATES]
        intermediates = intermediates[tie[intermediates] > 0]
        weights = tie[intermediates] / self.frequency[intermediates] ** _INTERMEDIATE_DISCOUNT
        onward = self._shared_sentences(intermediates)
        return intermediates, arrays.scale_rows(arrays.with_values(onward, np.log1p(onward.data)), weights)

    def _scores(self, paths: Matrix) -> Array:
        return arrays.row_sums(paths.T) / np.maximum(self.frequency, 1) ** _TARGET_DISCOUNT

    def scores(self, row: int) -> Array:
        """Of every term, linked or not."""
        return self._scores(self._paths(row)[1])

    def leads(self, row: int, allowed: Array, limit: int) -> list[Lead]:
        intermediates, paths = self._paths(row)
        scores = self._scores(paths) * (self.unlinked(row) & allowed)
        later = self._shared_articles(row, self._later_articles)
        by_target = sparse.csr_matrix(paths.T)
        leads = []
        for target in np.argsort(-scores, kind="stable")[:limit].tolist():
            if scores[target] > 0:
                places, weights = arrays.row(by_target, target)
                best = intermediates[places[np.argsort(-weights, kind="stable")[:_PATHS]]]
                leads.append(
                    Lead(target, round(float(scores[target]), 3), len(places), best.tolist(), int(later[target]))
                )
        return leads
