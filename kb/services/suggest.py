"""Suggested headings with all that a reader needs beside them: sentences, scope notes and related articles."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict, cast

from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.matching import MatchedBatch
from analytics.text import roles
from analytics.text.batch import Batch
from kb.errors import NotFoundError
from kb.facts import articles
from kb.facts.records import ArticleRecord
from kb.facts.terms import roots
from kb.graph.store import Store
from kb.services import queue, related
from kb.services.annotate import Annotator, Answer, Request
from kb.services.complete import TermDetails, term_details
from kb.services.files import typed_article
from kb.services.related import RelatedArticle
from kb.services.review import Reviewer
from loaders.errors import InputError
from loaders.records import Article

RELATED_ON_A_PAGE = 5
_WARM_UP_ARTICLES = 30  # a new Neo4j answers its first few hundred queries several times more slowly


class SuggestionPage(TypedDict):
    """A line of `meshkb annotate`, whose further keys it has too, with what the page shows beside it.

    `sentences` starts with the title, and `roles` and `offsets` run parallel to it.
    """

    id: str
    title: str
    headings: list[dict[str, Any]]
    sentences: list[str]
    roles: list[str]
    offsets: list[list[int]]
    terms: dict[str, TermDetails]
    related: list[RelatedArticle]
    neighbourLocalIds: dict[str, str]


class ReviewPage(SuggestionPage):
    """The same for a stored article, with the keys of `meshkb show` and its record."""

    record: ArticleRecord


def annotate(
    annotator: Annotator,
    given: str | Article | Iterable[Article],
    method: str,
    limit: int,
    within: Sequence[str] = (),
    without: Sequence[str] = (),
    headings_only: bool = False,
) -> Iterator[Answer]:
    if isinstance(given, str):
        given = typed_article("", given, local_id="text")
    if not annotator.models.build.headings:
        raise NotFoundError("No MeSH is loaded; run `meshkb fetch mesh`, or `meshkb load` a descriptor file")
    inside = [heading for name in within for heading in roots(annotator.store, name)]
    outside = [heading for name in without for heading in roots(annotator.store, name)]
    request = Request(method, limit, annotator.allowed(inside, outside), headings_only=headings_only)
    return annotator.of_new([given] if isinstance(given, Article) else given, request)


def sentence_roles(given: Iterable[Article], classifier: str) -> Iterator[roles.AbstractRoles]:
    if classifier not in roles.CLASSIFIERS:
        raise InputError(f"No classifier {classifier!r}; choose from {', '.join(roles.CLASSIFIERS)}")
    return (row for chunk in articles.chunks(iter(given)) for row in roles.of_abstracts(chunk, classifier))


def _named_terms(page: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The ids of a page's headings and supplementary concepts, and the names of its publication types."""
    ids = [term["id"] for term in page["headings"] + page["supplements"]]
    return ids, [publication_type["name"] for publication_type in page["publicationTypes"]]


def _add_terms(store: Store, pages: Sequence[dict[str, Any]], more_ids: Sequence[str] = ()) -> None:
    """Gives each page MeSH's details of the terms on it, and each heading its scope note."""
    named = list(map(_named_terms, pages))
    all_ids = {term_id for ids, _ in named for term_id in ids}.union(more_ids)
    details = term_details(store, all_ids, {name for _, names in named for name in names})
    id_of_name = {term["name"]: term["id"] for term in details.values() if term["kind"] != "supplement"}
    for page, (ids, type_names) in zip(pages, named):
        own_ids = [*ids, *more_ids, *(id_of_name[name] for name in type_names if name in id_of_name)]
        page["terms"] = {term_id: details[term_id] for term_id in own_ids if term_id in details}
        for heading in page["headings"]:
            heading["scopeNote"] = details[heading["id"]]["scopeNote"] if heading["id"] in details else None


def _page(annotator: Annotator, sentences: roles.ArticleRoles, answer: Answer) -> dict[str, Any]:
    return {**sentences, **answer.as_dict(), "neighbourLocalIds": annotator.own_ids(answer.headings)}


def suggest(annotator: Annotator, given: Sequence[Article], method: str, limit: int) -> list[SuggestionPage]:
    """For articles that are not stored."""
    answers = list(annotate(annotator, given, method, limit))
    matched = MatchedBatch(given, annotator.models.get(Vocabulary))
    pages = [_page(annotator, *parts) for parts in zip(roles.of_articles(matched.batch), answers)]
    _add_terms(annotator.store, pages)
    nearest = related.of_text(annotator.models, matched, RELATED_ON_A_PAGE)
    for page, described in zip(pages, related.described(annotator, nearest, [answer.headings for answer in answers])):
        page["related"] = described
    return cast(list[SuggestionPage], pages)


def _stored_page(annotator: Annotator, article_id: str, corpus: str | None) -> dict[str, Any]:
    request = Request(allowed=annotator.allowed((), ()))
    [answer] = annotator.of_stored([article_id], request, corpus, cut=False)
    [text] = articles.texts(annotator.store, [article_id])
    [sentences] = roles.of_articles(Batch([text]))
    return annotator.store.value("lookup.article", id=article_id) | _page(annotator, sentences, answer)


def show(annotator: Annotator, article: str, corpus: str | None) -> dict[str, Any]:
    """A stored article: its sentences, its indexing, and its suggestions with their reasons."""
    return _stored_page(annotator, articles.resolve(annotator.store, article, corpus), corpus)


def review_page(annotator: Annotator, stored_id: str) -> ReviewPage:
    store = annotator.store
    article_id = articles.resolve(store, articles.as_stored(store, stored_id))
    page = _stored_page(annotator, article_id, None)
    record = Reviewer(store, annotator).records([article_id])[article_id]
    [(_, nearest)] = related.nearest(annotator, [article_id], "best", RELATED_ON_A_PAGE)

    offered = [difference["item"] for difference in record["differences"]]
    record_ids = [term["id"] for term in (*record["base"], *record["decisions"], *offered)]
    _add_terms(store, [page], record_ids)
    page["record"] = record
    page["related"] = related.with_shared_headings(annotator, nearest, record)
    return cast(ReviewPage, page)


def warm_up(annotator: Annotator) -> None:
    """Do what each kind of request does, which opens the models and has Neo4j plan and compile its queries."""
    if not annotator.models.build.headings:
        return
    suggest(annotator, [Article("Open the models before the first request")], "best", 1)
    store = annotator.store
    queue.progress(store, None)
    first_articles = queue.listed(store, queue.Queue(), None, _WARM_UP_ARTICLES, backwards=False)
    start = first_articles[0]["id"] if first_articles else None
    for usual_queue in (queue.Queue(state="todo"), queue.Queue(order="certainty"), queue.Queue(words="asthma")):
        queue.listed(store, usual_queue, start, 1, backwards=False)
    for article in first_articles:
        review_page(annotator, article["id"])
