"""Sentences as one string with a character for each term, known word or mark, for regular expressions to search.

"Aspirin (75 mg) did not reduce the risk of stroke" is START TERM AUXILIARY NOT VERB DETERMINER RISK OF TERM.
What stands in brackets is left out, and words that hyphens join are one WORD.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.statements.extraction import words
from analytics.statements.extraction.recognition import Mentions
from analytics.statements.term_types import PROTEIN
from analytics.text.tokens import NEW_SENTENCE, NUMBER, SPACE, TIGHT, Tokens, chain
from analytics.text.words import hash64, plain

_KNOCKOUT = re.compile("-/-|−/−")  # after a gene, it reads as the word "knockout"
_MARKS = ("START", "COMMA", "STOP")  # STOP is a colon or a semicolon
_OPEN = ("WORD", "TERM", "INDUCED", "TREATED")  # the last two end "drug-induced" and "drug-treated"
_CLASSES = dict.fromkeys([*_MARKS, *_OPEN, *(word_class for _, word_class, _ in words.entries())])
CODES = {name: ord("À") + i for i, name in enumerate(_CLASSES)}  # letters that mean nothing in a regular expression
SENSES = ("", *dict.fromkeys(sense for _, _, sense in words.entries() if sense))


class _Entries(NamedTuple):
    """The known phrases of one length, sorted by hash."""

    keys: Array
    codes: Array
    senses: Array


@cache
def _entries_by_length() -> dict[int, _Entries]:
    tables: dict[int, dict[int, tuple[int, int]]] = {}
    for phrase, word_class, sense in words.entries():
        hashes = np.array([hash64(plain(word)) for word in phrase], np.uint64)
        key = hashes[:1]
        for place in range(1, len(phrase)):
            key = chain(key, hashes[place : place + 1])
        tables.setdefault(len(phrase), {})[int(key[0])] = (CODES[word_class], SENSES.index(sense))
    result = {}
    for length, table in sorted(tables.items()):
        keys = sorted(table)
        codes, senses = np.array([table[key] for key in keys]).T
        result[length] = _Entries(np.array(keys, np.uint64), codes, senses)
    return result


class _Units(NamedTuple):
    """For each token. A unit is a term, a known phrase or any other word, and its first token describes it."""

    code: Array
    sense: Array
    continues: Array  # whether the token belongs to the unit before it


def _known_words(tokens: Tokens, characters: Array) -> _Units:
    units = _Units(np.full(len(tokens), CODES["WORD"]), np.zeros(len(tokens), int), np.zeros(len(tokens), bool))
    ends_in_ly = (characters[tokens.end - 2] == ord("l")) & (characters[tokens.end - 1] == ord("y"))
    units.code[ends_in_ly & ~tokens.among("family assembly supply anomaly")] = CODES["ADVERB"]
    first = np.arange(len(tokens))
    keys = tokens.word
    for length in range(1, max(_entries_by_length()) + 1):  # a longer phrase overrules a shorter one
        if entries := _entries_by_length().get(length):
            rows = arrays.find(entries.keys, keys)
            starts = first[rows >= 0]
            units.code[starts] = entries.codes[rows[rows >= 0]]
            units.sense[starts] = entries.senses[rows[rows >= 0]]
            for place in range(1, length):
                units.continues[starts + place] = True
        goes_on = np.append(tokens.gap, NEW_SENTENCE)[first + length] <= SPACE
        first = first[goes_on]
        keys = chain(keys[goes_on], tokens.word[first + length])
    return units


def _mark_terms(units: _Units, tokens: Tokens, characters: Array, mentions: Mentions) -> Array:
    """Returns each mention's unit, or -1.

    Terms that overlap, as in "breast and ovarian cancer", are one unit. So are "PI3K/Akt" and "ERK1/2".
    """
    is_known_word = (mentions.first == mentions.last) & (units.code[mentions.first] != CODES["WORD"])
    is_known_word |= tokens.among("expression")[mentions.last]  # MeSH has "ectopic expression", but of what?
    usable = ~mentions.nested & ~is_known_word
    depth = np.zeros(len(units.code) + 1, int)
    np.add.at(depth, mentions.first[usable] + 1, 1)
    np.add.at(depth, mentions.last[usable] + 1, -1)
    inside = np.cumsum(depth)[:-1] > 0
    units.code[mentions.first[usable]] = CODES["TERM"]
    units.continues[mentions.first[usable]] = False
    units.continues[inside] = True
    protein = usable & (mentions.type == PROTEIN)
    following = mentions.last[protein] + 1
    following = following[following < len(tokens)]
    following = following[characters[tokens.start[following] - 1] == ord("/")]
    units.continues[following] |= np.isin(following, mentions.first[protein]) | tokens.has(NUMBER)[following]
    unit_start = np.maximum.accumulate(np.where(units.continues, 0, np.arange(len(inside))))
    return np.where(usable, unit_start[mentions.first], -1)


def _join_compounds(units: _Units, tokens: Tokens) -> None:
    """ "Insulin-like" is a WORD and no longer insulin. "Insulin-induced", "insulin-deficient" and "p-Akt" stay two."""
    starts = np.flatnonzero(~units.continues)
    attached = tokens.gap[starts] == TIGHT
    is_induced = attached & tokens.among("induced evoked triggered elicited provoked stimulated mediated")[starts]
    after_a_term = np.roll(units.code[starts] == CODES["TERM"], 1) & (tokens.gap[starts] <= SPACE)
    is_treated = attached | (after_a_term & (units.code[starts] == CODES["WORD"]))
    is_treated &= tokens.among("treated exposed overexpressing transgenic")[starts]
    units.code[starts[is_treated]] = CODES["TREATED"]
    units.code[starts[is_induced]] = CODES["INDUCED"]
    is_lost = units.code[starts] == CODES["LOSS"]
    is_phosphorylated = (units.code[starts] == CODES["TERM"]) & tokens.among("p phospho")[starts - 1]
    is_carrier = np.isin(units.code[starts], [CODES[name] for name in ("USE", "THERAPY", "ACTIVATION", "DECLINE")])
    is_carrier &= after_a_term | tokens.among("co pre")[starts - 1]
    joined = np.flatnonzero(attached & ~(is_induced | is_treated | is_lost | is_phosphorylated | is_carrier))
    is_adverb = units.code[starts[joined]] == CODES["ADVERB"]  # "dose-dependently"
    units.code[starts[joined - 1]] = np.where(is_adverb, CODES["ADVERB"], CODES["WORD"])
    units.continues[starts[joined]] = True


def _bracket_depth(characters: Array) -> Array:
    """For each character. A bracket that is never closed ends with its sentence."""
    steps = np.isin(characters, (ord("("), ord("["))).astype(np.int32) - np.isin(characters, (ord(")"), ord("]")))
    total = np.cumsum(steps)
    sentence_start = np.maximum.accumulate(np.where(characters == ord("\n"), np.arange(len(characters)), 0))
    return total - total[sentence_start]


def _bracketed_lists(tokens: Tokens, mentions: Mentions, unit_starts: Array, outside: Array) -> dict[int, list[int]]:
    """For "cytokines (IL-6, IL-8 and TNF)": the mentions of proteins in each bracket that has several."""
    listed = np.flatnonzero((mentions.type == PROTEIN) & ~mentions.nested & ~outside[tokens.start[mentions.first]])
    units_before = unit_starts.searchsorted(mentions.first[listed])
    lists: dict[int, list[int]] = {}
    for mention, count in zip(listed.tolist(), units_before.tolist()):
        if count:
            lists.setdefault(int(unit_starts[count - 1]), []).append(mention)
    return {unit: own for unit, own in lists.items() if len(set(mentions.term[own])) > 1}


@dataclass
class Symbols:
    text: str
    token: Array  # the first token of each symbol
    sense: Array  # of each symbol, as a place in SENSES
    mentions_at: dict[int, list[int]]  # for the first token of each TERM, the numbers of its mentions
    examples_at: dict[int, list[int]]  # for the first token of a unit, the mentions that a bracket after it lists

    @staticmethod
    def of(tokens: Tokens, mentions: Mentions) -> "Symbols":
        """Of the sentences that hold two terms or more."""
        characters = np.frombuffer(tokens.text.encode("utf-32-le", "replace"), np.uint32)
        units = _known_words(tokens, characters)
        unit_of_mention = _mark_terms(units, tokens, characters, mentions)
        _join_compounds(units, tokens)
        units.continues[1:] |= tokens.among("and")[:-1] & tokens.among("or")[1:]

        outside = _bracket_depth(characters) <= 0
        kept = ~units.continues & outside[tokens.start]
        terms = np.bincount(tokens.sentence, kept & (units.code == CODES["TERM"]), len(tokens.lengths))
        starts = np.flatnonzero(kept & (terms[tokens.sentence] >= 2))

        def follows(marks: str) -> Array:
            """Which units have one of these marks between them and the token before them."""
            so_far = np.cumsum(np.isin(characters, list(map(ord, marks))) & outside)
            return so_far[tokens.start[starts]] > so_far[tokens.end[starts - 1] - 1]

        opens_sentence = np.diff(tokens.sentence[starts], prepend=-1) != 0
        knockouts = tokens.start.searchsorted([sign.end() for sign in _KNOCKOUT.finditer(tokens.text)])
        reasons = [opens_sentence, follows(";:"), follows(","), np.isin(starts, knockouts)]
        marks = np.select(reasons, [CODES[mark] for mark in ("START", "STOP", "COMMA", "LOSS")])
        codes = np.column_stack([marks, units.code[starts]]).ravel()
        present = codes > 0
        token = np.repeat(starts, 2)[present]

        mentions_at: dict[int, list[int]] = {}
        for mention, unit in enumerate(unit_of_mention.tolist()):
            mentions_at.setdefault(unit, []).append(mention)
        text = codes[present].astype(np.uint32).tobytes().decode("utf-32-le") + chr(CODES["START"])
        examples_at = _bracketed_lists(tokens, mentions, np.flatnonzero(kept), outside)
        return Symbols(text, token, units.sense[token], mentions_at, examples_at)
