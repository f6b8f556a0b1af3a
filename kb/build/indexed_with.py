"""From the indexing and the chemicals that articles came with, to their INDEXED_WITH edges."""

from collections.abc import Sequence

from analytics.mesh.names import SupplementNames
from analytics.mesh.vocabulary import Vocabulary
from kb.facts import mesh
from kb.graph import edges
from kb.graph.store import Store
from kb.runtime.progress import log

INDEXED_WITH = edges.Family("INDEXED_WITH", "Article", "Term", ("major", "qualifiers", "majorQualifiers", "method"))


class IndexingWriter:
    """`put` each article, then `finish`."""

    def __init__(self, store: Store, vocabulary: Vocabulary) -> None:
        self._has_mesh = vocabulary.size > 0
        self._headings = mesh.indexing_names(store)
        self._supplements = SupplementNames(
            vocabulary.ids[vocabulary.size :], vocabulary.names[vocabulary.size :], store.column("mesh.retired_ids")
        )
        self._writer = edges.Writer(store, INDEXED_WITH)
        self._unknown = 0

    def put(self, article_id: str, indexing: Sequence[str], chemicals: Sequence[str], method: str) -> list[str]:
        """Returns the ids of the article's headings."""
        headings = self._headings.resolve(indexing)
        rows = [
            [heading_id, indexed.major, indexed.qualifiers, indexed.major_qualifiers, method]
            for heading_id, indexed in headings.items()
        ]
        concepts = [concept_id for concept_id in self._supplements.resolve(chemicals) if concept_id not in headings]
        rows += [[concept_id, False, [], [], method] for concept_id in concepts]
        self._writer.put(article_id, rows)
        if len(headings) < len(indexing):
            self._unknown += sum(not self._headings.resolve([entry]) for entry in indexing)
        return list(headings)

    def finish(self) -> None:
        self._writer.finish()
        if self._unknown and self._has_mesh:
            count = f"{self._unknown:,}"
            log.info("%s of the indexers' headings are not in the loaded MeSH; they stay in `indexing`", count)
