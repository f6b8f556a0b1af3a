"""Finds MeSH terms in text. The dictionary is a sorted array of hashes, so it opens at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from analytics.arrays import Array, find
from analytics.text.tokens import CAPITALS, FUNCTION, HARD, NUMBER, REPORTING, SHORT, Tokens, chain
from analytics.text.wordings import IDIOMS, PROPER_NOUNS, SET_PHRASES, spellings, with_genus_initial

LONGEST = 12  # tokens in a term
NAME, SYNONYM, ACRONYM, ABBREVIATION, COORDINATION = range(5)  # how a match came about
_SET_PHRASE = 5  # in a table only; its matches come out as SYNONYM

# In a table, these stand in place of a term's number.
_PREFIX = -1  # only the start of a longer term
_IDIOM = -2

_ENTRIES_AT_ONCE = 50_000  # bounds the memory that tokenising takes
_LONGEST_ACRONYM = 12  # characters
_SHOUTED_SHARE = 0.7  # a sentence with more than this share of its tokens in capitals is set in capitals

Entry = tuple[str, int, int]  # a spelling, the number of its term, and NAME, SYNONYM or ACRONYM


class Matches(NamedTuple):
    """Runs of tokens, from `first` to `last`, that name terms. A nested one lies inside a longer one."""

    first: Array
    last: Array
    term: Array
    kind: Array
    nested: Array

    def where(self, keep: Array) -> "Matches":
        """The matches that a mask or a list of places picks."""
        return Matches(*(column[keep] for column in self))

    @staticmethod
    def join(parts: Iterable["Matches"]) -> "Matches":
        return Matches(*map(np.concatenate, zip(*parts)))

    @staticmethod
    def of_kind(kind: int, first: Array, last: Array, term: Array | int) -> "Matches":
        """Matches that are not nested, all of one kind."""
        size = len(first)
        return Matches(first, last, np.broadcast_to(term, size), np.full(size, kind, np.int8), np.zeros(size, bool))


def is_acronym(name: str) -> bool:
    """Whether only this spelling, capitals and all, names the term: "AIDS" is not "aids"."""
    if re.fullmatch(r"[A-Z]{1,3} \d+", name):  # a drug's code, such as "AS 101"
        return True
    has_inner_capital = name[1:] != name[1:].lower()
    if " " in name or len(name) > _LONGEST_ACRONYM or not has_inner_capital:
        return False
    is_distinctive_in_any_case = re.search(r"[a-z]{4}|[A-Z]{4}-?\d", name)  # "MicroRNA", "COVID-19"
    return not is_distinctive_in_any_case


def _extend(run_hashes: Array, tokens: Tokens, token_hashes: Array, added: Array) -> Array:
    """The hashes of runs that each grow by one token. Hard punctuation before that token changes the hash."""
    after_punctuation = (tokens.gap[added] >= HARD).astype(np.uint64)
    return chain(run_hashes, token_hashes[added] + after_punctuation)


def _is_findable(tokens: Tokens, exact: bool) -> Array:
    """Which entries, each a sentence of `tokens`, are short enough to look for and would not match by chance."""
    if exact:
        telling = ~tokens.has(NUMBER)
    else:
        is_tiny_and_alone = (tokens.end - tokens.start <= 2) & (tokens.lengths[tokens.sentence] == 1)
        telling = ~tokens.has(NUMBER | FUNCTION) & ~is_tiny_and_alone
    has_telling_token = np.bincount(tokens.sentence, telling, len(tokens.lengths)) > 0
    return has_telling_token & (tokens.lengths <= LONGEST)


@dataclass
class Table:
    """The sorted hashes of every spelling and of every prefix of one, each with its term and kind."""

    keys: Array
    terms: Array
    kinds: Array

    @staticmethod
    def of(entries: Iterable[Entry], exact: bool) -> "Table":
        """Of two entries with one spelling, the first wins. An `exact` table tells capitals apart."""
        whole = [Table(np.zeros(0, np.uint64), np.zeros(0, np.int32), np.zeros(0, np.int8))]
        prefixes = []
        entries = iter(entries)
        while chunk := list(islice(entries, _ENTRIES_AT_ONCE)):
            chunk_whole, chunk_prefixes = Table._hash(chunk, exact)
            whole.append(chunk_whole)
            prefixes.append(chunk_prefixes)
        parts = whole + prefixes  # a whole spelling wins over a prefix
        keys, first = np.unique(np.concatenate([part.keys for part in parts]), return_index=True)
        terms = np.concatenate([part.terms for part in parts])
        kinds = np.concatenate([part.kinds for part in parts])
        return Table(keys, terms[first], kinds[first])

    @staticmethod
    def _hash(entries: Sequence[Entry], exact: bool) -> tuple["Table", "Table"]:
        """Unsorted tables of the entries' whole spellings and of their prefixes."""
        texts, terms, kinds = zip(*entries)
        tokens = Tokens(texts)
        token_hashes = tokens.exact if exact else tokens.word
        findable = _is_findable(tokens, exact)
        lengths = tokens.lengths[findable]
        first_tokens = (np.cumsum(tokens.lengths) - tokens.lengths)[findable]

        hashes = token_hashes[first_tokens]
        prefix_hashes = []
        for size in range(1, LONGEST):
            longer = lengths > size
            prefix_hashes.append(np.unique(hashes[longer]))
            hashes[longer] = _extend(hashes[longer], tokens, token_hashes, first_tokens[longer] + size)

        whole = Table(hashes, np.array(terms, np.int32)[findable], np.array(kinds, np.int8)[findable])
        prefix_keys = np.concatenate(prefix_hashes)
        prefixes = Table(prefix_keys, np.full(len(prefix_keys), _PREFIX, np.int32), np.zeros(len(prefix_keys), np.int8))
        return whole, prefixes

    def scan(self, tokens: Tokens, token_hashes: Array) -> Iterator[Matches]:
        """All matches of one token, then of two, and so on. A run grows for as long as the table knows it."""
        goes_on = tokens.sentence_goes_on()
        first = np.arange(len(tokens))
        hashes = token_hashes
        for extra_tokens in range(LONGEST):
            rows = find(self.keys, hashes)
            known = rows >= 0
            first = first[known]
            rows = rows[known]
            last = first + extra_tokens
            found = Matches(first, last, self.terms[rows], self.kinds[rows], np.zeros(len(rows), bool))
            yield found.where(found.term != _PREFIX)

            can_grow = goes_on[last]
            if not can_grow.any():
                return
            first = first[can_grow]
            hashes = _extend(hashes[known][can_grow], tokens, token_hashes, last[can_grow] + 1)


