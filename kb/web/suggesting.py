"""Suggestions for the texts of many clients, in batches."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from fastapi import Depends, Request

from kb import Article, KnowledgeBase, Suggestion
from kb.web.batching import Batcher


class Asked(NamedTuple):
    method: str
    limit: int


class Subject(NamedTuple):
    uri: str
    heading: Suggestion


class Suggester:
    """`pages` gives all that the page shows for an article, and `subjects` just its headings."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.pages = Batcher(self._pages).results
        self.subjects = Batcher(self._subjects).results

    def _pages(self, asked: Asked, articles: list[Article]) -> Sequence[Mapping[str, object]]:
        return self._kb.suggest(articles, *asked)

    def _subjects(self, asked: Asked, articles: list[Article]) -> list[list[Subject]]:
        uri_of = self._kb.subject_uris()
        answers = self._kb.annotate(articles, *asked, headings_only=True)
        return [[Subject(uri_of(heading.id), heading) for heading in answer.headings] for answer in answers]


async def _suggester(request: Request) -> Suggester:
    return request.app.state.suggester


Suggesting = Annotated[Suggester, Depends(_suggester)]
