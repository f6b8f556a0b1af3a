"""From articles' text to their mentions, features and CLAIMS, and from their indexing to INDEXED_WITH."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from analytics import arrays
from analytics.arrays import Matrix
from analytics.mesh.vocabulary import Vocabulary, incidence
from analytics.methods.matching import ArticleFeatures, MatchedBatch
from analytics.scratch import Pages
from analytics.statements.incidence import Mentioned
from analytics.text.mentions import mentions as terms_in
from kb.build import claims, mentions
from kb.build.indexed_with import IndexingWriter
from kb.facts import articles
from kb.facts.identity import StoredArticle
from kb.graph import edges
from kb.graph.store import Store, batches
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers

_CHUNKS_IN_A_PAGE = 32  # about 8,000 abstracts. Models add their pages up, so this may not follow the budget
# So much text is kept as it was matched, so that annotating need not match it again. It takes 2 GB of disk.
_MOST_KEPT_CHARACTERS = 70_000_000


class Chunk(NamedTuple):
    articles: list[StoredArticle]
    is_counted: list[bool]  # whether statements are counted in each article; they are not in a duplicate
    is_kept: bool  # whether the matched batch is wanted back


class _Indexing(NamedTuple):
    id: str
    headings: list[str]
    chemicals: list[str]
    method: str


class _OfChunk(NamedTuple):
    mention_edges: bytes
    claim_edges: list[edges.Owned]
    indexing: list[_Indexing]
    features: ArticleFeatures
    mentioned: Mentioned
    matched: bytes | None


class Extracted(NamedTuple):
    """What the later steps need, in the order of the articles."""

    features: Pages[ArticleFeatures]
    mentioned: Pages[Mentioned]  # of the counted articles
    indexing: Matrix  # articles by the indexers' headings
    matched: Pages[bytes]  # of the first chunks, by `MatchedBatch.frozen`
    not_kept: list[str]  # the ids of the articles after those


def extract_chunk(chunk: Chunk, vocabulary: Vocabulary, parser: str) -> _OfChunk:
    matched = MatchedBatch(chunk.articles, vocabulary)
    ids = [article.graph_id for article in chunk.articles]
    found = terms_in(matched.batch, vocabulary.ids, parser)
    return _OfChunk(
        mention_edges=mentions.packed(matched, ids, found),
        claim_edges=list(map(edges.Owned.of, ids, claims.of_batch(matched.batch, vocabulary))),
        indexing=[
            _Indexing(article.graph_id, article.indexing, article.chemicals, article.indexing_method or "Manual")
            for article in chunk.articles
        ],
        features=matched.article_features(),
        mentioned=Mentioned.of([terms for terms, is_counted in zip(found, chunk.is_counted) if is_counted]),
        matched=matched.frozen() if chunk.is_kept else None,
    )


def _chunks(store: Store, ids: Sequence[str], duplicates: set[str], most_kept: int) -> Iterator[Chunk]:
    characters = 0
    for chunk in articles.chunks(articles.texts(store, ids)):
        characters += sum(len(article.title) + len(article.abstract) + len(article.body) for article in chunk)
        yield Chunk(chunk, [article.graph_id not in duplicates for article in chunk], characters < most_kept)


def extract(
    store: Store, workers: Workers, models: Models, ids: Sequence[str], duplicates: set[str], backlog: mentions.Backlog
) -> Extracted:
    """Writes CLAIMS and INDEXED_WITH, and adds the MENTIONS to the backlog, which it closes."""
    with closing(backlog), stage("Finding terms", "articles", len(ids)) as progress:
        vocabulary = models.get(Vocabulary)
        scratch = models.scratch()
        claimed = edges.Writer(store, claims.CLAIMS)
        indexed = IndexingWriter(store, vocabulary)
        features: Pages[ArticleFeatures] = scratch.pages()
        mentioned: Pages[Mentioned] = scratch.pages()
        matched: Pages[bytes] = scratch.pages()
        not_kept: list[str] = []
        labels = []

        def passed_on(result: _OfChunk) -> tuple[ArticleFeatures, Mentioned]:
            backlog.add(result.mention_edges)
            claimed.put_all(result.claim_edges)
            labels.append(incidence([indexed.put(*indexing) for indexing in result.indexing], vocabulary.number))
            if result.matched:
                matched.append(result.matched)
            else:
                not_kept.extend(article.id for article in result.indexing)
            progress.done += len(result.indexing)
            return result.features, result.mentioned

        # To send a matched batch to a cluster and back would take longer than to match it again.
        chunks = _chunks(store, ids, duplicates, 0 if workers.remote else _MOST_KEPT_CHARACTERS)
        results = workers.map(extract_chunk, chunks, models.saved(Vocabulary), models.build.settings["parser"])
        for page in batches(map(passed_on, results), _CHUNKS_IN_A_PAGE):
            features.append(ArticleFeatures.join([part for part, _ in page], vocabulary.size))
            mentioned.append(Mentioned.join([part for _, part in page]))
        claimed.finish()
        indexed.finish()
    return Extracted(features, mentioned, arrays.stack(labels, vocabulary.size), matched, not_kept)
