"""From articles' text to their sentences, roles, MENTIONS and CLAIMS, and from their indexing to INDEXED_WITH."""

import pickle
from collections.abc import Sequence
from typing import NamedTuple

from analytics import arrays
from analytics.arrays import Matrix
from analytics.mesh.vocabulary import Vocabulary, incidence
from analytics.methods.matching import ArticleFeatures, MatchedBatch
from analytics.scratch import Pages
from analytics.statements.incidence import Mentioned
from analytics.text import roles
from analytics.text.mentions import Mentions, mentions
from kb.build import claims
from kb.build.indexed_with import IndexingWriter
from kb.facts import articles
from kb.facts.identity import StoredArticle
from kb.graph import edges
from kb.graph.store import Store, batches
from kb.runtime.cache import Models
from kb.runtime.progress import stage
from kb.runtime.workers import Workers

_CHUNKS_IN_A_PAGE = 32  # about 8,000 abstracts. Models add their pages up, so this may not follow the budget


class Chunk(NamedTuple):
    """Articles, each with whether statements are counted in it. They are not in a duplicate."""

    articles: list[StoredArticle]
    is_counted: list[bool]


class _Indexing(NamedTuple):
    id: str
    headings: list[str]
    chemicals: list[str]
    method: str


class _OfChunk(NamedTuple):
    mention_edges: bytes  # a pickled list of `edges.Owned`, which the build only passes on to the disk
    claim_edges: list[edges.Owned]
    indexing: list[_Indexing]
    features: ArticleFeatures
    mentioned: Mentioned


class Extracted(NamedTuple):
    """What the later steps need, in the order of the articles."""

    features: Pages[ArticleFeatures]
    mentioned: Pages[Mentioned]  # of the counted articles
    indexing: Matrix  # articles by the indexers' headings
    mention_edges: Pages[bytes]


def _mention_edges(matched: MatchedBatch, article: int, article_id: str, terms: Mentions) -> edges.Owned:
    own = matched.batch.of_article(article)
    properties = {
        "sentences": [sentence.text for sentence in matched.batch.sentences[own]],
        "roles": [roles.NAMES[role] for role in matched.roles[own].tolist()],
    }
    found = [[term, len(positions), sorted(set(positions))] for term, positions in sorted(terms.items())]
    return edges.Owned.of(article_id, found, properties)


def extract_chunk(chunk: Chunk, vocabulary: Vocabulary, parser: str) -> _OfChunk:
    matched = MatchedBatch(chunk.articles, vocabulary)
    ids = [article.graph_id for article in chunk.articles]
    found = mentions(matched.batch, vocabulary.ids, parser)
    mention_edges = [_mention_edges(matched, article, ids[article], terms) for article, terms in enumerate(found)]
    return _OfChunk(
        mention_edges=pickle.dumps(mention_edges),
        claim_edges=list(map(edges.Owned.of, ids, claims.of_batch(matched.batch, vocabulary))),
        indexing=[
            _Indexing(article.graph_id, article.indexing, article.chemicals, article.indexing_method or "Manual")
            for article in chunk.articles
        ],
        features=matched.article_features(),
        mentioned=Mentioned.of([terms for terms, is_counted in zip(found, chunk.is_counted) if is_counted]),
    )


def extract(store: Store, workers: Workers, models: Models, ids: Sequence[str], duplicates: set[str]) -> Extracted:
    """Writes CLAIMS and INDEXED_WITH. The MENTIONS are far more, and wait for `write_mentions`."""
    vocabulary = models.get(Vocabulary)
    scratch = models.scratch()
    claimed = edges.Writer(store, claims.CLAIMS)
    indexed = IndexingWriter(store, vocabulary)
    features: Pages[ArticleFeatures] = scratch.pages()
    mentioned: Pages[Mentioned] = scratch.pages()
    mention_edges: Pages[bytes] = scratch.pages()
    labels = []
    chunks = (
        Chunk(chunk, [article.graph_id not in duplicates for article in chunk])
        for chunk in articles.chunks(articles.texts(store, ids))
    )
    results = workers.map(extract_chunk, chunks, models.saved(Vocabulary), models.build.settings["parser"])
    with stage("Finding terms", "articles", len(ids)) as progress:

        def written(result: _OfChunk) -> tuple[ArticleFeatures, Mentioned]:
            mention_edges.append(result.mention_edges)
            claimed.put_all(result.claim_edges)
            labels.append(incidence([indexed.put(*indexing) for indexing in result.indexing], vocabulary.number))
            progress.done += len(result.indexing)
            return result.features, result.mentioned

        for page in batches(map(written, results), _CHUNKS_IN_A_PAGE):
            features.append(ArticleFeatures.join([part for part, _ in page], vocabulary.size))
            mentioned.append(Mentioned.join([part for _, part in page]))
        claimed.finish()
        indexed.finish()
    return Extracted(features, mentioned, arrays.stack(labels, vocabulary.size), mention_edges)


def write_mentions(store: Store, mention_edges: Pages[bytes]) -> None:
    """With the articles' sentences and roles, and the phrases that are new."""
    writer = edges.Writer(store, edges.MENTIONS)
    with stage("Writing mentions", "edges") as progress:
        for pickled in mention_edges:
            writer.put_all(pickle.loads(pickled))
            progress.done = writer.written
        progress.done = writer.finish()
