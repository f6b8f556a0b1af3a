"""Finds MeSH terms in text. The dictionary is a sorted array of hashes, so it opens at once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from analytics.arrays import Array, find
from analytics.text.tokens import CAPITALS, FUNCTION, HARD, NEW_SENTENCE, NUMBER, REPORTING, SHORT, Tokens, chain

LONGEST = 12  # tokens in a term
NAME, SYNONYM, ACRONYM, ABBREVIATION, COORDINATION = range(5)  # how a match came about
_PREFIX, _IDIOM = -1, -2

# Figures of speech. They take their words away from the headings Hand, Light, Lead and so on.
IDIOMS = """on the other hand|on the one hand|on one hand|at hand|hand in hand|in light of|in the light of
|shed light|shed new light|shed some light|shedding light|throw light|came to light|lead to|lead us|face to face
|in the face of|head to head|at the heart of|gold standard|rule of thumb|body of evidence|body of literature
|body of work|body of knowledge|body of research|play a role|play an important role|play a key role
|play a major role|play a critical role|play a crucial role|play a central role|play a significant role
|bear in mind|bridge the gap|state of the art|point of view|tip of the iceberg|double edged sword|achilles heel
|treatment arm|control arm|placebo arm|study arm|intervention arm|long arm|short arm|single arm|two arm
|in turn|date back|road map|in nature|root cause|root mean square|stem from|food for thought|eye opening"""


class Matches(NamedTuple):
    """Runs of tokens, from `first` to `last`, that name terms. A nested one lies inside a longer one."""

    first: Array
    last: Array
    term: Array
    kind: Array
    nested: Array

    def where(self, keep: Array) -> "Matches":
        return Matches(*(column[keep] for column in self))

    @staticmethod
    def join(parts: Iterable["Matches"]) -> "Matches":
        return Matches(*map(np.concatenate, zip(*parts)))


def spellings(name: str) -> Iterator[str]:
    """A term as MeSH has it, and as prose has it: "Anemia, Sickle Cell" is "Sickle Cell Anemia"."""
    yield name
    if ", " in name:
        yield (name := " ".join(reversed(name.split(", "))))
    if name.endswith("Neoplasms"):
        yield name.removesuffix("Neoplasms") + "Cancer"


def is_acronym(name: str) -> bool:
    """Whether only this spelling, capitals and all, names the term: "AIDS" is not "aids"."""
    if re.fullmatch(r"[A-Z]{1,3} \d+", name):
        return True
    if " " in name or len(name) > 12 or name[1:] == name[1:].lower():
        return False
    return not re.search(r"[a-z]{4}|[A-Z]{4}-?\d", name)


def extend(hashes: Array, tokens: Tokens, column: Array, at: Array) -> Array:
    """The hashes of runs that grow by the tokens `at`."""
    return chain(hashes, column[at] + (tokens.gap[at] >= HARD).astype(np.uint64))


@dataclass
class Table:
    """The hash of every term and of every prefix of one."""

    keys: Array
    terms: Array
    kinds: Array

    @staticmethod
    def of(entries: Iterable[tuple[str, int, int]], exact: bool) -> "Table":
        """From (text, term, kind). Of two entries with one spelling, the first wins."""
        whole = [(np.zeros(0, np.uint64), np.zeros(0, np.int32), np.zeros(0, np.int8))]
        prefixes = []
        entries = iter(entries)
        while chunk := list(islice(entries, 50_000)):
            texts, terms, kinds = zip(*chunk)
            tokens = Tokens(texts)
            column = tokens.exact if exact else tokens.word
            starts, lengths = np.cumsum(tokens.lengths) - tokens.lengths, tokens.lengths
            telling = ~tokens.has(NUMBER if exact else NUMBER | FUNCTION)
            telling &= (tokens.end - tokens.start > 2) | (lengths[tokens.sentence] > 1) | exact
            usable = (np.bincount(tokens.sentence, telling, len(texts)) > 0) & (lengths <= LONGEST)
            starts, lengths = starts[usable], lengths[usable]
            hashes = column[starts]
            for size in range(1, LONGEST):
                longer = lengths > size
                prefixes.append(np.unique(hashes[longer]))
                hashes[longer] = extend(hashes[longer], tokens, column, starts[longer] + size)
            whole.append((hashes, np.array(terms, np.int32)[usable], np.array(kinds, np.int8)[usable]))
        whole += [(p, np.full(len(p), _PREFIX, np.int32), np.zeros(len(p), np.int8)) for p in prefixes]
        hashes, all_terms, all_kinds = map(np.concatenate, zip(*whole))
        keys, first = np.unique(hashes, return_index=True)
        return Table(keys, all_terms[first], all_kinds[first])

    def scan(self, tokens: Tokens, column: Array) -> Iterator[Matches]:
        """All matches of one token, then of two, and so on."""
        goes_on = np.append(tokens.gap[1:] != NEW_SENTENCE, False)
        first, hashes = np.arange(len(tokens)), column
        for size in range(LONGEST):
            at = find(self.keys, hashes)
            first, hashes, at = first[at >= 0], hashes[at >= 0], at[at >= 0]
            found = Matches(first, first + size, self.terms[at], self.kinds[at], np.zeros(len(at), bool))
            yield found.where(found.term != _PREFIX)
            first, hashes = first[goes_on[first + size]], hashes[goes_on[first + size]]
            if not len(first):
                return
            hashes = extend(hashes, tokens, column, first + size + 1)


@dataclass
class Lexicon:
    words: Table
    acronyms: Table

    @staticmethod
    def of(names: Iterable[tuple[str, int, int]]) -> "Lexicon":
        """From (name, term, NAME or SYNONYM), with the entries that should win a tie first."""
        words = [(idiom.strip(), _IDIOM, NAME) for idiom in IDIOMS.split("|")]
        acronyms = []
        for name, term, kind in names:
            if is_acronym(name):
                acronyms.append((name, term, ACRONYM))
            else:
                words.extend((text, term, kind) for text in spellings(name))
        return Lexicon(Table.of(words, exact=False), Table.of(acronyms, exact=True))

    def match(self, tokens: Tokens) -> Matches:
        found = Matches.join([*self.acronyms.scan(tokens, tokens.exact), *self.words.scan(tokens, tokens.word)])
        # "CAT" is no cat, unless the sentence is in capitals; and there "AIDS" need not be AIDS, but mostly is.
        capitals = np.bincount(tokens.sentence, tokens.has(CAPITALS | NUMBER), len(tokens.lengths))
        shouted = (capitals > 0.7 * tokens.lengths)[tokens.sentence]
        chance = tokens.has(CAPITALS) & tokens.has(SHORT) & ~shouted | tokens.has(REPORTING)
        wrong = np.where(found.kind == ACRONYM, (shouted & tokens.has(FUNCTION))[found.first], chance[found.first])
        found = found.where(~(wrong & (found.first == found.last)))
        found = found.where(np.lexsort((-found.last, found.first)))
        same_span = (np.diff(found.first, prepend=-1) == 0) & (np.diff(found.last, prepend=-1) == 0)
        found = found.where(~same_span)
        in_idiom = np.maximum.accumulate(np.where(found.term == _IDIOM, found.last, -1)) >= found.last
        found.nested[1:] = np.maximum.accumulate(found.last)[:-1] >= found.last[1:]
        return found.where(~in_idiom)
