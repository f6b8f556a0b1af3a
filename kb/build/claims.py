"""Each article's typed statements, as CLAIMS edges to their subjects."""

from itertools import chain

from analytics.mesh.vocabulary import Vocabulary
from analytics.statements.extraction.extractor import Claim, extractor_for
from analytics.text.batch import Batch
from kb.graph.edges import Edges, Family

CLAIMS = Family(
    "CLAIMS",
    "Article",
    "Term",
    ("predicate", "object", "negated", "hedged", "score", "sentences", "subjectSpans", "objectSpans"),
)


def _edge(claim: Claim) -> list[object]:
    """Neo4j keeps no lists of lists, so spans are flat: a start, an end, the next start, and so on."""
    return [
        claim["subject"],
        claim["predicate"],
        claim["object"],
        claim["negated"],
        claim["hedged"],
        claim["score"],
        claim["sentences"],
        list(chain.from_iterable(claim["subjectSpans"])),
        list(chain.from_iterable(claim["objectSpans"])),
    ]


def of_batch(batch: Batch, vocabulary: Vocabulary) -> list[Edges]:
    """The edges of each article."""
    return [list(map(_edge, extraction.claims)) for extraction in extractor_for(vocabulary).extract(batch)]
