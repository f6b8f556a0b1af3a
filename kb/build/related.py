"""RELATED_TO: each article's related articles."""

from collections.abc import Sequence

from analytics.related import Nearest, Related
from kb.facts import works
from kb.graph import edges
from kb.graph.store import Store, batches
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers

RELATED = 10  # edges of an article
_CHUNK = 1_000  # articles for one worker


def relate_chunk(ids: list[str], related: Related, limit: int) -> list[tuple[str, Nearest]]:
    return list(related.of_known(ids, limit))


def write_related(store: Store, workers: Workers, models: Models, ids: Sequence[str]) -> None:
    primary_of = works.primaries(store)
    limit = works.with_room_for_duplicates(RELATED, primary_of)
    writer = edges.Writer(store, edges.RELATED_TO)
    with stage("Relating articles", "articles", len(ids)) as progress:
        for chunk in workers.map(relate_chunk, batches(ids, _CHUNK), models.saved(Related), limit):
            for article_id, neighbours in chunk:
                best = works.other_works(article_id, neighbours, primary_of)[:RELATED]
                writer.put(article_id, [[other, score, rank] for rank, (other, score) in enumerate(best, 1)])
            progress.done += len(chunk)
        writer.finish()
