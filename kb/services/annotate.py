"""Suggestions for new and for stored articles, by any method, with curators' decisions applied."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from analytics.arrays import Array
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods import base, registry
from analytics.methods.base import DEFAULT_METHOD, Method
from analytics.methods.matching import MatchedBatch
from analytics.methods.record.completion import SuggestedRecord
from analytics.methods.record.method import suggest_records
from analytics.methods.record.results import TypeSuggestion
from analytics.methods.suggestions import Suggestion
from analytics.text import language
from kb.build import suggestions
from kb.build.annotations import ANNOTATIONS
from kb.facts import articles, decisions, verdicts
from kb.facts.article_loading import stored_ids
from kb.graph.store import Store, batches
from kb.runtime.cache import Models
from kb.runtime.progress import log
from kb.runtime.workers import Workers
from kb.services.decided import with_decisions
from loaders.errors import InputError
from loaders.records import Article

METHODS = tuple(registry.METHODS)
MOST = 1_000
NOT_ENGLISH = "The text is not in English, which is the only language that meshkb can index"
_WARNINGS_LOGGED = 5  # in one run; every answer has its own

Result = TypeVar("Result")


@dataclass
class Answer:
    """The suggested record of one article. Each list is best first."""

    id: str
    local_id: str
    title: str
    headings: list[Suggestion]
    supplements: list[Suggestion] = field(default_factory=list)
    publication_types: list[TypeSuggestion] = field(default_factory=list)
    warning: str | None = None  # why nothing could be suggested

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "localId": self.local_id or None,
            "title": self.title,
            "headings": [suggestion.as_dict() for suggestion in self.headings],
            "supplements": [suggestion.as_dict() for suggestion in self.supplements],
            "publicationTypes": [suggestion.as_dict() for suggestion in self.publication_types],
            "warning": self.warning,
        }


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MOST:
        raise InputError(f"The limit must be from 1 to {MOST:,}")


@dataclass(frozen=True)
class Request(base.Request):
    """A request that is checked as it is made, so that a wrong one fails before any answer is streamed."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"No method {self.method!r}; choose from {', '.join(METHODS)}")
        check_limit(self.limit)


def suggest_chunk(
    chunk: list[Article], request: Request, vocabulary: Vocabulary, method: Method
) -> list[list[Suggestion]]:
    return method.suggest(MatchedBatch(chunk, vocabulary), request)


def records_of_chunk(
    chunk: list[Article], request: Request, vocabulary: Vocabulary, method: Method
) -> list[SuggestedRecord]:
    return suggest_records(method, MatchedBatch(chunk, vocabulary), request)


