"""Terms that a text shortens: abbreviations that it defines, and coordinations."""

from typing import NamedTuple

import numpy as np

from analytics.arrays import Array, find
from analytics.text.lexicon import ABBREVIATION, COORDINATION, Lexicon, Matches
from analytics.text.tokens import CAPITALS, FUNCTION, HARD, NEW_SENTENCE, Tokens, chain


def with_abbreviations(found: Matches, tokens: Tokens, token_owner: Array) -> Matches:
    """After "cystic fibrosis (CF)", each "CF" in that article is the disease and nothing else.

    If the long form is no term, the short form loses whatever meaning MeSH has for it.
    """
    match_ending_at = np.full(len(tokens), -1)
    match_ending_at[found.last[~found.nested]] = np.flatnonzero(~found.nested)
    redefined_until = np.full(len(tokens), -1)  # at the first token of each use, its last token
    is_common_word = tokens.has(FUNCTION) & ~tokens.has(CAPITALS)  # "arsenic (As)" must not claim every "As"
    added = []
    seen = set()
    for definition in tokens.abbreviations:
        short = _tokens_of(tokens, definition.short_start, definition.short)
        long = _tokens_of(tokens, definition.long_start, definition.long)
        if not short or not long or len(definition.short) == 1 or is_common_word[short[0]]:
            continue
        article = token_owner[short[0]]
        if (article, definition.short) in seen:
            continue
        seen.add((article, definition.short))

        uses = _uses(tokens, short, range(*token_owner.searchsorted((article, article + 1))))
        last_of_uses = uses + len(short) - 1
        of_long = match_ending_at[long[-1]]
        of_short = match_ending_at[short[-1]]
        if of_long >= 0 and found.first[of_long] <= long[0]:
            added.append(Matches.of_kind(ABBREVIATION, uses, last_of_uses, found.term[of_long]))
        elif of_short >= 0 and found.last[of_short] > found.first[of_short]:
            continue  # a match of several tokens, such as "IL-2", is seldom chance
        redefined_until[uses] = last_of_uses
    kept = found.where(found.last > redefined_until[found.first])
    return Matches.join([kept, *added])


def _tokens_of(tokens: Tokens, start: int, text: str) -> range:
    """The tokens of a piece of `tokens.text`."""
    return range(*tokens.start.searchsorted((start, start + len(text))))


def _uses(tokens: Tokens, short: range, article: range) -> Array:
    """The first token of each place in the article that is spelled exactly as the short form is."""
    possible_starts = tokens.exact[article.start : article.stop - len(short) + 1]
    uses = article.start + np.flatnonzero(possible_starts == tokens.exact[short[0]])
    for step in range(1, len(short)):
        continues = tokens.exact[uses + step] == tokens.exact[short[step]]
        uses = uses[continues & (tokens.gap[uses + step] != NEW_SENTENCE)]
    return uses


class _Coordination(NamedTuple):
    """One way in which "and" or "or" splits a term. Places count in tokens from that conjunction."""

    term: tuple[int, ...]  # the tokens that make the term
    unbroken: tuple[int, ...]  # the tokens before which no hard punctuation may stand
    in_list: bool = False  # whether a comma must stand before the word before the conjunction


_COORDINATIONS = (
    _Coordination(term=(-1, 2), unbroken=(1, 2)),  # BREAST and ovarian CANCERS
    _Coordination(term=(-1, 2, 3), unbroken=(1, 2, 3)),  # SYSTOLIC and diastolic HEART FAILURE
    _Coordination(term=(-1, 3), unbroken=(1, 2, 3)),  # LUNG and urinary bladder CANCERS
    _Coordination(term=(-2, -1, 2), unbroken=(-1, 1, 2)),  # URINARY BLADDER and lung CANCERS
    _Coordination(term=(-2, 1), unbroken=(-1, 0, 1)),  # HEPATITIS B and C
    _Coordination(term=(-2, 2), unbroken=(1, 2), in_list=True),  # BREAST, ovarian and lung CANCERS
)
_PADDING = 4  # tokens after the last one, so that every place above exists


def with_coordinations(found: Matches, tokens: Tokens, lexicon: Lexicon) -> Matches:
    """Adds the terms that share words: "breast and ovarian cancers" also names breast cancers."""
    conjunctions = np.flatnonzero(tokens.among("and or"))
    conjunctions = conjunctions[(conjunctions >= 1) & (conjunctions < len(tokens) - 1)]
    word = np.append(tokens.word, np.zeros(_PADDING, np.uint64))
    gap = np.append(tokens.gap, [NEW_SENTENCE] * _PADDING)
    added = []
    for shape in _COORDINATIONS:
        first = conjunctions + shape.term[0]
        fits = (first >= 0) & (tokens.sentence[first] == tokens.sentence[conjunctions])
        for place in shape.unbroken:
            fits &= gap[conjunctions + place] < HARD
        if shape.in_list:
            fits &= gap[conjunctions - 1] == HARD
        at = conjunctions[fits]

        hashes = word[at + shape.term[0]]
        for place in shape.term[1:]:
            hashes = chain(hashes, word[at + place])
        rows = find(lexicon.words.keys, hashes)
        at = at[rows >= 0]
        terms = lexicon.words.terms[rows[rows >= 0]]
        matches = Matches.of_kind(COORDINATION, at + shape.term[0], at + shape.term[-1], terms)
        added.append(matches.where(terms >= 0))  # prefixes and idioms are negative
    return Matches.join([found, *added])
