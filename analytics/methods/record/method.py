"""Whole suggested records, by any annotation method."""

import numpy as np

from analytics.methods.base import DEFAULT_METHOD, Method, Request
from analytics.methods.matching import MatchedBatch
from analytics.methods.record import model
from analytics.methods.record.completion import SuggestedRecord, complete, given_types


def suggest_records(method: Method, matched: MatchedBatch, request: Request) -> list[SuggestedRecord]:
    """The papers' methods give headings alone, since their scores are no probabilities to multiply with."""
    lists = method.suggest(matched, request)
    if request.method != DEFAULT_METHOD or request.headings_only:
        return [
            SuggestedRecord(headings, publication_types=given_types(article.publication_types))
            for headings, article in zip(lists, matched.batch.articles)
        ]
    allowed_terms = None
    if request.allowed is not None:  # a supplementary concept is allowed if a heading that it maps to is
        allowed_terms = matched.vocabulary.mapped @ request.allowed.astype(np.float32) > 0
    return complete(model.shipped(), matched, lists, allowed_terms)
