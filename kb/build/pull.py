"""The source tensor: the articles' mentions, with the statements of the graph's CLAIMS and STATES."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analytics.arrays import Array
from analytics.scratch import Scratch
from analytics.statements.incidence import Incidence, Mentioned
from analytics.statements.predicates import label, statement_key
from analytics.statements.tensor import SourceCell
from analytics.statements.term_ids import HashedIds, TermIds
from kb.facts.verdicts import of_kind
from kb.graph.store import Store, batches, step

_PAGE = 2_000  # articles in one read
_HEDGED_WEIGHT = 0.5  # of a statement made with doubt, against a plain one

Trust = Callable[[str, float], float]  # w: from a source's id and its corpus's weight


def corpus_weight(source: str, weight: float) -> float:
    return weight


class SourceTensor(NamedTuple):
    terms: TermIds
    incidence: Incidence  # of the text
    extracted: list[SourceCell]  # the typed statements of the text
    imported: list[SourceCell]
    years: Array  # of each article, or 0
    verdicts: dict[tuple[str, str, str], str]  # by `statement_key`; the cells above lack the rejected statements


def _typed_cells(
    store: Store, query: str, corpus: str | None, w: Trust, verdicts: Mapping[tuple[str, str, str], str]
) -> list[SourceCell]:
    cells = []
    for row in store.run(*step(query, corpus=corpus)):
        predicate = label(row["predicate"], row["negated"])
        if verdicts.get(statement_key(row["subject"], predicate, row["object"])) != "rejected":
            weight = row["weight"] * w(row["source"], row["corpusWeight"]) * (_HEDGED_WEIGHT if row["hedged"] else 1)
            cells.append(
                SourceCell(row["subject"], predicate, row["object"], row["source"], weight, row["hedged"], row["score"])
            )
    return cells


def statement_verdicts(store: Store) -> dict[tuple[str, str, str], str]:
    return {statement_key(*found["about"]): found["verdict"] for found in of_kind(store, "statement")}


def _weights_and_years(store: Store, ids: Sequence[str], w: Trust) -> tuple[Array, Array]:
    weights = np.zeros(len(ids))
    years = np.zeros(len(ids), np.int32)
    rows = (row for page in batches(ids, _PAGE) for row in store.value("build.weights_and_years", ids=page))
    for place, (article_id, weight, year) in enumerate(rows):
        weights[place] = w(article_id, weight)
        years[place] = year
    return weights, years


def stored_mentions(store: Store, ids: Sequence[str]) -> Iterator[Mentioned]:
    for page in batches(ids, _PAGE):
        records = store.records("build.mentions", ids=page)
        yield Mentioned.of([dict(zip(terms, sentences)) for _, terms, sentences in records])


def source_tensor(
    store: Store,
    ids: Sequence[str],
    mentions: Iterable[Mentioned],
    first: Sequence[str] | None,
    scratch: Scratch,
    corpus: str | None = None,
    w: Trust = corpus_weight,
) -> SourceTensor:
    """`mentions` are those of these articles in order, and are read several times.

    The terms of `first` get the first numbers. Without any, all are numbered by id, for which they must fit in memory.
    """
    verdicts = statement_verdicts(store)
    wanted = set(ids)
    extracted = _typed_cells(store, "claims.extracted_cells", corpus, w, verdicts)
    extracted = [cell for cell in extracted if cell.source in wanted]
    imported = _typed_cells(store, "claims.imported_cells", corpus, w, verdicts)

    id_pages = scratch.pages(page.terms for page in mentions)
    id_pages.append(HashedIds.of(term for cell in extracted + imported for term in (cell.subject, cell.object)))
    if first is None:
        first = sorted({term for page in id_pages for term in page.ids})
    terms = TermIds.of(first, id_pages, scratch)
    weights, years = _weights_and_years(store, ids, w)
    return SourceTensor(terms, Incidence.of(mentions, terms, weights, scratch), extracted, imported, years, verdicts)
