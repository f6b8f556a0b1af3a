"""The default method, from a batch of text to suggestions with reasons."""

from dataclasses import dataclass
from functools import cached_property

from analytics.arrays import Array, Matrix
from analytics.bags import Weighting
from analytics.indexer import ranker
from analytics.indexer.candidates import Candidates
from analytics.indexer.experience import Experience
from analytics.indexer.feedback import Feedback
from analytics.indexer.prior import Prior
from analytics.indexer.reading import Reading
from analytics.indexer.reasons import add_neighbours, explain
from analytics.suggestions import Shortlist, Suggestion
from analytics.vocabulary import Vocabulary


@dataclass
class Indexer:
    vocabulary: Vocabulary
    experience: Experience
    feedback: Feedback
    weighting: Weighting  # of the feedback's vectors

    @cached_property
    def prior(self) -> Prior:
        return ranker.shipped().prior.aligned(self.vocabulary)

    def _score(self, reading: Reading) -> tuple[Candidates, Array, Matrix]:
        voters = self.feedback.voters(reading, self.weighting)
        candidates = Candidates(reading, self.experience, self.prior, also=voters @ self.feedback.accepted)
        p = self.feedback.adjust(ranker.shipped().probabilities(candidates), candidates.slots, voters)
        return candidates, p, voters

    def suggest(self, reading: Reading, limit: int, allowed: Array | None = None) -> list[list[Suggestion]]:
        candidates, p, voters = self._score(reading)
        slots, threshold = candidates.slots, ranker.shipped().threshold
        shortlist = Shortlist(reading, slots.article, slots.heading, p, limit, allowed, threshold)
        add_neighbours(shortlist, voters, self.feedback.accepted, self.feedback.ids)
        explain(shortlist, candidates, p)
        return shortlist.lists()
