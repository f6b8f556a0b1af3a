"""Similar terms, as a person would list them: terms of one kind that stand in the same statements.

This is the perspective s/<p,o> joined with o/<p,s>, without the rare phrases. Its weights are damped, so that many
shared contexts count for more than a single strong one.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.scratch import Scratch
from analytics.statements import similarity, term_types
from analytics.statements.incidence import Incidence
from analytics.statements.predicates import is_symmetric
from analytics.statements.tensor import RELATED_TO, Tensor
from analytics.statements.term_ids import TermIds
from analytics.statements.term_types import CHEMICAL, SUBSTANCE

FREQUENT = 5  # articles that mention a phrase, for it to have a row and to be a context
_STRONGEST = 300  # `related_to` contexts that are kept for a term
_WELL_ATTESTED = 3  # articles that mention a term, for it to be offered as similar in a large corpus
_LARGE_CORPUS = 1_000  # articles
_EXTRACTED_SHARE = 0.5  # the length of a row's typed part against its `related_to` part, from ten statements on
_ANY_KIND = -1  # that of a phrase


class Context(NamedTuple):
    predicate: str
    term: str
    is_subject: bool  # whether `term` is the statement's subject


def _typed_part(tensor: Tensor, row_of: Mapping[str, int]) -> tuple[Matrix, list[Context]]:
    column_of: dict[Context, int] = {}
    rows = []
    columns = []
    for subject, predicate, obj, _ in tensor.cells():
        rows += [row_of[subject], row_of[obj]]
        for context in (Context(predicate, obj, False), Context(predicate, subject, not is_symmetric(predicate))):
            columns.append(column_of.setdefault(context, len(column_of)))
    return arrays.matrix(rows, columns, np.repeat(tensor.values, 2), (len(row_of), len(column_of))), list(column_of)


def _damped(m: Matrix) -> Matrix:
    return arrays.with_values(m, np.sqrt(m.data))


def _rows(text: Iterable[Matrix], kept: Array, rarity: Array, typed: Matrix) -> Iterator[Matrix]:
    """Blocks of the kept terms' rows: their strongest contexts among the kept terms, and then their typed part."""
    first_term = 0
    for block in text:
        rows = slice(*kept.searchsorted((first_term, first_term + block.shape[0])))
        related = _damped(block[kept[rows] - first_term][:, kept])
        related.data *= rarity[related.indices]
        related = arrays.unit_rows(arrays.top_of_rows(related, _STRONGEST))
        whole = sparse.hstack([related, typed[rows]], format="csr", dtype=np.float32)
        whole.sort_indices()
        yield arrays.unit_rows(whole)
        first_term += block.shape[0]


@dataclass
class Contexts:
    terms: list[str]
    kinds: Array  # of each term: its type, with chemicals and substances as one
    is_offered: Array  # by default: a MeSH term or an imported one, but no other phrase
    rows: Matrix  # of unit length; its first columns are `related_to` each of the terms
    typed_columns: list[list]  # the others, each the fields of a Context

    @staticmethod
    def of(
        vocabulary: Vocabulary,
        terms: TermIds,
        incidence: Incidence,
        text: Iterable[Matrix],
        extracted: Tensor,
        imported: Tensor,
        scratch: Scratch,
    ) -> "Contexts":
        """`text` gives the terms-by-terms matrix of `related_to`, in blocks of rows."""
        articles = incidence.article_counts
        imported_terms = set(imported.terms)
        has_row = articles >= FREQUENT
        has_row |= incidence.is_mesh & (articles > 0)
        has_row[list(terms.numbers(imported_terms.union(extracted.terms)).values())] = True
        kept = np.flatnonzero(has_row)
        kept_terms = terms.ids(kept)
        row_of = {term: row for row, term in enumerate(kept_terms)}

        # Each kind of statement gets its own share of a row, so that the commonest kind cannot swamp the others.
        of_text, text_columns = _typed_part(extracted, row_of)
        share = _EXTRACTED_SHARE * np.sqrt(np.minimum(np.diff(of_text.indptr) / 10, 1))
        of_text = arrays.scale_rows(arrays.unit_rows(_damped(of_text)), share)
        of_imported, imported_columns = _typed_part(imported, row_of)
        typed = sparse.hstack([of_text, arrays.unit_rows(of_imported)], format="csr", dtype=np.float32)
        rarity = np.log((len(incidence.weights) + 2) / (articles[kept] + 1)).astype(np.float32)
        rows = scratch.stacked(_rows(text, kept, rarity, typed), len(kept) + typed.shape[1])

        number = term_types.numbers_in(vocabulary, kept_terms)
        kinds = np.append(term_types.term_types(vocabulary), _ANY_KIND)[number]
        kinds[kinds == SUBSTANCE] = CHEMICAL
        is_general = np.append(term_types.is_general(vocabulary), False)[number]
        least_articles = _WELL_ATTESTED if len(incidence.weights) >= _LARGE_CORPUS else 1
        is_offered = (number >= 0) & ~is_general & (articles[kept] >= least_articles)
        is_offered |= np.array([term in imported_terms for term in kept_terms], bool)
        columns = [list(context) for context in text_columns + imported_columns]
        return Contexts(kept_terms, kinds, is_offered, rows, columns)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def _candidates(self, kind: int, phrases: bool) -> Array:
        is_phrase = self.kinds == _ANY_KIND
        fits = is_phrase | (self.kinds == kind) | (kind == _ANY_KIND)
        return fits & (self.is_offered | (is_phrase & phrases))

    def nearest(self, row: int, limit: int, phrases: bool = False) -> list[tuple[int, float]]:
        """The rows most like one, each with its cosine."""
        cosines = self.rows @ self.rows[row].toarray().ravel()
        cosines *= self._candidates(self.kinds[row], phrases)
        cosines[row] = 0
        best = np.argsort(-cosines, kind="stable")[:limit].tolist()
        return [(other, round(min(float(cosines[other]), 1), 6)) for other in best if cosines[other] > 0]

    def nearest_of_many(self, wanted: Array, limit: int) -> Iterator[tuple[int, Array, Array]]:
        """Each wanted row, with the offered rows that a pruned index finds most like it, and their cosines."""
        for kind in np.unique(self.kinds[wanted]).tolist():
            offered = np.flatnonzero(self._candidates(kind, phrases=False))
            postings = similarity.postings(self.rows[offered], similarity.POSTINGS)
            index = similarity.Similar(self.rows, arrays.widened(postings, offered, len(self.terms)))
            of_kind = wanted[self.kinds[wanted] == kind]
            for part in arrays.budgeted(np.ones(len(of_kind)), 2_000):
                nearest = index.nearest(of_kind[part], limit)
                for place, row in enumerate(of_kind[part].tolist()):
                    yield row, *arrays.row(nearest, place)

    def shared(self, row: int, other: int, limit: int) -> list[Context]:
        """The contexts that add most to two rows' cosine."""
        columns, products = arrays.row(self.rows[row].multiply(self.rows[other]), 0)
        contexts = []
        for column in columns[np.argsort(-products, kind="stable")[:limit]].tolist():
            if column < len(self.terms):
                contexts.append(Context(RELATED_TO, self.terms[column], False))
            else:
                contexts.append(Context(*self.typed_columns[column - len(self.terms)]))
        return contexts
