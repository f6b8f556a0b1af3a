"""The `related_to` statements of a text: two terms in one sentence, counted once for each article.

The terms-by-terms matrix is counted in shards of its rows. A shard needs nothing from the others until it is weighed.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.scratch import Pages, Scratch
from analytics.statements.incidence import Incidence
from analytics.statements.tensor import Combine, Counts, Rate, pmi, weigh

SOURCES = 10  # articles listed on a statement; its terms' MENTIONS lead to them all
_CELLS_IN_A_PAIR = 4  # counting a pair takes as much memory as transposing so many cells


def shards(incidence: Incidence, scratch: Scratch) -> Iterator[slice]:
    """Ranges of terms with a bounded number of pairs each, and so few terms that a pair's key fits 63 bits."""
    most_pairs = scratch.cells / _CELLS_IN_A_PAIR
    most_terms = 2**62 // max(incidence.terms * len(incidence.weights), 1)
    return arrays.budgeted(incidence.pair_counts + most_pairs / most_terms, most_pairs)


class Counted(NamedTuple):
    """Some rows of the terms-by-terms matrix."""

    terms: slice
    mass: Matrix  # the summed weight of each pair's articles
    counts: Array  # how many articles hold each cell of `mass`
    stored: Array  # the places, among those cells, of the ones that become edges
    sources: Array  # for each stored cell in turn, its first SOURCES articles


def _pairs(incidence: Incidence, terms: slice) -> tuple[Array, Array]:
    """A key for each pair and article, sorted, and that article. The subject counts from the start of `terms`."""
    sentences = incidence.by_term[terms]
    partners = incidence.by_sentence[sentences.indices]
    times = np.diff(partners.indptr)
    subject = np.repeat(arrays.row_ids(sentences), times)
    article = np.repeat(incidence.article[sentences.indices], times)
    articles = max(len(incidence.weights), 1)
    keys = (subject.astype(np.int64) * incidence.terms + partners.indices) * articles + article
    return np.divmod(arrays.distinct(keys[subject + terms.start != partners.indices]), articles)


def count_pairs(terms: slice, incidence: Incidence, min_support: int) -> Counted:
    """A pair is stored if it joins two MeSH terms, or is found in `min_support` articles."""
    keys, article = _pairs(incidence, terms)
    opens_cell = np.diff(keys, prepend=-1) != 0
    cell_starts = np.flatnonzero(opens_cell)
    cell = np.cumsum(opens_cell) - 1
    counts = np.diff(cell_starts, append=len(keys))
    row, obj = np.divmod(keys[cell_starts], incidence.terms)
    subject = terms.start + row

    mass = np.bincount(cell, incidence.weights[article], len(cell_starts)).astype(np.float32)
    row_bounds = subject.searchsorted(np.arange(terms.start, terms.stop + 1))
    shape = (len(row_bounds) - 1, incidence.terms)

    both_mesh = incidence.is_mesh[subject] & incidence.is_mesh[obj]
    stored = (subject < obj) & ((counts >= min_support) | both_mesh)
    place_in_cell = np.arange(len(keys)) - cell_starts[cell]
    return Counted(
        terms=terms,
        mass=sparse.csr_matrix((mass, obj.astype(np.int32), row_bounds), shape=shape),
        counts=counts.astype(np.int32),
        stored=np.flatnonzero(stored).astype(np.int32),
        sources=article[stored[cell] & (place_in_cell < SOURCES)].astype(np.int32),
    )


class Stored(NamedTuple):
    """The text statements that become edges, sorted, each once with subject < object."""

    subject: Array
    object: Array
    weight: Array
    pmi: Array
    support: Array
    sources: Array  # as in `Counted`


class Weighed(NamedTuple):
    """Some rows of the symmetric terms-by-terms slice of the corpus tensor."""

    terms: slice
    matrix: Matrix
    stored: Stored


def _row_totals(shard: Counted) -> Array:
    return np.bincount(arrays.row_ids(shard.mass), shard.counts, shard.mass.shape[0])


def _counts(shard: Counted, totals: Array, total: float) -> Counts:
    subject_totals = np.repeat(totals[shard.terms], np.diff(shard.mass.indptr))
    information = pmi(shard.counts, subject_totals, totals[shard.mass.indices], total)
    return Counts(shard.mass.data, shard.counts, information.astype(np.float32))


def weighed(counted: Iterable[Counted], weighting: str, scratch: Scratch) -> Iterator[Weighed]:
    """From the shards of all terms in order. They wait on disk until the totals are known."""
    waiting: Pages[Counted] = scratch.pages()
    row_totals = [np.zeros(0)]
    row_masses: list[Array] = [np.zeros(0)]
    for shard in counted:
        waiting.append(shard)
        row_totals.append(_row_totals(shard))
        row_masses.append(np.bincount(arrays.row_ids(shard.mass), shard.mass.data, shard.mass.shape[0]))
    totals = np.concatenate(row_totals)
    total = totals.sum()
    whole_mass = np.concatenate(row_masses).sum() or 1
    del row_totals, row_masses

    for shard in waiting:
        counts = _counts(shard, totals, total)
        weights = counts.mass / whole_mass if weighting == "frequency" else weigh(counts, weighting)
        weights = weights.astype(np.float32)
        stored = Stored(
            subject=shard.terms.start + shard.mass.indptr.searchsorted(shard.stored, side="right") - 1,
            object=shard.mass.indices[shard.stored],
            weight=weights[shard.stored],
            pmi=counts.pmi[shard.stored],
            support=shard.counts[shard.stored],
            sources=shard.sources,
        )
        yield Weighed(shard.terms, arrays.with_values(shard.mass, weights), stored)


def corpus_matrix(incidence: Incidence, f: str | Rate = "pmi", a: Combine = np.multiply) -> Matrix:
    """The whole terms-by-terms matrix in memory. `f` sees all the statements at once."""
    never = np.iinfo(np.int32).max  # as the least support, since no edges are wanted
    parts = [count_pairs(terms, incidence, never) for terms in shards(incidence, Scratch())]
    nothing = np.zeros(0, np.int32)
    mass = arrays.stack([part.mass for part in parts], incidence.terms)
    counts = np.concatenate([nothing, *(part.counts for part in parts)])
    del parts
    whole = Counted(slice(0, incidence.terms), mass, counts, nothing, nothing)
    totals = _row_totals(whole)
    mass.data = weigh(_counts(whole, totals, totals.sum()), f, a).astype(np.float32, copy=False)
    mass.eliminate_zeros()
    return mass
