"""MENTIONS, with the articles' sentences and roles. Neo4j takes them more slowly than they are found."""

import pickle
from collections.abc import Sequence
from concurrent.futures import CancelledError
from queue import SimpleQueue

from analytics.methods.matching import MatchedBatch
from analytics.scratch import Pages, Scratch
from analytics.text import roles
from analytics.text.mentions import Mentions
from kb.graph import edges
from kb.graph.store import Store
from kb.runtime.progress import stage


def packed(matched: MatchedBatch, ids: Sequence[str], found: Sequence[Mentions]) -> bytes:
    """What is to be written for a chunk of articles, in a form that the build only passes on to the disk."""
    batch = matched.batch
    role_names = [roles.NAMES[role] for role in matched.roles.tolist()]
    articles = []
    for number, (article_id, terms) in enumerate(zip(ids, found)):
        own = batch.of_article(number)
        properties = {"sentences": [sentence.text for sentence in batch.sentences[own]], "roles": role_names[own]}
        own_edges = [[term, len(positions), sorted(set(positions))] for term, positions in sorted(terms.items())]
        articles.append(edges.Owned.of(article_id, own_edges, properties))
    return pickle.dumps(articles)


class Backlog:
    """One thread runs `write`, while another calls `add` for each chunk and then `close`. The chunks wait on disk."""

    def __init__(self, store: Store, scratch: Scratch) -> None:
        self._store = store
        self._chunks: Pages[bytes] = scratch.pages()
        self._waiting: SimpleQueue[int | None] = SimpleQueue()
        self._is_abandoned = False
        self._failure: Exception | None = None

    def add(self, chunk: bytes) -> None:
        self.require_writer()
        self._chunks.append(chunk)
        self._waiting.put(len(self._chunks) - 1)

    def close(self) -> None:
        self._waiting.put(None)

    def abandon(self) -> None:
        """For a build that has failed: `write` fails too, before its next chunk."""
        self._is_abandoned = True
        self.close()

    def require_writer(self) -> None:
        """Raise what `write` has failed with, so that the build does not go on for nothing."""
        if self._failure:
            raise self._failure

    def write(self) -> None:
        """It also makes the phrases that are new."""
        try:
            writer = edges.Writer(self._store, edges.MENTIONS)
            with stage("Writing mentions", "edges") as progress:
                for number in iter(self._waiting.get, None):
                    if self._is_abandoned:
                        raise CancelledError
                    writer.put_all(pickle.loads(self._chunks[number]))
                    progress.done = writer.written
                progress.done = writer.finish()
        except Exception as error:
            self._failure = error
            raise
