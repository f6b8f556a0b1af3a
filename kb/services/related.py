"""Related articles, by the default method or by the paper's cosine over sets of headings."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from analytics.mesh.vocabulary import Vocabulary, incidence
from analytics.methods.matching import MatchedBatch
from analytics.methods.suggestions import RECOMMENDED, Suggestion
from analytics.related import Nearest, Related, describe, listed, set_cosines
from analytics.text.bags import Weighting
from analytics.text.encoder import embeddings
from kb.build.related import RELATED
from kb.facts import articles, works
from kb.facts.identity import StoredArticle
from kb.facts.records import ArticleRecord, of_kind
from kb.graph.store import batches
from kb.runtime.cache import Models
from kb.services.annotate import Annotator, Request, check_limit
from kb.services.review import Reviewer
from loaders.errors import InputError

METHODS = ("best", "basic", "top-h", "extended", "human")
_ANNOTATIONS_COMPARED = 100  # as deep as the paper's measures go
_PAGE = 2_000  # articles in one read


class RelatedArticle(TypedDict):
    id: str
    localId: str | None
    score: float
    title: str
    shared: list[str]


def _heading_sets(annotator: Annotator, ids: Sequence[str], method: str) -> list[list[str]]:
    """For each article, the headings that one of the paper's methods compares."""
    store = annotator.store
    human = []
    for page in batches(ids, _PAGE):
        human += [headings for _, _, headings in store.records("lookup.indexing", ids=page)]
    if method == "human":
        return human
    request = Request("extended" if method == "extended" else "distributional", _ANNOTATIONS_COMPARED)
    chunks = annotator.computed(articles.texts(store, ids), request)
    rankings = (ranking for _, of_chunk in chunks for ranking in of_chunk)
    sets = []
    for ranking, indexing in zip(rankings, human):
        if method == "top-h":
            ranking = ranking[: len(indexing) or RECOMMENDED]
        elif method == "extended":
            ranking = [suggestion for suggestion in ranking if suggestion.recommended]
        sets.append([suggestion.id for suggestion in ranking])
    return sets


def of_text(models: Models, matched: MatchedBatch, limit: int) -> list[Nearest]:
    """For articles that the last build did not see, or saw with another text."""
    related = models.get(Related)
    given = matched.batch.articles
    vectors = describe(models.get(Weighting), matched.bags)
    ids = [article.graph_id if isinstance(article, StoredArticle) else article.id for article in given]
    own_rows = np.array([related.number.get(article_id, -1) for article_id in ids])
    try:
        embedded = embeddings(given, models.build.settings["encoder"])
        return related.nearest(vectors, embedded, limit, own_rows)
    except ValueError as error:
        raise InputError(str(error)) from None


def nearest(annotator: Annotator, ids: Sequence[str], method: str, limit: int) -> Iterator[tuple[str, Nearest]]:
    """Each of these stored articles with its related ones."""
    if method not in METHODS:
        raise InputError(f"No method {method!r} for related articles; choose from {', '.join(METHODS)}")
    check_limit(limit)
    primary_of = works.primaries(annotator.store)
    depth = works.with_room_for_duplicates(limit, primary_of)
    if method == "best":
        found = _nearest_by_text(annotator, ids, depth, from_edges=limit <= RELATED)
    else:
        found = _nearest_by_headings(annotator, ids, method, depth)
    return ((key, works.other_works(key, neighbours, primary_of)[:limit]) for key, neighbours in found)


def _nearest_by_headings(
    annotator: Annotator, ids: Sequence[str], method: str, limit: int
) -> Iterator[tuple[str, Nearest]]:
    all_ids = articles.ids_in(annotator.store)
    heading_sets = _heading_sets(annotator, all_ids, method)
    matrix = incidence(heading_sets, annotator.models.get(Vocabulary).number)
    row_of = {article_id: row for row, article_id in enumerate(all_ids)}
    wanted_rows = np.array([row_of[article_id] for article_id in ids], int)
    return zip(ids, listed(set_cosines(matrix, wanted_rows, limit), all_ids))


def _nearest_by_text(
    annotator: Annotator, ids: Sequence[str], limit: int, from_edges: bool
) -> Iterator[tuple[str, Nearest]]:
    store = annotator.store
    unbuilt = set(articles.unbuilt_ids(store))
    for page in batches(ids, _PAGE):
        built = [article_id for article_id in page if article_id not in unbuilt]
        if from_edges:
            stored = store.records("lookup.related", ids=built)
            found = {article_id: list(map(tuple, pairs)) for article_id, pairs in stored}
        else:
            found = dict(annotator.models.get(Related).of_known(built, limit))
        changed = articles.texts(store, [article_id for article_id in page if article_id in unbuilt])
        for chunk in articles.chunks(changed):
            matched = MatchedBatch(chunk, annotator.models.get(Vocabulary))
            for article, neighbours in zip(chunk, of_text(annotator.models, matched, limit)):
                found[article.graph_id] = neighbours
        for article_id in page:
            yield article_id, found[article_id][:limit]


def of_stored(annotator: Annotator, article: str, method: str, limit: int, corpus: str | None) -> list[RelatedArticle]:
    article_id = articles.resolve(annotator.store, article, corpus)
    [(_, neighbours)] = nearest(annotator, [article_id], method, limit)
    record = Reviewer(annotator.store, annotator).records([article_id])[article_id]
    return with_shared_headings(annotator, neighbours, record)


def with_shared_headings(annotator: Annotator, neighbours: Nearest, record: ArticleRecord) -> list[RelatedArticle]:
    """For a stored article, whose headings are those of its record."""
    [found] = _described(annotator, [neighbours], [{item["id"] for item in of_kind(record, "heading")}])
    return found


def described(
    annotator: Annotator, lists: Sequence[Nearest], headings: Sequence[Sequence[Suggestion]]
) -> list[list[RelatedArticle]]:
    """For texts that are not stored. The headings of each are the recommended ones among its `headings`."""
    primary_of = works.primaries(annotator.store)
    others = [works.other_works("", neighbours, primary_of) for neighbours in lists]
    return _described(annotator, others, [{heading.id for heading in own if heading.recommended} for own in headings])


def _described(
    annotator: Annotator, lists: Sequence[Nearest], heading_ids: Sequence[set[str]]
) -> list[list[RelatedArticle]]:
    """Each list's articles with their titles, and those of the list's headings that their records have."""
    ids = sorted({article_id for neighbours in lists for article_id, _ in neighbours})
    records = Reviewer(annotator.store, annotator).records(ids)
    stored = {article["id"]: article for article in annotator.store.rows("lookup.articles", ids=ids, corpus=None)}
    return [
        [
            RelatedArticle(
                id=article_id,
                localId=stored[article_id]["localId"],
                score=score,
                title=stored[article_id]["title"],
                shared=[item["name"] for item in records[article_id]["items"] if item["id"] in own_headings],
            )
            for article_id, score in neighbours
            if article_id in stored and article_id in records
        ]
        for neighbours, own_headings in zip(lists, heading_ids)
    ]
