"""The one result type of every annotation method, and the shortlist in which a method gathers it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, TypedDict

import numpy as np

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.matching import MatchedBatch
from analytics.methods.pairs import Pairs
from analytics.methods.record.results import QualifierFields, QualifierSuggestion

if TYPE_CHECKING:
    from analytics.methods.base import Request

MOST_REASONS = 3  # of each kind
RECOMMENDED = 12  # by the papers' methods, whose scores are no probabilities: about as many as NLM gives


class SuggestionFields(TypedDict):
    """A suggestion as JSON has it."""

    id: str
    name: str
    score: float
    recommended: bool
    matches: list[str]
    sentences: list[int]
    neighbours: list[str]
    rules: list[str]
    words: list[str]
    decision: str | None
    offsets: list[list[int]]
    model: str
    major: bool
    majorScore: float
    majorReasons: list[str]
    qualifiers: list[QualifierFields]


@dataclass(slots=True)
class Suggestion:
    """A heading or a supplementary concept for an article, with its reasons.

    `matches` are words of the text that name the heading, and `sentences` holds the place of each.
    `neighbours` are similar articles that carry it, `rules` led to it from other headings, and `words`
    weighed most for it. `offsets` has the start and end of each match in `sentences.full_text`.
    `major_score` is the probability of a star if the heading is right.
    """

    id: str
    name: str
    score: float
    recommended: bool
    matches: list[str] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    decision: str | None = None  # "accepted" or "rejected", by a curator
    offsets: list[list[int]] = field(default_factory=list)
    model: str = ""
    major: bool = False
    major_score: float = 0.0
    major_reasons: list[str] = field(default_factory=list)
    qualifiers: list[QualifierSuggestion] = field(default_factory=list)

    @property
    def recommended_qualifiers(self) -> list[str]:
        return [qualifier.name for qualifier in self.qualifiers if qualifier.recommended]

    @property
    def major_qualifiers(self) -> list[str]:
        return [qualifier.name for qualifier in self.qualifiers if qualifier.major]

    def as_dict(self) -> SuggestionFields:
        return SuggestionFields(
            id=self.id,
            name=self.name,
            score=self.score,
            recommended=self.recommended,
            matches=self.matches,
            sentences=self.sentences,
            neighbours=self.neighbours,
            rules=self.rules,
            words=self.words,
            decision=self.decision,
            offsets=self.offsets,
            model=self.model,
            major=self.major,
            majorScore=self.major_score,
            majorReasons=self.major_reasons,
            qualifiers=[qualifier.as_dict() for qualifier in self.qualifiers],
        )


class Shortlist:
    """The best headings for each article of a batch, while their reasons are gathered.

    `pairs`, `scores` and `suggestions` run in parallel; a *place* is an index into them.
    """

    def __init__(
        self, matched: MatchedBatch, all_scores: Matrix, request: "Request", model: str, threshold: float | None = None
    ) -> None:
        """Without a `threshold`, the first RECOMMENDED of each article, before any filter, are recommended."""
        self.matched = matched
        article = arrays.row_ids(all_scores)
        heading = all_scores.indices
        scores = all_scores.data
        rank = arrays.ranks(article, scores)
        recommended = rank < RECOMMENDED if threshold is None else (scores >= threshold) | (rank == 0)

        kept = np.lexsort((rank, article))
        kept = kept[matched.readable[article[kept]]]
        if request.allowed is not None:
            kept = kept[request.allowed[heading[kept]]]
        place_in_article = np.arange(len(kept)) - article[kept].searchsorted(article[kept])
        kept = kept[place_in_article < request.limit]

        self.pairs = Pairs(article[kept], heading[kept], matched.shape)
        self.scores = scores[kept]
        self.bounds = article[kept].searchsorted(np.arange(matched.shape[0] + 1)).tolist()
        ids = matched.vocabulary.ids
        names = matched.vocabulary.names
        self.suggestions = [
            Suggestion(ids[number], names[number], float(f"{score:.5g}"), chosen, model=model)
            for number, score, chosen in zip(heading[kept].tolist(), self.scores.tolist(), recommended[kept].tolist())
        ]
        hits = matched.hits
        places = self.pairs.find(matched.hit_owner, matched.hit_heading)
        weakness = hits.nested + 2 * ~matched.hit_asserted
        best = self.strongest(places, -weakness)
        self.add_matches(places[best], hits.first[best], hits.last[best])

    def add_matches(self, places: Array, first: Array, last: Array) -> None:
        """Quotes the runs of tokens from `first` to `last`, for these places (or -1)."""
        batch = self.matched.batch
        listed = places >= 0
        first = first[listed]
        starts, ends = batch.offsets(first, last[listed])
        columns = (places[listed], batch.token_owner[first], batch.position[batch.tokens.sentence[first]], starts, ends)
        for place, article, position, start, end in zip(*(column.tolist() for column in columns)):
            suggestion = self.suggestions[place]
            if len(suggestion.matches) < MOST_REASONS and [start, end] not in suggestion.offsets:
                suggestion.matches.append(batch.quote(article, start, end))
                suggestion.sentences.append(position)
                suggestion.offsets.append([start, end])

    def strongest(self, places: Array, strength: Array) -> Array:
        """Of reasons for these places (or -1), the indices of each place's strongest, by place and strongest first."""
        listed = np.flatnonzero(places >= 0)
        rank = arrays.ranks(places[listed], strength[listed])
        strong = rank < MOST_REASONS
        listed = listed[strong]
        return listed[np.argsort(places[listed] * MOST_REASONS + rank[strong])]

    def add(self, kind: Literal["neighbours", "rules", "words"], places: Array, reasons: Iterable[str]) -> None:
        list_of = attrgetter(kind)
        for place, reason in zip(places.tolist(), reasons):
            listed = list_of(self.suggestions[place])
            if len(listed) < MOST_REASONS and reason not in listed:
                listed.append(reason)

    def add_name_words(self, wanted: Array) -> None:
        """For the wanted places, adds the words of the text that the heading's names share."""
        index = self.matched.vocabulary.name_index
        batch = self.matched.batch
        names = index.vectors[self.pairs.heading[wanted]]
        places = wanted[arrays.row_ids(names)]
        # A stem's hash plus the article's number is a key for that stem in that article.
        with np.errstate(over="ignore"):
            present, token = np.unique(batch.tokens.stem + batch.token_owner.astype(np.uint64), return_index=True)
            found = arrays.find(present, index.stems[names.indices] + self.pairs.article[places].astype(np.uint64))
        best = self.strongest(np.where(found >= 0, places, -1), names.data)
        self.add("words", places[best], (batch.tokens.span(i, i).lower() for i in token[found[best]].tolist()))

    def unexplained(self) -> Array:
        """For each place, whether it has no reason yet."""
        return np.array([not (s.matches or s.neighbours or s.rules or s.words) for s in self.suggestions], bool)

    def lists(self) -> list[list[Suggestion]]:
        return [self.suggestions[start:end] for start, end in pairwise(self.bounds)]
