"""Terms that no article links to a given one, with the paths that lead to them and each path's sentences."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from analytics.arrays import Array
from analytics.mesh.vocabulary import Vocabulary
from analytics.statements.discovery import Explorer, Literature
from analytics.statements.tensor import RELATED_TO
from analytics.statements.term_types import TYPES
from analytics.text.words import plain
from kb.build.pull import statement_verdicts
from kb.facts.terms import find_term, roots
from kb.graph.store import Store
from kb.runtime.cache import Models
from kb.services import evidence
from kb.services.evidence import Passage
from loaders.errors import InputError

_KNOWN_TYPES = TYPES[1:]  # "other" is no type to ask for
_PASSAGES_TO_CHOOSE_FROM = 20


class Step(TypedDict):
    """What joins two terms of a path."""

    statements: list[str]  # the typed ones, in words
    passages: list[Passage]


class DiscoveryPath(TypedDict):
    id: str  # of the intermediate
    name: str
    first: Step  # from the given term to the intermediate
    second: Step  # from there to the term that was found


class Discovery(TypedDict):
    id: str
    name: str
    type: str
    score: float
    intermediates: int
    laterArticles: int  # with a cut-off year: the articles from that year on that have both terms
    paths: list[DiscoveryPath]


def _step(store: Store, term: str, other: str, before: int | None) -> Step:
    """A sentence that makes a typed statement is better evidence than one that only names both terms."""
    statements = []
    passages: list[Passage] = []
    for found in evidence.between(store, term, other, None, 2, _PASSAGES_TO_CHOOSE_FROM if before else 1):
        in_time = [passage for passage in found["passages"] if before is None or (passage["year"] or before) < before]
        if in_time and found["verdict"] != "rejected":
            statements.append(found["text"])
            passages = passages or in_time[:1]
    return Step(statements=statements, passages=passages or evidence.shared_sentences(store, term, other, 1, before))


def _below(vocabulary: Vocabulary, heading_ids: Sequence[str]) -> Array:
    """Which terms are these headings or lie below them. A supplementary concept lies where it is mapped."""
    headings = vocabulary.under([vocabulary.number[key] for key in heading_ids if key in vocabulary.number])
    return vocabulary.mapped @ headings.astype(np.float32) > 0


def _allowed(
    store: Store, vocabulary: Vocabulary, literature: Literature, term: int, types: Sequence[str], within: Sequence[str]
) -> Array:
    """A term's own broader and narrower terms are no discovery."""
    allowed = ~_below(vocabulary, [vocabulary.ids[term]])
    own_headings = vocabulary.mapped[term]
    allowed[(own_headings + own_headings @ vocabulary.ancestors).indices] = False
    if within:
        allowed &= _below(vocabulary, [heading for name in within for heading in roots(store, name)])
    has_type = np.isin(literature.types, [TYPES.index(name) for name in types or _KNOWN_TYPES])
    return allowed[literature.numbers] & has_type


def _rejected_links(store: Store, literature: Literature) -> list[tuple[int, int]]:
    """The rows of each two terms whose `related_to` a curator rejected."""
    row_of = literature.row_of
    return [
        (row_of[first], row_of[second])
        for (first, predicate, second), verdict in statement_verdicts(store).items()
        if predicate == RELATED_TO and verdict == "rejected" and first in row_of and second in row_of
    ]


def discover(
    store: Store, models: Models, term: str, types: Sequence[str], within: Sequence[str], before: int | None, limit: int
) -> list[Discovery]:
    types = [plain(name.strip()) for name in types]
    if unknown := set(types) - set(_KNOWN_TYPES):
        raise InputError(f"No type {min(unknown)!r}; choose from {', '.join(_KNOWN_TYPES)}")
    term_id = find_term(store, term)["id"]
    vocabulary = models.get(Vocabulary)
    literature = models.get(Literature)
    row = literature.row_of.get(term_id)
    if row is None or literature.numbers[row] < 0:
        return []
    allowed = _allowed(store, vocabulary, literature, literature.numbers[row], types, within)

    first_steps: dict[str, Step] = {}
    discoveries = []
    for lead in Explorer(literature, before, _rejected_links(store, literature)).leads(row, allowed, limit):
        found_id = literature.terms[lead.term]
        paths = []
        for intermediate in lead.paths:
            through = literature.terms[intermediate]
            if through not in first_steps:
                first_steps[through] = _step(store, term_id, through, before)
            name = vocabulary.names[literature.numbers[intermediate]]
            second = _step(store, through, found_id, before)
            paths.append(DiscoveryPath(id=through, name=name, first=first_steps[through], second=second))
        discoveries.append(
            Discovery(
                id=found_id,
                name=vocabulary.names[literature.numbers[lead.term]],
                type=TYPES[literature.types[lead.term]],
                score=lead.score,
                intermediates=lead.intermediates,
                laterArticles=lead.later_articles,
                paths=paths,
            )
        )
    return discoveries