class Annotator:
    def __init__(self, store: Store, workers: Workers, models: Models) -> None:
        self.store = store
        self.workers = workers
        self.models = models
        self._warnings = 0

    def allowed(self, within: Sequence[str], without: Sequence[str]) -> Array | None:
        """The subtrees of `within`, less those of `without`, less what was retired since the build."""
        retired = self.store.column("mesh.retired_ids") if self.models.outdated_mesh else []
        if not (within or without or retired):
            return None
        vocabulary = self.models.get(Vocabulary)

        def numbers(ids: Sequence[str]) -> list[int]:
            return [vocabulary.number[key] for key in ids if key in vocabulary.number]

        allowed = vocabulary.under(numbers(within)) if within else np.ones(vocabulary.size, bool)
        allowed &= ~vocabulary.under(numbers(without))
        allowed[numbers(retired)] = False
        return allowed

    def computed(
        self, given: Iterator[Article], request: Request
    ) -> Iterator[tuple[list[Article], list[list[Suggestion]]]]:
        """Each chunk with its suggested headings, before any decision overrides them."""
        return self._in_chunks(suggest_chunk, given, request)

    def records(
        self, given: Iterator[Article], request: Request
    ) -> Iterator[tuple[list[Article], list[SuggestedRecord]]]:
        """Each chunk with its whole suggested records, before any decision overrides them."""
        return self._in_chunks(records_of_chunk, given, request)

    def _in_chunks(
        self, work: Callable[..., Result], given: Iterator[Article], request: Request
    ) -> Iterator[tuple[list[Article], Result]]:
        request = replace(request, parser=self.models.build.settings["parser"])
        if request.method == "extended":
            judged = verdicts.of_kind(self.store, "rule")
            rejected = frozenset(found["about"][0] for found in judged if found["verdict"] == "rejected")
            request = replace(request, rejected_rules=rejected)
        needed = (self.models.saved(Vocabulary), self.models.method(request.method))
        under_way: list[list[Article]] = []

        def remembered() -> Iterator[list[Article]]:
            for chunk in articles.chunks(given):
                under_way.append(chunk)
                yield chunk

        for result in self.workers.map(work, remembered(), request, *needed):
            yield under_way.pop(0), result

    def of_new(self, given: Iterable[Article], request: Request) -> Iterator[Answer]:
        """One answer for each, in order. Decisions on the same article, if it is stored, apply."""
        for chunk, records in self.records(iter(given), request):
            ids = stored_ids(self.store, chunk)  # a shared DOI alone does not make it the same article
            decided = decisions.of_articles(self.store, [key for key in ids if key])
            for article, record, stored_id in zip(chunk, records, ids):
                own = decided.get(stored_id or "", {})
                warning = None if record.headings else self._warning(article, article.answer_id)
                record = with_decisions(record, own)
                yield Answer(
                    id=article.answer_id,
                    local_id=article.local_id,
                    title=article.title,
                    headings=self._kept(record.headings, request) if own else record.headings,
                    supplements=record.supplements,
                    publication_types=record.publication_types,
                    warning=warning,
                )

    def _warning(self, article: Article, answer_id: str) -> str | None:
        """For an article without suggestions, the cause if it is the language."""
        if language.english_articles([article])[0]:
            return None
        self._warnings += 1
        if self._warnings <= _WARNINGS_LOGGED:
            last = " (more such articles are not listed)" if self._warnings == _WARNINGS_LOGGED else ""
            log.warning("%s: %s%s", answer_id, NOT_ENGLISH, last)
        return NOT_ENGLISH

    def own_ids(self, headings: Sequence[Suggestion]) -> dict[str, str]:
        """For the neighbours that have only a hash for an id, the id that their file gave them."""
        hashed = {key for s in headings for key in s.neighbours if key.startswith("h:")}
        rows = self.store.rows("lookup.articles", ids=list(hashed), corpus=None) if hashed else []
        return {row["id"]: row["localId"] for row in rows if row["localId"]}

    def _kept(self, found: list[Suggestion], request: Request) -> list[Suggestion]:
        if request.allowed is not None:
            number = self.models.get(Vocabulary).number
            found = [s for s in found if s.id in number and request.allowed[number[s.id]]]
        return found[: request.limit]

    def of_stored(
        self, ids: Sequence[str], request: Request, corpus: str | None = None, cut: bool = True
    ) -> Iterator[Answer]:
        """From ANNOTATED_WITH where that holds the answer. Without `cut`, decisions come beyond the limit."""
        in_graph = request.method == DEFAULT_METHOD and request.limit <= ANNOTATIONS
        unbuilt = set(articles.unbuilt_ids(self.store)) if in_graph else set(ids)
        todo = articles.texts(self.store, [key for key in ids if key in unbuilt])
        fresh = (record for _, records in self.records(todo, request) for record in records)
        for page in batches(ids, 500):
            stored = suggestions.of_articles(self.store, page if in_graph else [])
            decided = decisions.of_articles(self.store, page)
            for row in self.store.rows("lookup.articles", ids=page, corpus=corpus):
                key = row["id"]
                record = next(fresh) if key in unbuilt else stored[key]
                warning = None if record.headings else self._warning(next(articles.texts(self.store, [key])), key)
                record = with_decisions(record, decided.get(key, {}))
                yield Answer(
                    id=key,
                    local_id=row["localId"],
                    title=row["title"],
                    headings=record.headings[: request.limit] if cut else record.headings,
                    supplements=record.supplements,
                    publication_types=record.publication_types,
                    warning=warning,
                )
