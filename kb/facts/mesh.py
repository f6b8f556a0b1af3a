"""The vocabulary as the graph holds it: reading it back, and keeping its tree and its mappings in step.

descriptors.py and supplements.py load NLM's files into it, and vocabulary.py the user's own terms.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from analytics.mesh.names import Names
from analytics.mesh.tree import places
from kb.graph import edges
from kb.graph.store import Store, facts_changed
from loaders.errors import InputError
from loaders.records import Heading, Qualifier, Supplement, digest

REPLACES_FROM = 0.9  # the share of the loaded terms that a file must hold to replace them
CHANGED = facts_changed("MeSH changed", mesh=True)
DELETED_AT_ONCE = 200  # terms in a transaction: one may have thousands of derived edges

LOCAL_BRANCH = "X"  # starts each part of a tree number that is ours; MeSH has no such category
_MOST_PLACES = 500  # tree numbers of one local heading; a heading of NLM's has at most a few dozen
_MOST_LEVELS = 50  # MeSH has 13


@dataclass
class StoredHeading:
    """A heading's node: NLM's, retired, or the user's own."""

    id: str
    name: str
    synonyms: list[str] = field(default_factory=list)
    tree_numbers: list[str] = field(default_factory=list)
    scope_note: str = ""
    qualifiers: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    ancestors: list[str] = field(default_factory=list)
    former_names: list[str] = field(default_factory=list)
    local_synonyms: list[str] = field(default_factory=list)
    under: list[str] = field(default_factory=list)  # a local heading's parents, from which its tree numbers follow
    uri: str = ""  # a local heading's, if its file gave one
    file: str = ""  # the name of the file that gave a local heading
    is_local: bool = False
    is_retired: bool = False

    @staticmethod
    def of_node(node: Mapping[str, Any]) -> "StoredHeading":
        return StoredHeading(**{name: node[key] for name, key in _PROPERTY_OF_FIELD.items() if node[key]})

    def properties(self) -> dict[str, Any]:
        """Empty fields are None, which deletes the property, but for the lists that every heading has."""
        properties = {key: getattr(self, name) or None for name, key in _PROPERTY_OF_FIELD.items()}
        del properties["local"], properties["retired"]  # these are labels
        return properties | {"synonyms": self.synonyms, "treeNumbers": self.tree_numbers, "ancestors": self.ancestors}

    def as_heading(self) -> Heading:
        synonyms = self.synonyms + self.local_synonyms
        return Heading(self.id, self.name, synonyms, self.tree_numbers, self.scope_note, self.qualifiers, self.actions)


_PROPERTY_OF_FIELD = {
    "id": "id",
    "name": "name",
    "synonyms": "synonyms",
    "tree_numbers": "treeNumbers",
    "scope_note": "scopeNote",
    "qualifiers": "qualifiers",
    "actions": "actions",
    "ancestors": "ancestors",
    "former_names": "formerNames",
    "local_synonyms": "localSynonyms",
    "under": "under",
    "uri": "uri",
    "file": "file",
    "is_local": "local",
    "is_retired": "retired",
}

Headings = dict[str, StoredHeading]  # by id


# Reading


def stored_headings(store: Store) -> Headings:
    """In the order of their ids, the retired terms too."""
    return {node["id"]: StoredHeading.of_node(node) for node in store.column("mesh.headings")}


def active(stored: Headings) -> Headings:
    return {heading.id: heading for heading in stored.values() if not heading.is_retired}


def headings(store: Store) -> list[Heading]:
    """NLM's and the user's own, each with the user's synonyms among its own."""
    return [heading.as_heading() for heading in active(stored_headings(store)).values()]


def supplements(store: Store) -> list[Supplement]:
    """With `mapped_to` as it was given."""
    return [
        Supplement(concept_id, name, synonyms, mapped_to, actions=actions)
        for concept_id, name, synonyms, mapped_to, actions in store.value("mesh.supplements")
    ]


