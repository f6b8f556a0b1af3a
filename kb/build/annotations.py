"""Suggesting a record for each stored article, and writing it as ANNOTATED_WITH."""

from itertools import chain
from typing import cast

from analytics.methods.base import DEFAULT_LIMIT, DEFAULT_METHOD, Request
from analytics.methods.matching import MatchedBatch
from analytics.methods.ranker.method import RankerMethod
from analytics.methods.record.method import suggest_records
from kb.build import suggestions
from kb.build.extraction import Extracted
from kb.facts import articles
from kb.facts.identity import StoredArticle
from kb.graph import edges
from kb.graph.store import Store
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers

ANNOTATIONS = DEFAULT_LIMIT  # headings that the graph keeps for an article


def annotate_chunk(chunk: list[StoredArticle] | bytes, ranker: RankerMethod) -> list[edges.Owned]:
    """Of articles, or of their frozen batch."""
    if isinstance(chunk, bytes):
        matched = MatchedBatch.thawed(chunk, ranker.vocabulary)
    else:
        matched = MatchedBatch(chunk, ranker.vocabulary)
    records = suggest_records(ranker, matched, Request(limit=ANNOTATIONS))
    return list(map(suggestions.stored_form, cast(list[StoredArticle], matched.batch.articles), records))


def annotate(store: Store, workers: Workers, models: Models, extracted: Extracted) -> None:
    writer = edges.Writer(store, suggestions.ANNOTATED_WITH)
    chunks = chain(extracted.matched, articles.chunks(articles.texts(store, extracted.not_kept)))
    with stage("Annotating", "articles", extracted.indexing.shape[0]) as progress:
        for found in workers.map(annotate_chunk, chunks, models.method(DEFAULT_METHOD)):
            writer.put_all(found)
            progress.done += len(found)
        writer.finish()
