"""The corpus tensor, whole or around some terms, for users' own analyses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.scratch import Scratch
from analytics.statements.cooccurrence import corpus_matrix
from analytics.statements.predicates import is_symmetric, label, of_label
from analytics.statements.tensor import RELATED_TO, Combine, Rate, Tensor
from kb.build.pull import Trust, corpus_weight, source_tensor, stored_mentions
from kb.build.statements import delete_rejected, rejected_pairs, typed_statements
from kb.facts import articles, works
from kb.facts.terms import find_term, names_of, roots
from kb.graph.store import Store, batches
from kb.runtime.cache import Settings

if TYPE_CHECKING:
    import networkx


class Edge(NamedTuple):
    subject: str
    predicate: str
    object: str
    weight: float
    symmetric: bool
    negated: bool


Touching = Callable[[set[str]], list[Edge]]  # gives the statements that have one of these terms at either end


class WholeTensor(NamedTuple):
    tensor: Tensor
    symmetric: Array  # which cells have a mirror image among the others

    def edges(self, cells: Iterable[int] | None = None) -> list[Edge]:
        """Of these cells or of all, with each symmetric statement once."""
        tensor = self.tensor
        found = []
        for cell in range(len(tensor.s)) if cells is None else cells:
            symmetric = bool(self.symmetric[cell])
            if symmetric and tensor.s[cell] > tensor.o[cell]:
                continue
            subject = tensor.terms[tensor.s[cell]]
            obj = tensor.terms[tensor.o[cell]]
            predicate, negated = of_label(tensor.predicates[tensor.p[cell]])
            found.append(Edge(subject, predicate, obj, float(tensor.values[cell]), symmetric, negated))
        return found

    def touching(self, ids: set[str]) -> list[Edge]:
        wanted = np.array([term in ids for term in self.tensor.terms], bool)
        return self.edges(np.flatnonzero(wanted[self.tensor.s] | wanted[self.tensor.o]))


def whole(store: Store, corpus: str | None, w: Trust | None, f: str | Rate | None, a: Combine | None) -> WholeTensor:
    """From MENTIONS, CLAIMS and STATES: with the rare statements, and without the rejected ones."""
    settings = Settings.of(store.marker())
    ids = works.one_of_each(store, articles.ids_in(store, corpus))
    mentions = list(stored_mentions(store, ids))
    source = source_tensor(store, ids, mentions, None, Scratch(), corpus, w or corpus_weight)
    number = {term: i for i, term in enumerate(source.terms)}
    text = corpus_matrix(source.incidence, f or settings.text_weighting, a or np.multiply)
    extracted, imported = typed_statements(source, arrays.row_maxima(text), settings, f, a)
    delete_rejected(text, slice(0, len(number)), rejected_pairs(source))

    mirrored = [(o, p, s, weight) for s, p, o, weight in extracted.tensor.cells() if is_symmetric(p)]
    typed = [*extracted.tensor.cells(), *mirrored, *imported.tensor.cells()]
    from_text = len(typed) - len(imported.sources)
    predicates = sorted({RELATED_TO, *extracted.tensor.predicates, *imported.tensor.predicates})
    predicate_number = {predicate: i for i, predicate in enumerate(predicates)}
    tensor = Tensor(
        list(number),
        predicates,
        s=np.append(arrays.row_ids(text), np.array([number[cell[0]] for cell in typed], int)),
        p=np.append(
            np.full(text.nnz, predicate_number[RELATED_TO]),
            np.array([predicate_number[cell[1]] for cell in typed], int),
        ),
        o=np.append(text.indices, np.array([number[cell[2]] for cell in typed], int)),
        values=np.append(text.data, [cell[3] for cell in typed]),
    )
    typed_symmetric = [place < from_text and is_symmetric(cell[1]) for place, cell in enumerate(typed)]
    return WholeTensor(tensor, np.append(np.ones(text.nnz, bool), np.array(typed_symmetric, bool)))


def _touching_stored(store: Store, ids: set[str]) -> list[Edge]:
    found = []
    for page in batches(sorted(ids), 500):
        found += [Edge(*record) for record in store.records("claims.edges_around", ids=page)]
    return found


def _both_directions(edges: Iterable[Edge]) -> Iterator[Edge]:
    for edge in edges:
        yield edge
        if edge.symmetric:
            yield edge._replace(subject=edge.object, object=edge.subject)


def neighbourhood(touching: Touching, seeds: set[str], hops: int) -> list[Edge]:
    """The statements within `hops` steps of the seeds; with 0, those among the seeds."""
    if not hops:
        return sorted({edge for edge in touching(seeds) if {edge.subject, edge.object} <= seeds})
    found: set[Edge] = set()
    seen = set(seeds)
    frontier = seeds
    for _ in range(hops):
        found.update(touching(frontier))
        frontier = {term for edge in found for term in (edge.subject, edge.object)} - seen
        seen |= frontier
    return sorted(found)


class Selection(NamedTuple):
    """A neighbourhood comes from the STATEMENT edges, unless a corpus or a weighting asks for other cells."""

    terms: Sequence[str] = ()
    hops: int = 1
    subtree: str | None = None
    corpus: str | None = None
    w: Trust | None = None
    f: str | Rate | None = None
    a: Combine | None = None

    def _whole(self, store: Store) -> WholeTensor:
        return whole(store, self.corpus, self.w, self.f, self.a)

    def _seeds(self, store: Store) -> set[str]:
        names = [self.terms] if isinstance(self.terms, str) else self.terms
        seeds = {find_term(store, name)["id"] for name in names}
        if self.subtree:
            seeds.update(store.value("lookup.subtree", ids=roots(store, self.subtree)))
        return seeds

    def edges(self, store: Store) -> list[Edge]:
        if not (self.terms or self.subtree):
            return self._whole(store).edges()
        seeds = self._seeds(store)
        if self.corpus or self.w or self.f or self.a:
            return neighbourhood(self._whole(store).touching, seeds, self.hops)
        return neighbourhood(partial(_touching_stored, store), seeds, self.hops)

    def tensor(self, store: Store) -> Tensor:
        if not (self.terms or self.subtree):
            return self._whole(store).tensor
        edges = _both_directions(self.edges(store))
        return Tensor.of(
            (edge.subject, label(edge.predicate, edge.negated), edge.object, edge.weight) for edge in edges
        )


def network(store: Store, edges: Sequence[Edge]) -> "networkx.MultiDiGraph[Any]":
    """A symmetric statement is an edge in each direction, so that directed algorithms can follow it both ways."""
    import networkx

    graph: networkx.MultiDiGraph[Any] = networkx.MultiDiGraph()
    names = names_of(store, sorted({edge.subject for edge in edges} | {edge.object for edge in edges}))
    graph.add_nodes_from((term, {"name": name}) for term, name in names.items())
    for edge in _both_directions(edges):
        attributes = edge._asdict()
        graph.add_edge(attributes.pop("subject"), attributes.pop("object"), **attributes)
    return graph
