"""Reads statements off single sentences: a construction gives two terms, and their types give the predicate."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from analytics.arrays import Array
from analytics.statements.extraction import clauses, words
from analytics.statements.extraction.grammar import CONSTRUCTIONS, HEAD, ITEM_END, Construction, compiled
from analytics.statements.extraction.linear import Features
from analytics.statements.extraction.recognition import Mentions
from analytics.statements.extraction.symbols import SENSES, Symbols
from analytics.statements.term_types import (
    ANATOMY,
    CHEMICAL,
    DISEASE,
    ORGANISM,
    PROCEDURE,
    PROCESS,
    PROTEIN,
    SUBSTANCE,
)
from analytics.text.batch import Batch
from analytics.text.words import hash64

_MATTER = {CHEMICAL, PROTEIN, SUBSTANCE}
_REMEDIES = _MATTER | {PROCEDURE}
_AGENTS = _REMEDIES | {DISEASE, PROCESS}
_QUANTITIES = _MATTER | {PROCESS, DISEASE}

# A trigger's sense, the types that the subject and the object may have, and the predicate. The first that fits wins.
_SIGNATURES = (
    ("cause", _AGENTS | {ORGANISM}, {DISEASE}, "causes"),
    ("cause", _AGENTS, {PROCESS}, "causes"),
    ("cause", _AGENTS, _MATTER, "increases"),
    ("cause more", _AGENTS | {ORGANISM}, {DISEASE, PROCESS}, "causes"),
    ("cause more", _AGENTS | {ORGANISM}, _MATTER, "increases"),
    ("increase", _AGENTS, _QUANTITIES, "increases"),
    ("enable more", _MATTER, _MATTER, "increases"),
    ("increase in a disease", {DISEASE}, _MATTER, "increases"),
    ("decrease in a disease", {DISEASE}, _MATTER, "decreases"),
    ("lower the risk", _REMEDIES | {PROCESS}, {DISEASE}, "prevents"),
    ("decrease", _AGENTS, _QUANTITIES, "decreases"),
    ("treat", _REMEDIES, {DISEASE}, "treats"),
    ("prevent", _REMEDIES | {PROCESS}, {DISEASE, PROCESS}, "prevents"),
    ("affect", _AGENTS, _QUANTITIES, "affects"),
    ("interact", _MATTER, _MATTER, "interacts_with"),
    ("associate", _AGENTS, _QUANTITIES, "associated_with"),
    ("kind", _MATTER, _MATTER, "is_a"),
    *(("kind", {same}, {same}, "is_a") for same in (DISEASE, ANATOMY, ORGANISM, PROCEDURE)),
    ("part", _MATTER, _MATTER | {ANATOMY, ORGANISM}, "part_of"),
    ("part", {ANATOMY}, {ANATOMY}, "part_of"),
    ("region", {ANATOMY}, {ANATOMY}, "part_of"),
    ("locate", _MATTER | {ANATOMY}, {ANATOMY}, "located_in"),
)
_PREDICATE = {
    (sense, subject, obj): predicate
    for sense, subjects, objects, predicate in reversed(_SIGNATURES)
    for subject, obj in product(subjects, objects)
}

_OPPOSITE = {"increase": "decrease", "cause more": "decrease", "decrease": "increase", "affect": "affect"}

_RISK = compiled("RISK")
_AMOUNT = compiled("AMOUNT | PRESENCE | ACTIVATION")
_DENIAL = compiled("NO | NOT")
_ENDS_IN_DENIAL = compiled("(?: NO WORD? | NOT (?: AUXILIARY | ADVERB | BE )* ) $")


class Finding(NamedTuple):
    """What one sentence says of two mentions."""

    subject: int  # the number of a mention
    predicate: str
    object: int
    negated: bool
    hedged: bool
    construction: str
    trigger: int  # a token
    listed: bool  # whether either term is one of several


class _Reading(NamedTuple):
    """What a construction found, before the terms' types are looked at. Places are those of `Symbols`."""

    construction: str
    sense: str
    subjects: tuple[int, int]
    objects: tuple[int, int]
    trigger: int
    denied: bool  # by the construction's own words
    presupposed: bool = False


def _refined(sense: str, objects: str) -> str:
    if sense == "cause" and _AMOUNT.search(objects):
        return "cause more"
    if sense == "enable" and _AMOUNT.search(objects):
        return "enable more"
    if sense == "decrease" and _RISK.search(objects):
        return "lower the risk"
    return sense


def _sense(construction: Construction, match: re.Match[str], symbols: Symbols) -> str:
    if "cause" in match.re.groupindex and SENSES[symbols.sense[match.start("cause")]] != "cause":
        return ""
    return _refined(construction.sense or SENSES[symbols.sense[match.start("trigger")]], match["object"])


def _heads(span: tuple[int, int], symbols: Symbols) -> list[int]:
    """The mentions that head the noun phrases of a span."""
    places = (head.start() for head in HEAD.finditer(symbols.text, *span))
    return [mention for place in places for mention in symbols.mentions_at[symbols.token[place]]]


