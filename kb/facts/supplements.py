"""Loading supplementary concepts. A file that holds nearly all of the loaded ones replaces them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from analytics.mesh.names import Names
from kb.facts import mesh
from kb.graph import edges
from kb.graph.store import Store
from loaders.records import Supplement

_NLM_ID = re.compile(r"C\d{6}(\d{3})?")  # a concept with any other id is the user's own
_CREATED_AT_ONCE = 20_000  # each transaction makes a segment of the names' index, and merging many took long


class SupplementLoader:
    """Takes the concepts of one file, or of one call, a batch at a time.

    A new concept is written with its MAPPED_TO edges. If it `met_stored_concepts`, `mesh.link_supplements` must follow.
    """

    def __init__(self, store: Store, from_file: bool) -> None:
        self.store = store
        self.from_file = from_file
        self.given_ids: set[str] = set()
        self.met_stored_concepts = False

    @cached_property
    def _headings(self) -> Names:
        return Names(mesh.headings(self.store))

    def load(self, records: Sequence[Supplement]) -> Counter[str]:
        rows = {concept.id: _properties(concept) for concept in records}
        self.given_ids.update(rows)
        changed = []
        for stored in self.store.value("mesh.some_supplements", ids=list(rows)):
            self.met_stored_concepts = True
            row = rows.pop(stored["id"])
            if stored["active"] and not self.from_file and _NLM_ID.fullmatch(stored["id"]):
                row = _with_users_names(stored, row)
            if not (stored["active"] and row.items() <= stored.items()):
                changed.append(row)
        self.store.write_rows("mesh.write_supplements", changed, mesh.CHANGED)
        new = map(self._with_edges, rows.values())
        self.store.write_rows("mesh.create_supplements", new, mesh.CHANGED, size=_CREATED_AT_ONCE)
        return Counter({"supplementary concepts": len(records)})

    def _with_edges(self, properties: dict[str, Any]) -> list[Any]:
        heading_ids = mesh.mapped_ids(properties["mappedTo"], self._headings)
        given = {name: value for name, value in properties.items() if value is not None}
        return [given | {"_mapped_to": edges.digest_of(mesh.edges_to(heading_ids))}, heading_ids]

    def retire_the_others(self) -> Counter[str]:
        """If this was a new year. `delete_unused` ends the job."""
        if not self.met_stored_concepts:
            return Counter()
        stored = set(filter(_NLM_ID.fullmatch, self.store.value("mesh.supplement_ids")))
        if len(stored & self.given_ids) < mesh.REPLACES_FROM * len(stored):
            return Counter()
        dropped = sorted(stored - self.given_ids)
        self.store.write_rows("mesh.retire_supplements", dropped, mesh.CHANGED, size=mesh.DELETED_AT_ONCE)
        return Counter({"dropped supplementary concepts": len(dropped)})


def delete_unused(store: Store) -> None:
    """Delete the retired concepts that no fact of the user's needs. Imported statements must have moved off them."""
    store.write_rows("mesh.delete_terms", store.value("mesh.unused_supplements"), size=mesh.DELETED_AT_ONCE)


def _properties(concept: Supplement) -> dict[str, Any]:
    return {
        "id": concept.id,
        "name": concept.name,
        "synonyms": concept.synonyms,
        "mappedTo": concept.mapped_to,
        "scopeNote": concept.scope_note or None,
        "actions": concept.actions or None,
    }


def _with_users_names(stored: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """NLM's fields stay as they are, and what the user calls the concept joins their synonyms."""
    known = {stored["name"], *(stored["synonyms"] or [])}
    names = [*(stored["localSynonyms"] or []), given["name"], *given["synonyms"]]
    local_synonyms = [name for name in dict.fromkeys(names) if name not in known]
    return {"id": stored["id"], "localSynonyms": local_synonyms or None}
