"""The terms that each article mentions: MeSH terms, and phrases outside MeSH."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from analytics.text.batch import Batch
from analytics.text.tokens import FUNCTION, NUMBER, REPORTING, SOFT, TIGHT
from loaders.records import tidy

PHRASE = "p:"
_LONGEST = 80  # characters in a phrase
_MOST_TOKENS = 6

Mentions = dict[str, list[int]]  # for each term id, the position of the sentence of each mention


def phrase_id(text: str) -> str:
    return PHRASE + tidy(text).lower()


@cache
def pipeline(parser: str) -> Any:
    """A trained spaCy pipeline, by name or folder."""
    import spacy

    try:
        nlp = spacy.load(parser, exclude=["ner", "lemmatizer"])
    except OSError:
        raise ValueError(f"no spaCy pipeline {parser!r}; try: python -m spacy download en_core_web_sm") from None
    if "parser" not in nlp.pipe_names:
        raise ValueError(f"the spaCy pipeline {parser!r} has no parser, so it finds no noun phrases")
    return nlp


def mentions(batch: Batch, term_ids: list[str], parser: str = "") -> list[Mentions]:
    """Without a parser, a phrase is a run of words between function words and punctuation."""
    tokens, found = batch.tokens, batch.matches.where(~batch.matches.nested)
    owner, position = batch.token_owner.tolist(), batch.position[tokens.sentence].tolist()
    result: list[Mentions] = [{} for _ in batch.articles]
    for first, term in zip(found.first.tolist(), found.term.tolist()):
        result[owner[first]].setdefault(term_ids[term], []).append(position[first])
    reach = np.full(len(tokens), -1)  # a phrase inside a MeSH term is that term
    np.maximum.at(reach, found.first, found.last)
    covered = np.maximum.accumulate(reach).tolist()
    start, end = tokens.start.tolist(), tokens.end.tolist()
    for first, last in _noun_chunks(batch, parser) if parser else _runs(batch):
        if covered[first] < last and 2 < end[last] - start[first] <= _LONGEST:
            key = PHRASE + tokens.text[start[first] : end[last]].lower()
            result[owner[first]].setdefault(key, []).append(position[first])
    return result


def _runs(batch: Batch) -> Iterator[tuple[int, int]]:
    tokens = batch.tokens
    attached = tokens.gap == TIGHT  # "follow-up" and "IL-2" stay whole
    in_compound = attached | np.append(attached[1:], False)
    lettered = np.flatnonzero(~tokens.has(NUMBER))
    compound = np.cumsum(~attached)
    keep = np.where(in_compound, np.isin(compound, compound[lettered]), ~tokens.has(FUNCTION | REPORTING | NUMBER))
    goes_on = keep & np.append(False, keep[:-1]) & (tokens.gap < SOFT)
    first = np.flatnonzero(keep & ~goes_on)
    last = np.flatnonzero(keep & ~np.append(goes_on[1:], False))
    short = last - first < _MOST_TOKENS
    return zip(first[short].tolist(), last[short].tolist())


def _noun_chunks(batch: Batch, parser: str) -> Iterator[tuple[int, int]]:
    tokens = batch.tokens
    skipped = tokens.has(FUNCTION | NUMBER)
    parsed = pipeline(parser).pipe(sentence.text for sentence in batch.sentences)
    for offset, sentence in zip(tokens.sentence_start, parsed):
        for chunk in sentence.noun_chunks:
            first, end = tokens.start.searchsorted((offset + chunk.start_char, offset + chunk.end_char)).tolist()
            while first < end and skipped[first]:
                first += 1
            if first < end:
                yield first, end - 1
