"""MeSH as the methods need it: numbered terms, their hierarchy, and the means to find them in text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh import qualifiers
from analytics.mesh.names import is_nlm_heading_id
from analytics.mesh.tree import places
from analytics.text.lexicon import NAME, SYNONYM, Lexicon
from analytics.text.overlap import NameIndex
from analytics.text.words import hash64
from loaders.records import PROVISIONAL, Heading, Supplement

CATEGORIES = "ABCDEFGHIJKLMNVZ"  # the letters with which tree numbers start
_LAST_FOUNDING_ID = 15_000  # ids up to about this one were given at once, in the order of the alphabet


@dataclass
class Vocabulary:
    """Terms are numbered by id: the `size` headings first, then the supplementary concepts."""

    size: int
    ids: list[str]
    names: list[str]
    id_hashes: Array
    parents: Matrix  # headings by headings, as are the next two
    siblings: Matrix
    ancestors: Matrix
    mapped: Matrix  # terms by headings: a heading to itself, a supplement to those it maps to
    actions: Matrix  # terms by headings: a substance to its pharmacological actions
    allowable: Array  # headings by qualifiers
    categories: Array  # headings by CATEGORIES
    depth: Array  # of a heading's shallowest place in the tree, from 0
    newness: Array  # of each heading
    is_local: Array  # which headings are a user's own
    lexicon: Lexicon
    name_index: NameIndex
    definitions: Matrix  # headings by the stems of `name_index`

    @staticmethod
    def of(headings: Iterable[Heading], supplements: Iterable[Supplement] = ()) -> "Vocabulary":
        """`mapped_to` holds ids here."""
        headings = sorted(headings, key=lambda term: term.id)
        supplements = sorted(supplements, key=lambda term: term.id)
        terms: list[Heading | Supplement] = [*headings, *supplements]
        number = {heading.id: i for i, heading in enumerate(headings)}
        tree = list(places(headings).values())
        later_siblings = incidence([place.siblings for place in tree], number)
        name_index = NameIndex.of(headings)
        return Vocabulary(
            size=len(headings),
            ids=[term.id for term in terms],
            names=[term.name for term in terms],
            id_hashes=np.array([hash64(term.id) for term in terms], np.uint64),
            parents=incidence([place.parents for place in tree], number),
            siblings=later_siblings + later_siblings.T,
            ancestors=incidence([place.ancestors for place in tree], number),
            mapped=incidence([[h.id] for h in headings] + [s.mapped_to for s in supplements], number),
            actions=incidence([term.actions for term in terms], number),
            allowable=qualifiers.allowable(headings),
            categories=_categories(headings),
            depth=np.array([_depth(heading) for heading in headings], np.int8),
            newness=np.array([_newness(heading) for heading in headings], np.float32),
            is_local=np.array([_is_local(heading) for heading in headings], bool),
            lexicon=Lexicon.of([*_entries(headings, 0), *_entries(supplements, len(headings))]),
            name_index=name_index,
            definitions=name_index.definitions(headings),
        )

    @cached_property
    def number(self) -> dict[str, int]:
        """The number of each heading's id."""
        return dict(zip(self.ids, range(self.size)))

    @cached_property
    def children(self) -> Matrix:
        return sparse.csr_matrix(self.parents.T)

    @cached_property
    def heading_actions(self) -> Matrix:
        return self.actions[: self.size]

    def under(self, headings: Sequence[int]) -> Array:
        """Which headings are these, or lie below them."""
        chosen = np.zeros(self.size, np.float32)
        chosen[list(headings)] = 1
        return chosen + self.ancestors @ chosen > 0


def incidence(lists: Sequence[Iterable[str]], number: dict[str, int]) -> Matrix:
    """A row for each list, with a 1 for each id in it that has a number."""
    rows = []
    columns = []
    for row, keys in enumerate(lists):
        for key in keys:
            if key in number:
                rows.append(row)
                columns.append(number[key])
    return arrays.binary(arrays.matrix(rows, columns, 1, (len(lists), len(number))))


def _categories(headings: Sequence[Heading]) -> Array:
    categories = np.zeros((len(headings), len(CATEGORIES)), bool)
    for row, heading in enumerate(headings):
        letters = {number[:1] for number in heading.tree_numbers}
        categories[row] = [letter in letters for letter in CATEGORIES]
    return categories


def _depth(heading: Heading) -> int:
    return min((number.count(".") for number in heading.tree_numbers), default=0)


def _newness(heading: Heading) -> float:
    """NLM numbers headings as it adds them: 0 for the oldest, 1 by about 2014, and 2 for its longer ids since."""
    if len(heading.id) == len("D000001") and heading.id[1:].isdecimal():
        return max(int(heading.id[1:]) - _LAST_FOUNDING_ID, 0) / 50_000
    return 2


def _is_local(heading: Heading) -> bool:
    """Its id is neither NLM's nor one made up for a tree file."""
    return not (is_nlm_heading_id(heading.id) or heading.id.startswith(PROVISIONAL))


def _entries(terms: Sequence[Heading | Supplement], start: int) -> Iterator[tuple[str, int, int]]:
    """All names come before all synonyms, so that a name wins where both are spelt alike."""
    for number, term in enumerate(terms, start):
        yield term.name, number, NAME
    for number, term in enumerate(terms, start):
        for synonym in term.synonyms:
            yield synonym, number, SYNONYM
