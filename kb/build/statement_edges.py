"""The cells of the corpus tensor as STATEMENT edges."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from analytics.statements.cooccurrence import SOURCES, Stored
from analytics.statements.predicates import is_symmetric, of_label, statement_key
from analytics.statements.tensor import RELATED_TO
from kb.build.statements import Corpus
from kb.graph import edges
from kb.graph.store import Store
from kb.runtime.progress import stage

# The edges of `related_to` from text, of which there are millions, stop after "symmetric" unless they have a verdict.
STATEMENT = edges.Family(
    "STATEMENT",
    "Term",
    "Term",
    (
        *("predicate", "weight", "pmi", "support", "sources", "symmetric"),
        *("verdict", "origin", "negated", "hedged", "confidence"),
    ),
)
StatementEdge = list[Any]  # the object's id, then those properties


def _typed_edges(corpus: Corpus) -> dict[str, list[StatementEdge]]:
    by_subject = defaultdict(list)
    for origin, summed in (("text", corpus.extracted), ("imported", corpus.imported)):
        details = zip(summed.counts.pmi.tolist(), summed.sources, summed.hedged, summed.confidence)
        for (subject, label, obj, weight), (pmi, sources, hedged, confidence) in zip(summed.tensor.cells(), details):
            predicate, negated = of_label(label)
            symmetric = origin == "text" and is_symmetric(label)
            verdict = corpus.source.verdicts.get(statement_key(subject, label, obj))
            edge = [obj, predicate, weight, pmi, len(sources), sources[:SOURCES], symmetric]
            by_subject[subject].append([*edge, verdict, origin, negated, hedged, confidence])
    return by_subject


def _cooccurrence_edges(corpus: Corpus, shard: Stored) -> Iterator[tuple[str, list[StatementEdge]]]:
    terms = corpus.source.terms
    object_numbers, object_places = np.unique(shard.object, return_inverse=True)
    object_ids = terms.ids(object_numbers)
    source_bounds = np.append(0, np.cumsum(np.minimum(shard.support, SOURCES)))
    subjects, starts = np.unique(shard.subject, return_index=True)
    ends = [*starts[1:].tolist(), len(shard.subject)]
    for subject, start, end in zip(terms.ids(subjects), starts.tolist(), ends):
        numbers = shard.sources[source_bounds[start] : source_bounds[end]].tolist()
        sources = [corpus.articles[number] for number in numbers]
        cuts = (source_bounds[start : end + 1] - source_bounds[start]).tolist()
        columns = [column[start:end].tolist() for column in (object_places, shard.weight, shard.pmi, shard.support)]
        found = [
            [object_ids[obj], RELATED_TO, weight, pmi, support, sources[first:last], True]
            for obj, weight, pmi, support, first, last in zip(*columns, cuts, cuts[1:])
        ]
        yield subject, found


def _with_verdicts(
    subject: str, found: list[StatementEdge], verdicts: Mapping[tuple[str, str, str], str]
) -> Iterator[StatementEdge]:
    for edge in found:
        verdict = verdicts.get(statement_key(subject, RELATED_TO, edge[0]))
        if verdict != "rejected":
            yield [*edge, verdict] if verdict else edge


def _statement_edges(corpus: Corpus) -> Iterator[tuple[str, list[StatementEdge]]]:
    typed = _typed_edges(corpus)
    verdicts = corpus.source.verdicts
    judged_terms = {term for subject, _, obj in verdicts for term in (subject, obj)}
    for shard in corpus.text:
        for subject, found in _cooccurrence_edges(corpus, shard):
            if subject in judged_terms:
                found = list(_with_verdicts(subject, found, verdicts))
            yield subject, found + typed.pop(subject, [])
    yield from typed.items()


def write_statements(store: Store, corpus: Corpus) -> None:
    with stage("Writing statements", "edges") as progress:
        progress.done = edges.sync(store, STATEMENT, _statement_edges(corpus))