@dataclass
class Lexicon:
    """`words` match in any case, number and spelling; `acronyms`, and a few proper nouns, only as MeSH writes them."""

    words: Table
    acronyms: Table

    @staticmethod
    def of(names: Iterable[Entry]) -> "Lexicon":
        """The entries that should win a tie come first."""
        phrases = [(idiom, _IDIOM, NAME) for idiom in IDIOMS]
        words: list[Entry] = []
        acronyms = []
        species = defaultdict(set)
        for name, term, kind in names:
            phrases.extend((phrase, term, _SET_PHRASE) for phrase in SET_PHRASES.get(name, ()))
            if name in PROPER_NOUNS:
                acronyms += [(name, term, kind), (name.upper(), term, kind), (f"{name}'s", term, kind)]
            elif is_acronym(name):
                acronyms.append((name, term, ACRONYM))
            else:
                words.extend((text, term, kind) for text in spellings(name))
            if kind == NAME and (shortened := with_genus_initial(name)):
                species[shortened].add(term)
        unambiguous_species = [(text, min(terms), SYNONYM) for text, terms in species.items() if len(terms) == 1]
        return Lexicon(Table.of(phrases + words + unambiguous_species, exact=False), Table.of(acronyms, exact=True))

    def match(self, tokens: Tokens) -> Matches:
        """The terms in the text, by first token and then longest first. A span names one term."""
        found = Matches.join([*self.acronyms.scan(tokens, tokens.exact), *self.words.scan(tokens, tokens.word)])
        found = found.where(~_is_chance(found, tokens))
        found = found.where(np.lexsort((-found.last, found.first)))
        repeats_span = (np.diff(found.first, prepend=-1) == 0) & (np.diff(found.last, prepend=-1) == 0)
        found = found.where(~repeats_span)

        furthest_so_far = np.maximum.accumulate(found.last)
        found.nested[1:] = furthest_so_far[:-1] >= found.last[1:]
        furthest_idiom = np.maximum.accumulate(np.where(found.term == _IDIOM, found.last, -1))
        is_set_phrase = found.kind == _SET_PHRASE
        furthest_set_phrase = np.maximum.accumulate(np.where(is_set_phrase, found.last, -1))
        found.kind[is_set_phrase] = SYNONYM
        return found.where((found.last > furthest_idiom) & (is_set_phrase | (found.last > furthest_set_phrase)))

    def with_endings(self, tokens: Tokens, first: Array, last: Array, endings: Sequence[str]) -> Iterator[Matches]:
        """For each ending in turn, the runs of tokens that would name a term if it followed them.

        A text says "TP53" where MeSH says "TP53 protein, human".
        """
        hashes = tokens.word[first]
        for step in range(1, LONGEST):
            longer = first + step <= last
            hashes[longer] = _extend(hashes[longer], tokens, tokens.word, first[longer] + step)
        starts_a_term = find(self.words.keys, hashes) >= 0
        first = first[starts_a_term]
        last = last[starts_a_term]
        added = Tokens([f"0{ending}" for ending in endings])  # after a token, so that a comma at the start counts
        grown: dict[tuple[int, ...], tuple[Array, Array]] = {(): (np.arange(len(first)), hashes[starts_a_term])}
        for ending in range(len(endings)):
            # Endings start alike, and few runs go on in the table, so each step is taken once and for those alone.
            steps: tuple[int, ...] = ()
            for token in np.flatnonzero(added.sentence == ending)[1:, None]:
                runs, run_hashes = grown[steps]
                steps += (added.word[token].item(), added.gap[token].item())
                if steps not in grown:
                    run_hashes = _extend(run_hashes, added, added.word, token)
                    known = find(self.words.keys, run_hashes) >= 0
                    grown[steps] = runs[known], run_hashes[known]
            runs, run_hashes = grown[steps]
            terms = self.words.terms[find(self.words.keys, run_hashes)]
            yield Matches.of_kind(SYNONYM, first[runs], last[runs], terms).where(terms >= 0)


def _is_chance(found: Matches, tokens: Tokens) -> Array:
    """Which matches of a single token only look like their term.

    "CAT" is no cat, unless its sentence is set in capitals; and there "WAS" is no acronym. "These" are no theses.
    """
    capitals = np.bincount(tokens.sentence, tokens.has(CAPITALS | NUMBER), len(tokens.lengths))
    shouted = (capitals > _SHOUTED_SHARE * tokens.lengths)[tokens.sentence]
    is_no_acronym = shouted & tokens.has(FUNCTION)
    is_no_word = (tokens.has(CAPITALS) & tokens.has(SHORT) & ~shouted) | tokens.has(REPORTING | FUNCTION)
    wrong = np.where(found.kind == ACRONYM, is_no_acronym[found.first], is_no_word[found.first])
    return wrong & (found.first == found.last)
