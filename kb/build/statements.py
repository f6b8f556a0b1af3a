"""From the source tensor to the corpus tensor, a shard of terms at a time, and to the models that are made of it."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from analytics import arrays, storage
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.distributional import Distribution
from analytics.scratch import Pages, Scratch
from analytics.statements import cooccurrence
from analytics.statements.contexts import Contexts
from analytics.statements.cooccurrence import SOURCES, Stored
from analytics.statements.incidence import Incidence, Mentioned
from analytics.statements.source_lists import Listings, SourceLists
from analytics.statements.tensor import RELATED_TO, Combine, Rate, Summed, scale_to_text, sum_sources
from analytics.statements.term_ids import TermIds
from kb.build.pull import SourceTensor, source_tensor
from kb.graph.store import Store
from kb.runtime.cache import Models, Settings
from kb.runtime.progress import stage
from kb.runtime.workers import Saved, Workers


@dataclass
class Corpus:
    """The corpus tensor, as far as it is still to be written."""

    vocabulary: Vocabulary
    articles: list[str]
    source: SourceTensor
    text: Pages[Stored]
    extracted: Summed
    imported: Summed


def typed_statements(
    source: SourceTensor, strongest: Array, settings: Settings, f: str | Rate | None = None, a: Combine | None = None
) -> tuple[Summed, Summed]:
    """The extracted and the imported statements.

    With the default weighting, each kind is scaled to the text, of which `strongest` has each term's largest weight.
    """
    extracted = sum_sources(source.extracted, f or "count", a or np.multiply)
    imported = sum_sources(source.imported, f or settings.imported_weighting, a or np.multiply)
    if f is None and a is None:
        to_scale = [extracted, imported] if settings.imported_weighting == "frequency" else [extracted]
        for summed in to_scale:
            numbers = source.terms.numbers(summed.tensor.terms)
            scale_to_text(summed.tensor, strongest[list(numbers.values())])
    return extracted, imported


def rejected_pairs(source: SourceTensor) -> list[tuple[int, int]]:
    """The terms' numbers, both ways round, of each `related_to` statement that a curator rejected."""
    pairs = []
    for (subject, predicate, obj), verdict in source.verdicts.items():
        numbers = source.terms.numbers([subject, obj])
        if predicate == RELATED_TO and verdict == "rejected" and len(numbers) == 2:
            pairs += [(numbers[subject], numbers[obj]), (numbers[obj], numbers[subject])]
    return pairs


def delete_rejected(text: Matrix, terms: slice, rejected: list[tuple[int, int]]) -> None:
    """Take those pairs out of these terms' rows of a terms-by-terms matrix."""
    for subject, obj in rejected:
        if terms.start <= subject < terms.stop:
            columns, weights = arrays.row(text, subject - terms.start)
            weights[columns == obj] = 0
    text.eliminate_zeros()


def _weighed(workers: Workers, models: Models, incidence: Incidence) -> Iterator[cooccurrence.Weighed]:
    settings = Settings(**models.build.settings)
    scratch = models.scratch()
    with tempfile.TemporaryDirectory(dir=models.root, ignore_cleanup_errors=True) as folder:
        storage.save(incidence, Path(folder))
        shared = Saved(storage.load, (Incidence, Path(folder)))
        shards = cooccurrence.shards(incidence, scratch)
        counted = workers.map(cooccurrence.count_pairs, shards, shared, settings.min_support)
        yield from cooccurrence.weighed(counted, settings.text_weighting, scratch)


def compute(store: Store, workers: Workers, models: Models, ids: list[str], mentions: Pages[Mentioned]) -> Corpus:
    """From these articles and their mentions. Saves the Contexts, the SourceLists and the papers' Distribution."""
    settings = Settings(**models.build.settings)
    vocabulary = models.get(Vocabulary)
    scratch = models.scratch()
    with stage("Weighing statements", "pairs") as progress:
        source = source_tensor(store, ids, mentions, list(vocabulary.number), scratch)
        terms = source.terms
        rejected = rejected_pairs(source)
        strongest = np.zeros(len(terms), np.float32)
        text: Pages[Matrix] = scratch.pages()
        stored: Pages[Stored] = scratch.pages()
        for shard in _weighed(workers, models, source.incidence):
            strongest[shard.terms] = arrays.row_maxima(shard.matrix)
            progress.done += shard.matrix.nnz // 2
            delete_rejected(shard.matrix, shard.terms, rejected)
            text.append(shard.matrix)
            stored.append(shard.stored)

        extracted, imported = typed_statements(source, strongest, settings)
        models.save(Contexts.of(vocabulary, terms, source.incidence, text, extracted.tensor, imported.tensor, scratch))
        listings = chain(map(Listings.of, stored), [_listings(extracted, terms, ids)])
        models.save(SourceLists.of(ids, terms, listings, scratch))
        # The papers' methods know no typed statements from text, and weigh imported ones as the paper does.
        rows = _distribution_rows(text, sum_sources(source.imported, settings.imported_weighting), terms, scratch)
        models.save(Distribution(vocabulary.size, terms.hashes, terms.number_of_hash, rows))
    return Corpus(vocabulary, ids, source, stored, extracted, imported)


def _listings(extracted: Summed, terms: TermIds, ids: list[str]) -> Listings:
    term_number = terms.numbers(extracted.tensor.terms)
    article_number = {article_id: number for number, article_id in enumerate(ids)}
    entries = [
        (term_number[subject], term_number[obj], article_number[source])
        for (subject, _, obj, _), sources in zip(extracted.tensor.cells(), extracted.sources)
        for source in sources[:SOURCES]
    ]
    return Listings(*np.array(entries, np.int32).reshape(-1, 3).T)


def _imported_cells(imported: Summed, terms: TermIds) -> Matrix:
    """s/<p,o> of the imported statements. Its first columns are those of `related_to`."""
    cells = list(imported.tensor.cells())
    number = terms.numbers(imported.tensor.terms)
    added = sorted({(predicate, obj) for _, predicate, obj, _ in cells if predicate != RELATED_TO})
    added_column = {pair: i for i, pair in enumerate(added, len(terms))}
    rows = [number[subject] for subject, _, _, _ in cells]
    columns = [added_column.get((predicate, obj), number[obj]) for _, predicate, obj, _ in cells]
    return arrays.matrix(rows, columns, imported.tensor.values, (len(terms), len(terms) + len(added)))


def _distribution_rows(text: Pages[Matrix], imported: Summed, terms: TermIds, scratch: Scratch) -> Matrix:
    """s/<p,o> of both kinds of statement, with rows of unit length."""
    of_imported = _imported_cells(imported, terms)
    width = of_imported.shape[1]

    def blocks() -> Iterator[Matrix]:
        start = 0
        for block in text:
            rows = slice(start, start + block.shape[0])
            widened = sparse.csr_matrix((block.data, block.indices, block.indptr), shape=(block.shape[0], width))
            yield arrays.unit_rows(widened + of_imported[rows])
            start = rows.stop

    return scratch.stacked(blocks(), width)
