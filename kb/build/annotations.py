"""Suggesting a record for each stored article, and writing it as ANNOTATED_WITH."""

from collections.abc import Sequence

from analytics.methods.base import DEFAULT_LIMIT, DEFAULT_METHOD, Request
from analytics.methods.matching import MatchedBatch
from analytics.methods.ranker.method import RankerMethod
from analytics.methods.record.method import suggest_records
from kb.build import suggestions
from kb.facts import articles
from kb.facts.identity import StoredArticle
from kb.graph import edges
from kb.graph.store import Store
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers

ANNOTATIONS = DEFAULT_LIMIT  # headings that the graph keeps for an article


def annotate_chunk(chunk: list[StoredArticle], ranker: RankerMethod) -> list[edges.Owned]:
    records = suggest_records(ranker, MatchedBatch(chunk, ranker.vocabulary), Request(limit=ANNOTATIONS))
    return [suggestions.stored_form(article, record) for article, record in zip(chunk, records)]


def annotate(store: Store, workers: Workers, models: Models, ids: Sequence[str]) -> None:
    writer = edges.Writer(store, suggestions.ANNOTATED_WITH)
    chunks = articles.chunks(articles.texts(store, ids))
    with stage("Annotating", "articles", len(ids)) as progress:
        for found in workers.map(annotate_chunk, chunks, models.method(DEFAULT_METHOD)):
            writer.put_all(found)
            progress.done += len(found)
        writer.finish()
