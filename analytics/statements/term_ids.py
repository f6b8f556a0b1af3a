"""The numbers of a corpus's terms. There can be millions of phrases, so their ids are kept as one array of bytes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.scratch import Scratch
from analytics.text.mentions import PHRASE
from analytics.text.words import hash64


class HashedIds(NamedTuple):
    """Distinct ids, each with its hash."""

    ids: list[str]
    hashes: Array

    @staticmethod
    def of(ids: Iterable[str]) -> "HashedIds":
        distinct = list(dict.fromkeys(ids))
        return HashedIds(distinct, np.fromiter(map(hash64, distinct), np.uint64, len(distinct)))


@dataclass
class TermIds:
    hashes: Array  # sorted
    number_of_hash: Array
    text: Array  # the ids in UTF-8
    starts: Array  # of each term's id in `text`
    lengths: Array
    is_mesh: Array  # false for a phrase

    @staticmethod
    def of(first: Sequence[str], pages: Iterable[HashedIds], scratch: Scratch) -> "TermIds":
        """Numbers `first` in its order, and then the others by their hashes, whatever the order of the articles.

        `pages` is read twice.
        """
        fixed = HashedIds.of(first)
        hash_pages = scratch.pages(page.hashes for page in chain([fixed], pages))
        hashes = scratch.array(np.uint64)
        for shard, _ in scratch.counted(hash_pages, end=2**64):
            hashes.append(shard)
        terms = TermIds._without_text(hashes.finish(), fixed.hashes)

        text = scratch.array(np.uint8)
        for page in chain([fixed], pages):
            numbers = terms.numbers_of_hashes(page.hashes)
            is_new = terms.lengths[numbers] == 0
            new_ids = list(compress(page.ids, is_new.tolist()))
            encoded = [term_id.encode() for term_id in new_ids]
            lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
            terms.starts[numbers[is_new]] = text.size + np.cumsum(lengths) - lengths
            terms.lengths[numbers[is_new]] = lengths
            terms.is_mesh[numbers[is_new]] = [not term_id.startswith(PHRASE) for term_id in new_ids]
            text.append(np.frombuffer(b"".join(encoded), np.uint8))
        terms.text = text.finish()
        return terms

    @staticmethod
    def _without_text(hashes: Array, first_hashes: Array) -> "TermIds":
        size = len(hashes)
        number_of_hash = np.full(size, -1, np.int32)
        number_of_hash[arrays.find(hashes, first_hashes)] = np.arange(len(first_hashes))
        number_of_hash[number_of_hash < 0] = np.arange(len(first_hashes), size, dtype=np.int32)
        no_text = np.zeros(0, np.uint8)
        starts = np.zeros(size, np.int64)
        return TermIds(hashes, number_of_hash, no_text, starts, np.zeros(size, np.int32), np.zeros(size, bool))

    def __len__(self) -> int:
        return len(self.hashes)

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids(np.arange(len(self))))

    def ids(self, numbers: Array) -> list[str]:
        text = self.text.data
        places = zip(self.starts[numbers].tolist(), self.lengths[numbers].tolist())
        return [str(text[start : start + length], "utf-8") for start, length in places]

    def numbers_of_hashes(self, hashes: Array) -> Array:
        """-1 for a term that the corpus lacks."""
        places = arrays.find(self.hashes, hashes)
        known = places >= 0
        places[known] = self.number_of_hash[places[known]]
        return places

    def numbers(self, ids: Iterable[str]) -> dict[str, int]:
        """Of those among these ids that the corpus has."""
        wanted = HashedIds.of(ids)
        numbers = self.numbers_of_hashes(wanted.hashes).tolist()
        return {term_id: number for term_id, number in zip(wanted.ids, numbers) if number >= 0}
