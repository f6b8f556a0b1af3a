"""The abbreviations that a text defines: "cystic fibrosis (CF)", "cystic fibrosis [CF]" or "CF (cystic fibrosis)".

The letters of a short form must occur in its long form in order, as in Schwartz and Hearst's method (2003).
Long forms are tried from the strictest fit to the loosest, which is the idea of Sohn and others' Ab3P (2008).
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from analytics.text.words import FUNCTION_WORDS

_LONGEST_SHORT_FORM = 12  # characters
_REACH = 200  # characters before a bracket in which a long form is sought

# What stands in brackets, up to a semicolon or a comma: "(CF; n = 12)". One pair of brackets may be nested.
_BRACKETED = re.compile(r" [(\[]((?:[^()\[\];,\n]|,(?! )|\([^()\n]{1,12}\)){1,100})(?:[)\];]|, )")
_PHRASE_BREAK = re.compile(r".*(?:\n|[;:.] | [(\[](?=[^)\]]*$))", re.DOTALL)
_WORD_BEFORE = re.compile(r"[^\s(\[]+$")
_PART = re.compile(r"[^\W\d_]+|\d+")
_LOCANTS = re.compile(r"(?<!\S)(?:\(?(?:[\d,']+|[A-Za-z]|alpha|beta|gamma|[Dd]elta)-)+\(?$")
_LOCANTS_REACH = 24  # characters
_NOT_A_SHORT_FORM = re.compile(r"[=<>%±]|^[IVXivx]+$|^\d+[a-z]$|^(?:i\.e|e\.g|see|Fig)\b|^\W|^[\d.]+ ")


class Definition(NamedTuple):
    """A short form and its long form, each with the character at which it starts."""

    short: str
    long: str
    short_start: int
    long_start: int


def definitions(text: str) -> Iterator[Definition]:
    """In the order of the text. None reaches across a line break."""
    for bracketed in _BRACKETED.finditer(text):
        inside = bracketed[1].rstrip()
        before = text[max(bracketed.start() - _REACH, 0) : bracketed.start()]
        if _may_be_short_form(inside):
            if phrase_break := _PHRASE_BREAK.match(before):
                before = before[phrase_break.end() :]
            if long := _long_form(inside, before):
                yield Definition(inside, long, bracketed.start(1), bracketed.start() - len(long))
                continue
        word_before = _WORD_BEFORE.search(before[-_LONGEST_SHORT_FORM - 1 :]) if not before.endswith("\n") else None
        if word_before and _is_spelled_out(word_before[0], inside):
            yield Definition(word_before[0], inside, bracketed.start() - len(word_before[0]), bracketed.start(1))


def _may_be_short_form(text: str) -> bool:
    if not 1 <= len(text) <= _LONGEST_SHORT_FORM or text.count(" ") > 1:
        return False
    return any(map(str.isalpha, text)) and not _NOT_A_SHORT_FORM.search(text)


def _is_spelled_out(short: str, bracketed: str) -> bool:
    """Whether the whole of what stands in brackets after a word is that word's long form."""
    has_two_capitals = sum(map(str.isupper, short)) >= 2
    return has_two_capitals and _may_be_short_form(short) and _long_form(short, bracketed) == bracketed


def _long_form(short: str, before: str) -> str:
    """The end of `before` that `short` stands for, or nothing."""
    letters = "".join(_PART.findall(re.sub(r"(?<=[A-Z\d])s$", "", short))).lower()
    most_parts = min(len(letters) + 5, 2 * len(letters)) + 2  # Schwartz and Hearst's limit, and two for numbers
    parts = list(_PART.finditer(before))[-most_parts:]
    words = [part[0].lower() for part in parts]
    if not words or not letters:
        return ""
    starts = [first for first in reversed(range(len(words))) if words[first][0] == letters[0]]
    for fit in _fits_for(short):
        for first in starts:
            if _spells(letters, tuple(words[first:]), fit):
                long = before[_start_of_compound(before, parts[first].start()) :]
                is_longer = len(long) > len(short) + 1 and short not in long.split()
                is_phrase = words[first] not in _NO_OPENING and long.count("(") == long.count(")")
                return long if is_longer and is_phrase else ""
    return ""


class _Fit(NamedTuple):
    """How loosely a short form may follow its long form."""

    inner_letters: bool  # whether letters may come from inside a word, and not only from its start
    skipped_words: int  # how many words may give no letter, besides function words and numbers


_INITIALS = _Fit(inner_letters=False, skipped_words=0)
_EVERY_WORD = _Fit(inner_letters=True, skipped_words=0)
_FITS = (_INITIALS, _EVERY_WORD, _Fit(False, 1), _Fit(True, 1), _Fit(True, 3))
_NO_OPENING = frozenset("a an and are as at by for from in is of on or that the to was were with".split())


def _fits_for(short: str) -> tuple[_Fit, ...]:
    """A short form that looks like a word or a name, such as "Mali", fits many long forms by chance."""
    if len(short) == 1:
        return (_INITIALS,) if short.isupper() else ()
    looks_like_word = short[1:].islower() and short.replace(" ", "").isalpha()
    if not looks_like_word:
        return _FITS
    return (_INITIALS, _EVERY_WORD) if len(short) <= 3 else (_INITIALS,)


@lru_cache(maxsize=20_000)  # a field has its usual abbreviations
def _spells(letters: str, words: tuple[str, ...], fit: _Fit) -> bool:
    """Whether the words give these letters in order. The first word always gives the first letter."""
    if len(words) == len(letters) and all(map(str.startswith, words, letters)):
        return True
    skips_left = {0: fit.skipped_words}  # for each number of letters spelled so far, the most skips still allowed
    for place, word in enumerate(words):
        is_minor = word in FUNCTION_WORDS or word.isdigit() or len(word) == 1
        following: dict[int, int] = {}
        for spelled, skips in skips_left.items():
            choices = [(count, skips) for count in _letters_from(word, letters, spelled, fit)]
            if place > 0 and (is_minor or skips > 0):
                choices.append((spelled, skips if is_minor else skips - 1))
            for count, left in choices:
                following[count] = max(left, following.get(count, 0))
        if not following:
            return False
        skips_left = following
    return len(letters) in skips_left


def _letters_from(word: str, letters: str, spelled: int, fit: _Fit) -> Iterator[int]:
    """How many letters can be spelled after this word, if it gives at least one."""
    position = 0
    for count in range(spelled, len(letters)):
        found = word.find(letters[count], position)
        at_start = found == 0 or (word.isdigit() and found == position)
        must_be_at_start = not fit.inner_letters or (count == spelled and not fit.skipped_words)
        if found < 0 or (must_be_at_start and not at_start):
            return
        position = found + 1
        yield count + 1


def _start_of_compound(text: str, start: int) -> int:
    """A long form takes in the numbers that open a chemical's name, as in "2,4-dinitrophenol (DNP)"."""
    locants = _LOCANTS.search(text, max(start - _LOCANTS_REACH, 0), start)
    return locants.start() if locants else start
