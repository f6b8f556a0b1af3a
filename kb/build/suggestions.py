"""How a suggested record is kept in the graph: as ANNOTATED_WITH edges, and its types as article properties."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from analytics.mesh import qualifiers
from analytics.methods.base import DEFAULT_METHOD
from analytics.methods.record.completion import SuggestedRecord, given_types
from analytics.methods.record.results import QualifierSuggestion, TypeSuggestion
from analytics.methods.suggestions import Suggestion
from kb.facts.identity import StoredArticle
from kb.graph import edges
from kb.graph.store import Store

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class _Edge(NamedTuple):
    """The target's id, then the properties under their names in the graph.

    An empty list takes Neo4j as much room and time as a full one. So those that may be None are left out if empty.
    """

    target: str
    score: float
    rank: int
    recommended: bool
    method: str
    model: str
    matches: list[str]
    sentences: list[int]
    starts: list[int] | None
    ends: list[int] | None
    neighbours: list[str]
    rules: list[str]
    words: list[str]
    major: bool
    majorScore: float
    majorReasons: list[str] | None
    qualifiers: list[str] | None
    majorQualifiers: list[str] | None
    qualifierDetails: str | None


ANNOTATED_WITH = edges.Family("ANNOTATED_WITH", "Article", "Term", _Edge._fields[1:])


def _certainty(headings: Sequence[Suggestion]) -> float:
    """The F1 that the recommended headings can expect, if each score is the chance that its heading is right."""
    recommended = [heading.score for heading in headings if heading.recommended]
    right = sum(heading.score for heading in headings)
    return round(2 * sum(recommended) / (right + len(recommended)), 3) if recommended else 0.0


def stored_form(article: StoredArticle, record: SuggestedRecord) -> edges.Owned:
    """The article's edges, and its own properties. Supplementary concepts are ranked after the headings."""
    terms = enumerate([*record.headings, *record.supplements], start=1)
    term_edges = [list(_edge(suggestion, rank)) for rank, suggestion in terms]
    guessed = [each for each in record.publication_types if not each.given]
    details = [[each.name, each.score, each.recommended, each.words, each.offsets] for each in guessed]
    neighbours = {neighbour for heading in record.headings for neighbour in heading.neighbours}
    properties = {
        "suggestedTypes": [each.name for each in guessed if each.recommended] if guessed else None,
        "suggestedTypeDetails": _as_json(details) if guessed else None,
        "suggestedCertainty": None if article.indexing else _certainty(record.headings),
        "_neighbours": sorted(neighbours) or None,  # by which a build finds the edges that name a removed article
    }
    return edges.Owned.of(article.graph_id, term_edges, properties)


def of_articles(store: Store, ids: Sequence[str]) -> dict[str, SuggestedRecord]:
    """The records that the last build stored, before any decision."""
    records = {}
    for row in store.rows("suggestions.of_articles", ids=list(ids)):
        record = SuggestedRecord([], [], given_types(row["givenTypes"]))
        for term in row["terms"]:
            (record.supplements if term["supplement"] else record.headings).append(_suggestion(term))
        for name, score, recommended, words, offsets in json.loads(row["typeDetails"] or "[]"):
            record.publication_types.append(TypeSuggestion(name, score, recommended, words=words, offsets=offsets))
        records[row["id"]] = record
    return records


def _edge(suggestion: Suggestion, rank: int) -> _Edge:
    details = [
        [each.id, each.score, each.recommended, each.major, each.major_score, each.words, each.offsets]
        for each in suggestion.qualifiers
    ]
    return _Edge(
        target=suggestion.id,
        score=suggestion.score,
        rank=rank,
        recommended=suggestion.recommended,
        method=DEFAULT_METHOD,
        model=suggestion.model,
        matches=suggestion.matches,
        sentences=suggestion.sentences,
        starts=[start for start, _ in suggestion.offsets] or None,
        ends=[end for _, end in suggestion.offsets] or None,
        neighbours=suggestion.neighbours,
        rules=suggestion.rules,
        words=suggestion.words,
        major=suggestion.major,
        majorScore=suggestion.major_score,
        majorReasons=suggestion.major_reasons or None,
        qualifiers=suggestion.recommended_qualifiers or None,
        majorQualifiers=suggestion.major_qualifiers or None,
        qualifierDetails=_as_json(details) if details else None,
    )


def _suggestion(term: Mapping[str, Any]) -> Suggestion:
    """An edge that was stored in format 1 has no model or star until the next build."""
    details = json.loads(term.get("qualifierDetails", "[]"))
    return Suggestion(
        id=term["id"],
        name=term["name"],
        score=term["score"],
        recommended=term["recommended"],
        matches=term["matches"],
        sentences=term["sentences"],
        offsets=[[start, end] for start, end in zip(term.get("starts", []), term.get("ends", []))],
        neighbours=term["neighbours"],
        rules=term["rules"],
        words=term["words"],
        model=term.get("model", ""),
        major=term.get("major", False),
        major_score=term.get("majorScore", 0.0),
        major_reasons=term.get("majorReasons", []),
        qualifiers=[QualifierSuggestion(key, qualifiers.NAME_OF[key], *values) for key, *values in details],
    )
