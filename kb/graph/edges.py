"""Keeping a family of edges equal to what it should be, by writing only the nodes that differ."""

import hashlib
import marshal
from array import array
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

import cypher
from analytics import arrays
from analytics.text.words import hash64
from kb.graph.store import Store, batches
from kb.runtime.workers import in_background

BATCH = 20_000  # edges in a transaction
_LEAST_COST = 10  # a node counts as so many edges, since its old ones have to be deleted
_PLAIN_MARSHAL = 2  # the last version that writes equal values alike, whether or not they are one object


@dataclass(frozen=True)
class Family:
    """The edges of one type. An edge is a list: its target's id, then `properties` in order.

    `finding` names the statement of edges.cypher that finds a target.
    """

    type: str
    owner: str
    target: str
    properties: tuple[str, ...] = ()
    finding: str = "stored_target"

    def statement(self, name: str) -> str:
        """A statement of edges.cypher, for this family."""
        properties = [f"{key}: edge[{place}]" for place, key in enumerate(self.properties, start=1)]
        return cypher.statement(
            f"edges.{name}",
            type=self.type,
            owner=self.owner,
            digest="_" + self.type.lower(),
            properties=", ".join(properties),
            finding=cypher.statement(f"edges.{self.finding}", target=self.target),
        )


CHILD_OF = Family("CHILD_OF", "Term", "Term")
SIBLING_OF = Family("SIBLING_OF", "Term", "Term")
MAPPED_TO = Family("MAPPED_TO", "Term", "Term")
MENTIONS = Family("MENTIONS", "Article", "Term", ("count", "sentences"), finding="term_or_new_phrase")
SIMILAR_TO = Family("SIMILAR_TO", "Term", "Term", ("cosine",))
RELATED_TO = Family("RELATED_TO", "Article", "Article", ("score", "rank"))

Edges = Sequence[list[Any]]  # the driver sends lists several times as fast as tuples


def digest_of(edges: Edges, properties: dict[str, Any] | None = None) -> str | None:
    """What a node carries once it has these edges and properties."""
    if not (edges or properties):
        return None
    content = marshal.dumps([edges, properties], _PLAIN_MARSHAL)
    return f"{hashlib.sha1(content, usedforsecurity=False).hexdigest()[:16]}:{len(edges)}"


class Owned(NamedTuple):
    """A node's edges of one family, and the properties of its own that are written along with them."""

    id: str
    digest: str | None
    edges: Edges
    properties: dict[str, Any]

    @staticmethod
    def of(node: str, edges: Edges, properties: dict[str, Any] | None = None) -> "Owned":
        return Owned(node, digest_of(edges, properties), edges, properties or {})


class Writer:
    """`put` nodes, then `finish`. A node's edges are replaced, unless it has the same ones already."""

    def __init__(self, store: Store, family: Family) -> None:
        self.store = store
        self.family = family
        self.written = 0
        self._batch: list[Owned] = []
        self._batch_cost = 0
        self._writing: Future[None] | None = None

    def put(self, node: str, edges: Edges) -> None:
        self.put_all([Owned.of(node, edges)])

    def put_all(self, nodes: Iterable[Owned]) -> None:
        for node in nodes:
            self._batch.append(node)
            self._batch_cost += max(len(node.edges), _LEAST_COST)
            if self._batch_cost >= BATCH:
                self._flush()

    def finish(self) -> int:
        """Says how many edges were written."""
        self._flush()
        self._wait_for_last_batch()
        return self.written

    def _flush(self) -> None:
        """Start writing the batch. The next one is gathered meanwhile."""
        batch = self._batch
        self._batch = []
        self._batch_cost = 0
        if batch:
            self._wait_for_last_batch()
            self._writing = in_background(lambda: self._write(batch))

    def _wait_for_last_batch(self) -> None:
        if self._writing:
            self._writing.result()

    def _write(self, batch: list[Owned]) -> None:
        [[digests]] = self.store.run(self.family.statement("digests"), {"ids": [node.id for node in batch]})
        stored = dict(digests)
        changed = [node for node in batch if node.digest != stored.get(node.id)]
        if not changed:
            return
        targets = sorted({edge[0] for node in changed for edge in node.edges})
        to_create = {
            "rows": list(map(list, changed)),
            "targets": targets,
            "places": {target: place for place, target in enumerate(targets)},
        }
        self.store.write(
            (self.family.statement("clear"), {"ids": [node.id for node in changed if node.id in stored]}),
            (self.family.statement("create"), to_create),
        )
        self.written += sum(len(node.edges) for node in changed)


def sync(store: Store, family: Family, nodes: Iterable[tuple[str, Edges]]) -> int:
    """Give these nodes these edges, and delete the family's other edges. Says how many were written."""
    [[had_edges]] = store.run(family.statement("any"), {})
    writer = Writer(store, family)
    hashes = array("Q")
    for node, edges in nodes:
        writer.put(node, edges)
        hashes.append(hash64(node))
    if had_edges:
        for node in list(_other_owners(store, family, np.sort(np.array(hashes, np.uint64)))):
            writer.put(node, [])
    return writer.finish()


def _other_owners(store: Store, family: Family, hashes: arrays.Array) -> Iterator[str]:
    """The nodes that have edges of the family, and whose ids have none of these sorted hashes."""
    owners = (owner for [owner] in store.run(family.statement("owners"), {}))
    for page in batches(owners, BATCH):
        is_other = arrays.find(hashes, np.fromiter(map(hash64, page), np.uint64)) < 0
        yield from compress(page, is_other.tolist())