def _examples(span: tuple[int, int], symbols: Symbols) -> list[int]:
    """The mentions that are listed in brackets after the noun phrases of a span."""
    places = (end.start() for end in ITEM_END.finditer(symbols.text, *span))
    return [mention for place in places for mention in symbols.examples_at.get(symbols.token[place], ())]


def _is_denied(match: re.Match[str]) -> bool:
    """By the construction's own words: "neither X nor Y caused", "did not cause", "had no effect"."""
    verb = "cause" if "cause" in match.re.groupindex else "trigger"
    before_trigger = match.string[match.start() : match.start(verb)]
    before_subject = match.string[match.start() : min(match.start("subject"), match.start("object"))]
    return bool(_ENDS_IN_DENIAL.search(before_trigger) or _DENIAL.search(before_subject))


def _of_constructions(symbols: Symbols) -> Iterator[_Reading]:
    for construction in CONSTRUCTIONS:
        for match in construction.pattern.finditer(symbols.text):
            sense = _sense(construction, match, symbols)
            subjects = match.span("subject")
            objects = match.span("object")
            if sense == "contain":
                sense = "part"
                subjects, objects = objects, subjects
            trigger = match.start("trigger")
            denied = _is_denied(match)
            yield _Reading(construction.name, sense, subjects, objects, trigger, denied, construction.presupposed)


def _of_clauses(symbols: Symbols) -> Iterator[_Reading]:
    for change in clauses.changes(symbols):
        construction = change.construction
        sense = _refined(SENSES[symbols.sense[change.trigger]], symbols.text[slice(*change.measures)])
        if change.is_countered:
            construction = "countered"
            sense = _OPPOSITE.get(sense, "")
        if change.is_condition:
            construction = "in a disease"
            sense = "" if change.is_loss else f"{sense} in a disease"
        elif change.is_loss:
            construction = "loss"
            sense = _OPPOSITE.get(sense, "")
        elif sense == "contain":
            continue
        denied = bool(_DENIAL.search(symbols.text, *change.lead_in))
        yield _Reading(construction, sense, change.agent, change.measures, change.trigger, denied)


def _doubtful_tokens(batch: Batch) -> Array:
    """Which tokens are hedged, or stand in a question or in a study's aim."""
    tokens = batch.tokens
    states_an_aim = np.bincount(tokens.sentence, tokens.among(words.AIMS), len(tokens.lengths)) > 0
    is_question = np.array([sentence.text.endswith("?") for sentence in batch.sentences], bool)
    return batch.scopes.hedged | (states_an_aim | is_question)[tokens.sentence]


def findings(batch: Batch, mentions: Mentions) -> Iterator[Finding]:
    """Where two readings join the same mentions by the same trigger, the first stands."""
    if len(mentions.term) < 2:
        return
    symbols = Symbols.of(batch.tokens, mentions)
    types = mentions.type.tolist()
    terms = mentions.term.tolist()
    doubtful = _doubtful_tokens(batch)
    seen = set()
    for reading in chain(_of_constructions(symbols), _of_clauses(symbols)):
        objects = _heads(reading.objects, symbols)
        if reading.sense in _OPPOSITE:
            objects += _examples(reading.objects, symbols)
        if not objects:
            continue
        subjects = _heads(reading.subjects, symbols)
        trigger = int(symbols.token[reading.trigger])
        negated = hedged = False
        if not reading.presupposed:
            negated = reading.denied or bool(batch.scopes.denied[trigger])
            hedged = bool(doubtful[trigger])
            hedged |= reading.construction == "efficacy"  # which is studied, and may be none
        listed = len(subjects) > 1 or len(objects) > 1
        for subject, obj in product(subjects, objects):
            predicate = _PREDICATE.get((reading.sense, types[subject], types[obj]))
            if predicate and terms[subject] != terms[obj] and (subject, trigger, obj) not in seen:
                seen.add((subject, trigger, obj))
                yield Finding(subject, predicate, obj, negated, hedged, reading.construction, trigger, listed)


def features(batch: Batch, mentions: Mentions, found: Sequence[Finding]) -> Features:
    """What tells how far a finding can be trusted. Most of it holds whatever the predicate."""
    subject = np.array([finding.subject for finding in found], int)
    obj = np.array([finding.object for finding in found], int)
    trigger = np.array([finding.trigger for finding in found], int)
    distance = np.abs(mentions.first[subject] - mentions.first[obj])
    result = Features(len(found))
    result.add("construction", np.array([hash64(finding.construction) for finding in found], np.uint64))
    result.add("trigger", batch.tokens.stem[trigger])
    result.add("listed", np.array([finding.listed for finding in found]))
    result.add("hedged", np.array([finding.hedged for finding in found]))
    result.add("distance", np.log2(distance + 1))
    result.add("zone", batch.zone[batch.tokens.sentence[trigger]])
    return result
