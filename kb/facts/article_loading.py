"""Writing articles and their source records to the graph, and saying which records were merged."""

import html
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from kb.facts import articles, search_text
from kb.facts.identity import FileLoad, Incoming, Merge, Reconciler
from kb.facts.nodes import ArticleNode, SourceNode
from kb.facts.properties import without_derived
from kb.facts.same_work import title_key
from kb.graph.store import Step, Store, facts_changed, step
from kb.runtime.progress import log
from loaders.records import Article

_MERGES_SHOWN = 5  # of each file; doubtful ones are shown up to ten times as many
_TITLE_SHOWN = 70  # characters


class ArticleLoader:
    """Takes the articles of one file, or of one call, a batch at a time."""

    def __init__(self, store: Store, corpus: str, weight: float | None, file: str) -> None:
        self.store = store
        self.weight = weight
        self.file_load = FileLoad(corpus, file)
        self._is_corpus_open = False
        self._merges = 0
        self._doubtful_merges = 0

    def load(self, records: Sequence[Article]) -> Counter[str]:
        """One batch, in one transaction."""
        if not self._is_corpus_open:
            articles.open_corpus(self.store, self.file_load.corpus, self.weight)
            self._is_corpus_open = True
        batch = [self.file_load.prepare(record) for record in records]
        for incoming in batch:
            self._add_key_of_format_1(incoming)
        keys = [key for incoming in batch for key in incoming.keys]
        source_keys = [incoming.source.key for incoming in batch]
        reconciler = Reconciler(stored_nodes(self.store, keys, source_keys), self.file_load)
        for incoming in batch:
            reconciler.add(incoming)
        if steps := steps_to_write(reconciler.nodes):
            self.store.write(*steps)
        for merge in reconciler.merges:
            self._show(merge)

        changed = [node for node in reconciler.nodes if node.is_changed]
        new = sum(not node.stored for node in changed)
        return Counter(
            {
                "records": len(records),
                "new articles": new,
                "updated": len(changed) - new,
                "merged": len(reconciler.merges),
                "kept apart despite a shared DOI": reconciler.kept_apart,
            }
        )

    @cached_property
    def _hashes_of_format_1(self) -> dict[tuple[str, int | None], list[str]]:
        """The ids of this corpus's articles that format 1 stored under a hash, by title and year."""
        ids = defaultdict(list)
        for article_id, title, year in self.store.records("sources.hashed_in_format_1", corpus=self.file_load.corpus):
            ids[title_key(html.unescape(title)), year].append(article_id)
        return ids

    def _add_key_of_format_1(self, incoming: Incoming) -> None:
        """Format 1's readers kept markup and copyright notices, so the same record may have another hash there."""
        if not self._hashes_of_format_1:
            return
        ids = self._hashes_of_format_1.pop((title_key(incoming.record.title), incoming.record.year), [])
        if len(ids) == 1:
            incoming.keys.append(ids[0])

    def finish(self) -> None:
        if self._merges:
            log.info("`meshkb sources` lists the articles with several records, and `meshkb part` undoes a merge")

    def _show(self, merge: Merge) -> None:
        article = merge.article.properties
        line = f"Merged {_shortened(merge.title)} into {article['id']} by {merge.reason}"
        self._merges += 1
        self._doubtful_merges += merge.is_doubtful
        if merge.is_doubtful and self._doubtful_merges <= 10 * _MERGES_SHOWN:
            log.warning("%s, though that may be another work: %s", line, _shortened(article.get("title", "")))
        elif self._merges <= _MERGES_SHOWN:
            log.info("%s", line)


def _shortened(title: str) -> str:
    if not title:
        return "a record without a title"
    return f'"{title}"' if len(title) <= _TITLE_SHOWN else f'"{title[:_TITLE_SHOWN]}…"'


def stored_ids(store: Store, records: Sequence[Article]) -> list[str | None]:
    """For each record, the id of the stored article that it would join if it were loaded."""
    load = FileLoad(corpus="")
    batch = [load.prepare(record) for record in records]
    reconciler = Reconciler(stored_nodes(store, [key for incoming in batch for key in incoming.keys]), load)
    return [node.properties["id"] if node else None for node in map(reconciler.find, batch)]


def stored_nodes(store: Store, keys: Sequence[str], source_keys: Sequence[str] = ()) -> list[ArticleNode]:
    """The articles that these keys find, or that have these source records."""
    nodes = []
    for row in store.rows("articles.find", keys=keys, sourceKeys=source_keys):
        stored = without_derived(row["properties"])
        node = ArticleNode(
            properties=dict(stored),
            keys={stored["id"], *row["keys"]},
            corpora={name: local_ids or [] for name, local_ids in row["corpora"]},
            sources=[SourceNode(**without_derived(source)) for source in row["sources"]],
            stored=stored,
        )
        nodes.append(node)
    return nodes


def steps_to_write(nodes: Sequence[ArticleNode]) -> list[Step]:
    """None, if nothing has changed."""
    changed = [node for node in nodes if node.is_changed]
    sources = [
        {"article": node.properties["id"], "properties": source.to_write | {"key": source.key}}
        for node in nodes
        for source in node.sources
        if source.to_write
    ]
    if not (changed or sources):
        return []
    absorb = [step("articles.absorb", id=old, into=node.stored["id"]) for node in changed for old in node.absorbed]
    return [
        *absorb,
        step("articles.write", rows=[_row_of(node) for node in changed]),
        step("sources.delete", rows=[key for node in nodes for key in node.replaced_sources]),
        step("sources.write", rows=sources),
        facts_changed(),
    ]


def _row_of(node: ArticleNode) -> dict[str, Any]:
    """For the statement articles.write, with only the properties that differ."""
    deleted = {key: None for key in node.stored if key not in node.properties}
    changed = {key: value for key, value in node.properties.items() if node.stored.get(key) != value}
    return {
        "was": (node.stored or node.properties)["id"],
        "properties": deleted | changed | search_text.of(node.properties),
        "keys": sorted(node.keys - {node.properties["id"]}),
        "corpora": list(node.corpora.items()),
    }
