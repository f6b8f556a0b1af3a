"""The default method, from a batch of text to suggestions with reasons."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from analytics import arrays
from analytics.arrays import Matrix
from analytics.departures import Departures
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.base import Request
from analytics.methods.matching import MatchedBatch
from analytics.methods.ranker import model
from analytics.methods.ranker.constraints import constrained
from analytics.methods.ranker.explain import add_neighbours, explain
from analytics.methods.ranker.features import Candidates
from analytics.methods.ranker.feedback import Feedback
from analytics.methods.ranker.local import LocalModel
from analytics.methods.ranker.network import probability
from analytics.methods.ranker.prior import Prior
from analytics.methods.ranker.trained import TrainedModel
from analytics.methods.suggestions import Shortlist, Suggestion
from analytics.text.sentences import BODY
from analytics.text.tfidf import Weighting

# The ranker reads abstracts. A body multiplies its odds by (1 + `_body_matches`) to this power, tuned on full texts.
_BODY_POWER = 0.3


@dataclass
class RankerMethod:
    needs: ClassVar[tuple[type, ...]] = (Vocabulary, LocalModel, Feedback, Weighting, TrainedModel, Departures)

    vocabulary: Vocabulary
    local: LocalModel
    feedback: Feedback
    weighting: Weighting  # of the feedback's vectors
    trained: TrainedModel | None = None  # what `meshkb train` has learned, if it was run
    departures: Departures = field(default_factory=Departures)

    def suggest(self, matched: MatchedBatch, request: Request) -> list[list[Suggestion]]:
        ranker = model.shipped()
        voters = self.feedback.voters(matched, self.weighting)
        predictions = [user_model.predict(matched) for user_model in self._user_models]
        candidates = Candidates(matched, self._prior, predictions, also=[voters @ self.feedback.accepted])
        pairs = candidates.pairs
        from_body = _BODY_POWER * np.log1p(pairs.read(_body_matches(matched)))
        p = probability(ranker.networks.logits(candidates) + from_body)
        p = constrained(p, candidates)
        p = self.feedback.adjust(p, pairs, voters)
        shortlist = Shortlist(matched, pairs.matrix(p, above=0), request, self.model_id, ranker.threshold)
        if not request.headings_only:
            add_neighbours(shortlist, voters, self.feedback.accepted, self.feedback.ids)
            explain(shortlist, candidates, p)
        return shortlist.lists()

    @cached_property
    def model_id(self) -> str:
        """The shipped ranker's id, then the trained model's, then "local" if indexed articles are loaded."""
        parts = [model.shipped().id]
        if self.trained:
            parts.append(self.trained.id)
        if self.local.ids:
            parts.append("local")
        return "+".join(parts)

    @cached_property
    def _prior(self) -> Prior:
        ranker = model.shipped()
        return Prior.of(ranker.trained, ranker.recent, self.vocabulary)

    @cached_property
    def _user_models(self) -> list[TrainedModel | LocalModel]:
        models: list[TrainedModel | LocalModel] = []
        if self.trained:
            models.append(self.trained.aligned(self.vocabulary))
        if self.local.ids:
            models.append(self.local.after(self.departures))
        return models


def _body_matches(matched: MatchedBatch) -> Matrix:
    """Matches for each hundred sentences of the body; a short one counts as fifty."""
    sentences = np.bincount(matched.batch.owner, matched.batch.reading_zone == BODY, matched.shape[0])
    counts = matched.count((matched.hit_zone == BODY) & ~matched.hits.nested)
    return arrays.scale_rows(counts, 100 / sentences.clip(50))
