"""What every annotation method is asked, and the one protocol by which it answers."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from analytics.arrays import Array
from analytics.methods.matching import MatchedBatch
from analytics.methods.suggestions import Suggestion

DEFAULT_METHOD = "best"
DEFAULT_LIMIT = 25  # about twice as many headings as NLM gives an article


@dataclass(frozen=True)
class Request:
    """The user's choices for one run of a method."""

    method: str = DEFAULT_METHOD
    limit: int = DEFAULT_LIMIT
    allowed: Array | None = None  # for each heading of the vocabulary, whether it may be suggested
    parser: str = ""  # the spaCy model that finds noun phrases, if the knowledge base was built with one
    rejected_rules: frozenset[str] = frozenset()  # their ids
    headings_only: bool = False  # no reasons, qualifiers, stars, supplementary concepts or types are needed


class Method(Protocol):
    """An annotation method. Its constructor takes one model of each class in `needs`, in that order."""

    needs: ClassVar[tuple[type, ...]]

    def suggest(self, matched: MatchedBatch, request: Request) -> list[list[Suggestion]]:
        """For each article of the batch, at most `request.limit` allowed headings, best first."""