def qualifiers(store: Store) -> list[Qualifier]:
    """Those of NLM's qualifier file, if one was loaded."""
    return [Qualifier(*row) for row in store.records("mesh.qualifiers")]


def names_among(stored: Iterable[StoredHeading]) -> Names:
    """Finds a heading also by a name that it had before it was renamed or retired."""
    current = []
    former = []
    retired = []
    for heading in stored:
        former += [(name, heading.id) for name in heading.former_names]
        if heading.is_retired:
            retired.append((heading.name, heading.id))
        else:
            current.append(heading.as_heading())
    return Names(current, former + retired)


def indexing_names(store: Store) -> Names:
    """For articles' indexing, which may be of an earlier year of MeSH."""
    return names_among(stored_headings(store).values())


def mapped_ids(mapped_to: Sequence[str], names: Names) -> list[str]:
    """The headings among these ids or names."""
    return sorted({heading_id for given in mapped_to if (heading_id := names.find(given))})


# Writing


def write_headings(store: Store, wanted: Headings, stored: Headings) -> None:
    """Make `wanted` the active headings, and retire the others. Only what differs from `stored` is written."""
    wanted = _with_local_numbers(wanted)
    tree = places([wanted[heading_id].as_heading() for heading_id in sorted(wanted)])
    rows = []
    for heading_id, place in tree.items():
        heading = replace(wanted[heading_id], ancestors=place.ancestors, is_retired=False)
        if heading != stored.get(heading_id):
            rows.append({"properties": heading.properties(), "local": heading.is_local})
    store.write_rows("mesh.write_headings", rows, CHANGED)
    retired = sorted(active(stored).keys() - wanted.keys())
    store.write_rows("mesh.retire", retired, CHANGED, size=DELETED_AT_ONCE)
    edges.sync(store, edges.CHILD_OF, ((key, edges_to(place.parents)) for key, place in tree.items()))
    edges.sync(store, edges.SIBLING_OF, ((key, edges_to(place.siblings)) for key, place in tree.items()))


def link_headings(store: Store) -> None:
    """Give the stored headings their places in the tree."""
    stored = stored_headings(store)
    write_headings(store, active(stored), stored)


def link_supplements(store: Store) -> None:
    """Write MAPPED_TO, whichever of the two files came first."""
    if mappings := store.value("mesh.mappings"):
        names = Names(headings(store))
        links = ((concept_id, edges_to(mapped_ids(mapped_to, names))) for concept_id, mapped_to in mappings)
        edges.sync(store, edges.MAPPED_TO, links)


def edges_to(ids: Iterable[str]) -> edges.Edges:
    return [[target] for target in ids]


def _with_local_numbers(wanted: Headings) -> Headings:
    """A local heading gets a tree number below each of its parents', so it moves with them from year to year.

    One with no parent is the top of a branch, unless the user gave it tree numbers.
    """
    to_number: dict[str, list[str]] = {}  # with the parents of each
    for heading in wanted.values():
        if heading.is_local and (heading.under or not heading.tree_numbers):
            to_number[heading.id] = [parent for parent in heading.under if parent in wanted]
    try:
        parents_first = [key for key in TopologicalSorter(to_number).static_order() if key in to_number]
    except CycleError as error:
        circle = " > ".join(wanted[key].name for key in error.args[1])
        raise InputError(f"A term cannot lie below itself: {circle}") from None

    numbered = dict(wanted)
    for heading_id in parents_first:
        own_part = LOCAL_BRANCH + digest(heading_id)[:10].upper()
        above = {number for parent in to_number[heading_id] for number in numbered[parent].tree_numbers}
        if len(above) > _MOST_PLACES or any(number.count(".") + 1 >= _MOST_LEVELS for number in above):
            raise InputError(
                f"{wanted[heading_id].name!r} would have over {_MOST_PLACES} places in the tree, "
                f"or lie more than {_MOST_LEVELS} levels deep"
            )
        numbers = [f"{number}.{own_part}" for number in sorted(above)] or [own_part]
        numbered[heading_id] = replace(wanted[heading_id], tree_numbers=numbers)
    return numbered
