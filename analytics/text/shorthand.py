"""Terms that a text shortens: abbreviations that it defines, and coordinations."""

import re

import numpy as np

from analytics.arrays import Array, find
from analytics.text.lexicon import ABBREVIATION, COORDINATION, Lexicon, Matches
from analytics.text.tokens import HARD, NEW_SENTENCE, Tokens, chain

_DEFINITION = re.compile(r" \(([a-z]{0,2}[A-Z][\w-]{1,9})[),;]")


def _made(first: Array, last: Array, term: Array, kind: int) -> Matches:
    size = len(first)
    return Matches(first, last, np.broadcast_to(term, size), np.full(size, kind, np.int8), np.zeros(size, bool))


def _long_form(short: str, text: str, end: int) -> int:
    """Where the words that `short` abbreviates begin, or -1: its letters occur in them, in order."""
    letters = re.sub(r"[\W_]|s$", "", short).lower()
    begin = max(end - 16 * len(letters), text.rfind("\n", max(end - 200, 0), end) + 1)
    before, at = text[begin:end].lower(), end - begin
    for letter in letters[:0:-1]:
        at = before.rfind(letter, 0, max(at, 0))
    starts = [m.start() for m in re.finditer(r"\b" + re.escape(letters[:1]), before[: max(at, 0)])]
    return begin + starts[-1] if starts else -1


def with_abbreviations(found: Matches, tokens: Tokens, article_of: Array) -> Matches:
    """After "cystic fibrosis (CF)", each "CF" in that article is the disease and nothing else."""
    added = []
    redefined = np.zeros(len(tokens) + 1, int)  # for an abbreviation's tokens, where it ends
    ending = np.full(len(tokens), -1)
    ending[found.last[~found.nested]] = np.flatnonzero(~found.nested)
    seen = set()
    for definition in _DEFINITION.finditer(tokens.text):
        begin = _long_form(definition[1], tokens.text, definition.start())
        first, end, long_first = tokens.start.searchsorted((*definition.span(1), begin)).tolist()
        if begin < 0 or not first or (key := (article_of[first], definition[1])) in seen:
            continue
        seen.add(key)
        low, high = article_of.searchsorted((key[0], key[0] + 1))
        uses = low + np.flatnonzero(tokens.exact[low : high - (end - first) + 1] == tokens.exact[first])
        for offset in range(1, end - first):
            uses = uses[tokens.exact[uses + offset] == tokens.exact[first + offset]]
        match = ending[first - 1]
        if match >= 0 and found.first[match] <= long_first:
            added.append(_made(uses, uses + end - first - 1, found.term[match], ABBREVIATION))
        elif ending[end - 1] >= 0 and found.last[ending[end - 1]] > found.first[ending[end - 1]]:
            continue  # "IL-2" and its like are seldom chance
        redefined[uses] = uses + end - first
    return Matches.join([found.where(found.last >= redefined[found.first]), *added])


def with_coordinations(found: Matches, tokens: Tokens, lexicon: Lexicon) -> Matches:
    """ "Breast and ovarian cancers" names breast cancers; "hepatitis B and C" names hepatitis C."""
    joins = np.flatnonzero(tokens.among("and or"))
    joins = joins[(joins >= 1) & (joins < len(tokens) - 1)]
    word, gap = np.append(tokens.word, np.zeros(4, np.uint64)), np.append(tokens.gap, [NEW_SENTENCE] * 4)
    added = []
    # Each shape: the tokens that make the term, and those before which no punctuation may stand.
    for parts, unbroken in (
        ((-1, 2), (1, 2)),
        ((-1, 2, 3), (1, 2, 3)),
        ((-1, 3), (1, 2, 3)),
        ((-2, -1, 2), (-1, 1, 2)),
        ((-2, 1), (-1, 0, 1)),
        ((-2, 2), (1, 2)),  # "breast, ovarian and lung cancers"
    ):
        at = joins[np.all([gap[joins + offset] < HARD for offset in unbroken], axis=0)]
        at = at[(at + parts[0] >= 0) & (tokens.sentence[at + parts[0]] == tokens.sentence[at])]
        if parts == (-2, 2):
            at = at[gap[at - 1] == HARD]
        hashes = word[at + parts[0]]
        for offset in parts[1:]:
            hashes = chain(hashes, word[at + offset])
        entry = find(lexicon.words.keys, hashes)
        at, term = at[entry >= 0], lexicon.words.terms[entry[entry >= 0]]
        added.append(_made(at + parts[0], at + parts[-1], term, COORDINATION).where(term >= 0))
    return Matches.join([found, *added])
