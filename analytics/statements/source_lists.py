"""Which stored statements list an article among their sources, so that they can be amended when it is gone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.scratch import Scratch
from analytics.statements.cooccurrence import SOURCES, Stored
from analytics.statements.term_ids import TermIds

_ENTRIES_AT_ONCE = 4_000_000


class Listings(NamedTuple):
    """An entry for each source that a statement lists, in numbers of terms and articles."""

    subject: Array
    object: Array
    article: Array

    @staticmethod
    def of(stored: Stored) -> "Listings":
        listed = np.minimum(stored.support, SOURCES)
        return Listings(np.repeat(stored.subject, listed), np.repeat(stored.object, listed), stored.sources)


@dataclass
class SourceLists:
    articles: list[str]  # those that the statements were counted in
    terms: TermIds
    subject: Array  # the three columns of all `Listings`
    object: Array
    article: Array

    @staticmethod
    def of(articles: list[str], terms: TermIds, parts: Iterable[Listings], scratch: Scratch) -> "SourceLists":
        columns = [scratch.array(np.int32) for _ in Listings._fields]
        for part in parts:
            for column, values in zip(columns, part):
                column.append(values)
        return SourceLists(articles, terms, *(column.finish() for column in columns))

    def pairs_listing(self, ids: Collection[str]) -> list[tuple[str, str]]:
        """The subject and the object of each statement that lists one of these articles."""
        is_wanted = np.array([article_id in ids for article_id in self.articles], bool)
        found = [np.zeros(0, np.intp)]
        for start in range(0, len(self.article) if is_wanted.any() else 0, _ENTRIES_AT_ONCE):
            found.append(start + np.flatnonzero(is_wanted[self.article[start : start + _ENTRIES_AT_ONCE]]))
        entries = np.concatenate(found)
        keys = arrays.distinct(self.subject[entries].astype(np.int64) * len(self.terms) + self.object[entries])
        subjects, objects = np.divmod(keys, max(len(self.terms), 1))
        return list(zip(self.terms.ids(subjects), self.terms.ids(objects)))
