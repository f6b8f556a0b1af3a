"""The tokens of many sentences, as parallel arrays of hashes and flags."""

import re
import struct
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from analytics.arrays import Array
from analytics.text.abbreviations import Definition, definitions
from analytics.text.words import FUNCTION_WORDS, REPORTING_WORDS, hash64, plain, stem

# Letters and digits are separate tokens, so that "IL2", "IL-2" and "IL 2" read alike.
_TOKEN = re.compile(r"([α-ω]|[^\W\d_α-ω]+(?:['’]s\b)?|\d+)")
_HARD_PUNCTUATION = re.compile(r"[,;:?!] | [(\[]|--|[—=<>%]")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
# A token with capitals that is no longer than this is more often an acronym than a word. So is one that is a letter
# longer and all in capitals, such as "STING".
_SHORT_LETTERS = 4

# Flags of a token.
FUNCTION = 1  # one of words.FUNCTION_WORDS
REPORTING = 2  # one of words.REPORTING_WORDS
NUMBER = 4
CAPITALS = 8  # has a capital after its first letter
SHORT = 16

# The gap before a token, from the weakest break to the strongest.
TIGHT = 0  # nothing, or a hyphen
SPACE = 1
SOFT = 2  # punctuation that a term may hold, such as a slash
HARD = 3  # punctuation that ends a phrase, such as a comma
NEW_SENTENCE = 4


# What a token is, as bytes, from which NumPy makes an array several times as fast as from tuples.
_DESCRIPTION = np.dtype([("word", "<u8"), ("stem", "<u8"), ("exact", "<u8"), ("flags", "u1")])
_packed_description = struct.Struct("<QQQB").pack


@lru_cache(maxsize=200_000)
def _describe(token: str) -> bytes:
    word = plain(token)
    lower = token.lower()
    has_capitals = len(token) > 1 and not token[1:].islower() and not token.isdigit()
    flags = (
        FUNCTION * (lower in FUNCTION_WORDS)
        | REPORTING * (lower in REPORTING_WORDS)
        | NUMBER * token.isdigit()
        | CAPITALS * has_capitals
        | SHORT * (len(token) <= _SHORT_LETTERS + token.isupper())
    )
    exact = token.removesuffix("s") if has_capitals else token  # "NSAIDs" is "NSAID"
    return _packed_description(hash64(word), hash64(stem(word)), hash64(exact), flags)


@lru_cache(maxsize=10_000)
def _kind_of_gap(text: str) -> int:
    if "\n" in text:
        return NEW_SENTENCE
    if text in ("", "-", "‐", "‑"):
        return TIGHT
    if text == " ":
        return SPACE
    return HARD if _HARD_PUNCTUATION.search(text) else SOFT


def _descriptions(spellings: list[str]) -> Array:
    return np.frombuffer(b"".join(map(_describe, spellings)), _DESCRIPTION)


@lru_cache(maxsize=1_000)
def _word_hashes(words: str) -> Array:
    return _descriptions(words.split())["word"]


def chain(first: Array, second: Array) -> Array:
    """The hash of a sequence, from that of its start and that of its next item."""
    return (first ^ (first >> np.uint64(29))) * _MULTIPLIER + second


def short_keys(hashes: Array) -> Array:
    """31-bit hashes, which can be the columns of a sparse matrix."""
    return ((hashes * _MULTIPLIER) >> np.uint64(33)).astype(np.int32)


class Tokens:
    """Sentences joined into one `text`, each after a line break, and cut into tokens.

    For each token:
      `start`, `end`  where it stands in `text`
      `sentence`      the number of its sentence
      `word`          the hash of its plain form (see `words.plain`)
      `stem`          the hash of its stem
      `exact`         the hash of its spelling, capitals and all
      `flags`, `gap`  see the constants above

    For each sentence, `sentence_start` is where it begins in `text`, and `lengths` counts its tokens.
    """

    def __init__(self, sentences: Sequence[str]) -> None:
        self.text = "\n" + "\n".join(sentences)
        parts = _TOKEN.split(self.text)  # a gap, a token, a gap, ... and a last gap
        gaps = parts[:-1:2]
        spellings = parts[1::2]

        part_ends = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
        self.start = part_ends[:-1:2]
        self.end = part_ends[1::2]
        self.sentence_start = np.cumsum([1] + [len(sentence) + 1 for sentence in sentences])
        self.sentence = np.searchsorted(self.sentence_start, self.start, side="right") - 1
        self.lengths = np.bincount(self.sentence, minlength=len(sentences))

        descriptions = _descriptions(spellings)
        self.word = descriptions["word"].copy()
        self.stem = descriptions["stem"].copy()
        self.exact = descriptions["exact"].copy()
        self.flags = descriptions["flags"].copy()
        self.gap = np.fromiter(map(_kind_of_gap, gaps), np.uint8, len(gaps))

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def abbreviations(self) -> list[Definition]:
        """Those that the text defines."""
        return list(definitions(self.text))

    def has(self, flags: int) -> Array:
        """Which tokens have any of these flags."""
        return self.flags & flags != 0

    def span(self, first: int, last: int) -> str:
        """The text from one token to another, both included."""
        return self.text[self.start[first] : self.end[last]]

    def among(self, words: str) -> Array:
        """Which tokens are one of these words, in any case or number."""
        return np.isin(self.word, _word_hashes(words))

    def sentence_goes_on(self) -> Array:
        """Which tokens have another after them in their sentence."""
        return np.append(self.gap[1:] != NEW_SENTENCE, False)
