"""The tokens of many sentences, as parallel arrays of hashes and flags."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from analytics.arrays import Array
from analytics.text.words import FUNCTION_WORDS, REPORTING_WORDS, hash64, plain, stem

# Letters and digits are separate tokens, so that "IL2", "IL-2" and "IL 2" read alike.
_TOKEN = re.compile(r"([α-ω]|[^\W\d_α-ω]+(?:['’]s\b)?|\d+)")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

FUNCTION, REPORTING, NUMBER, CAPITALS, SHORT = 1, 2, 4, 8, 16  # flags
TIGHT, SPACE, SOFT, HARD, NEW_SENTENCE = range(5)  # what stands before a token


@lru_cache(maxsize=200_000)
def _describe(token: str) -> tuple[int, int, int, int]:
    word, lower = plain(token), token.lower()
    capitals = len(token) > 1 and not token[1:].islower() and not token.isdigit()
    flags = (
        FUNCTION * (lower in FUNCTION_WORDS)
        | REPORTING * (lower in REPORTING_WORDS)
        | NUMBER * token.isdigit()
        | CAPITALS * capitals
        | SHORT * (len(token) <= 4)
    )
    exact = token[:-1] if capitals and token.endswith("s") else token
    return hash64(word), hash64(stem(word)), hash64(exact), flags


@lru_cache(maxsize=10_000)
def _gap(text: str) -> int:
    if "\n" in text:
        return NEW_SENTENCE
    if text in ("", "-", "‐", "‑"):
        return TIGHT
    if text == " ":
        return SPACE
    return HARD if re.search(r"[,;:?!] | [(\[]|--|[—=<>%]", text) else SOFT


def _through(function: Callable[[str], object], texts: list[str], dtype: type) -> Array:
    """`function` of each text, called once for each distinct one."""
    distinct = {text: i for i, text in enumerate(dict.fromkeys(texts))}
    table: Array = np.array(list(map(function, distinct)), dtype)
    return table[np.fromiter(map(distinct.__getitem__, texts), np.intp, len(texts))]


def chain(first: Array, second: Array) -> Array:
    """The hash of a sequence, from that of its start and that of its next item."""
    return (first ^ (first >> np.uint64(29))) * _MULTIPLIER + second


def short_keys(hashes: Array) -> Array:
    """31-bit hashes, which can be the columns of a sparse matrix."""
    return ((hashes * _MULTIPLIER) >> np.uint64(33)).astype(np.int32)


class Tokens:
    """`word`, `stem` and `exact` hash each token's plain form, stem, and spelling with its case."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.text = "\n" + "\n".join(sentences)
        parts = _TOKEN.split(self.text)
        ends = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
        self.start, self.end = ends[:-1:2], ends[1::2]
        self.sentence_start = np.cumsum([1] + [len(s) + 1 for s in sentences])
        self.sentence = np.searchsorted(self.sentence_start, self.start, side="right") - 1
        described = _through(_describe, parts[1::2], np.uint64).reshape(-1, 4)
        self.word, self.stem, self.exact, flags = np.ascontiguousarray(described.T)
        self.flags = flags.astype(np.uint8)
        self.gap = _through(_gap, parts[:-1:2], np.uint8)
        self.lengths = np.bincount(self.sentence, minlength=len(sentences))

    def __len__(self) -> int:
        return len(self.word)

    def has(self, flags: int) -> Array:
        return self.flags & flags != 0

    def span(self, first: int, last: int) -> str:
        return self.text[self.start[first] : self.end[last]]

    def among(self, words: str) -> Array:
        """Which tokens are one of these words, in any case or number."""
        return np.isin(self.word, np.array([_describe(word)[0] for word in words.split()], np.uint64))
