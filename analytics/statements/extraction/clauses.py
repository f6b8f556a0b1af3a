"""Reads the rises and falls that a clause puts down to one agent.

Reports of experiments chain them: "Knockdown of X slowed growth, reduced A and B, and caused a rise in C". No single
construction spans that, so the agent is found first, and then each change in the rest of its clause.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analytics.statements.extraction.grammar import compiled
from analytics.statements.extraction.symbols import SENSES, Symbols

# Aspirin reduced thromboxane and raised insulin. Patients with asthma had higher histamine.
_AGENT_FIRST = compiled(
    """(?: OPENING FRONTED{0,2} (?: WHO (?: WORD | SHOWED ) )? | COMMA (?P<joined> AND | BUT ) )
    (?P<level> VERBED (?= TERM CARRIER | CARRIER+ OF ) )? INTERVENTION
    DETAILS? (?: (?: BE | COMMA ) A INSIDE{1,7}? (?: THAT | WHICH | (?= MARKED_BY ) ) | BE (?= MARKED_BY | STATE ) )?
    (?= (?P<predicate> HELPERS (?: VERBS | SHOWED | MARKED_BY | COMPARED | STATE ) SAME_CLAUSE* ) )"""
)
# One of the changes in such a predicate.
_CHANGE = compiled(
    """(?: (?: (?P<first> ^ ) | JOIN | COMMA? BUT ) HELPERS | TO ADVERB? (?= VERB | CHANGE (?! IN | OF ) )
        | (?: BY | THROUGH ) (?: ADVERB? (?= VERBING ) | (?P<means> ARTICLE? WORD? (?= ACTION OF ) ) ) )
    (?: (?P<governor> VERBS | VERBING | SHOWED | MARKED_BY | STATE )
        ARTICLE? (?P<other_agent> MODIFIER INDUCED )? (?: WORD | ADVERB ){0,2} )??
    (?P<trigger> (?P<noun> (?: CHANGE | ACTION ) (?: IN | OF ) ) | VERBS | VERBING | COMPARED )
    (?= MEASURED )"""
)
# These have one trigger each.
_OUTCOMES = {
    # Thromboxane was reduced in aspirin-treated rats.
    "outcome first": compiled(
        """OPENING FRONTED{0,2} (?P<object> MEASURES ) PLACE? OUTCOME
        PLACE{0,2}? (?: BY | AFTER | WITHIN ) INTERVENTION ENDED"""
    ),
    # We saw reduced thromboxane after aspirin.
    "outcome as a noun": compiled(
        """OPENING FRONTED{0,2} (?: WHO ADVERB? (?: WORD | SHOWED | BE ) )? ARTICLE? (?: WORD | ADVERB )?
        (?P<trigger> (?: CHANGE | ACTION ) (?: IN | OF ) | VERBED | COMPARED ) (?P<object> MEASURES )
        (?: IS WORD )? (?: AFTER | WITHIN ) INTERVENTION (?= ENDED | BE )"""
    ),
    # After aspirin, thromboxane was reduced.
    "outcome last": compiled(
        """OPENING FRONTED? (?: AFTER | WITHIN ) INTERVENTION COMMA (?P<object> MEASURES ) OUTCOME
        (?! BY | AFTER | IN | WITH | DETERMINER ) ENDED"""
    ),
}
_NEXT_SUBJECT = compiled(
    """(?: JOIN | BUT ) (?: ARTICLE | MODIFIER | CARRIER | WANT | OF )* (?: WORD | TERM | CARRIER | WANT )
    (?= HELPERS VERBS (?! BY | IN ) )"""
)
_AFTER_A_VERB = compiled("(?: VERBS | BE | SHOWED ) [^ START ]* $")
_HAD_OR_SHOWED = compiled("ADVERB? (?: AUXILIARY | SHOWED | MARKED_BY )")
_MARKED_BY = compiled("MARKED_BY")
_TREATMENT = compiled("USE | THERAPY")
_WANT = compiled("WANT | BLOCKER")
_LONGEST_CLAUSE = 80  # symbols; a verb is looked for no further back


class Change(NamedTuple):
    """Places are those in the text of `Symbols`."""

    construction: str
    agent: tuple[int, int]
    is_loss: bool  # the agent was taken away, so its own effect is the opposite
    is_countered: bool  # the agent works against the change
    is_condition: bool  # the agent is what some patients or samples have, so it must be a disease
    lead_in: tuple[int, int]  # the words that tie the trigger to its clause, and may deny it
    trigger: int
    measures: tuple[int, int]


def changes(symbols: Symbols) -> Iterator[Change]:
    for clause in _AGENT_FIRST.finditer(symbols.text):
        if not clause["joined"] or _follows_a_verb(clause):
            yield from _of_predicate(clause, symbols)
    for construction, pattern in _OUTCOMES.items():
        for clause in pattern.finditer(symbols.text):
            trigger = clause.start("trigger")
            if SENSES[symbols.sense[trigger]] not in ("increase", "decrease"):
                continue
            yield Change(
                construction=construction,
                agent=clause.span("subject"),
                is_loss=_is_loss(clause),
                is_countered=False,
                is_condition=_is_condition(clause) or bool(clause["within"] and not _is_cohort(clause)),
                lead_in=(clause.start(), trigger),
                trigger=trigger,
                measures=clause.span("object"),
            )


def _is_loss(clause: re.Match[str]) -> bool:
    return bool(_WANT.search(clause["subject"]))


def _is_condition(clause: re.Match[str]) -> bool:
    return bool(clause["patients_with"] or clause["patients"])


def _is_cohort(clause: re.Match[str]) -> bool:
    return bool(clause["given"] or clause["group"] or clause["arm"]) or _is_condition(clause)


def _follows_a_verb(clause: re.Match[str]) -> bool:
    """Otherwise ", and X" ends a list, and starts no clause."""
    return bool(_AFTER_A_VERB.search(clause.string, max(clause.start() - _LONGEST_CLAUSE, 0), clause.start()))


def _of_predicate(clause: re.Match[str], symbols: Symbols) -> Iterator[Change]:
    start, end = clause.span("predicate")
    predicate = clause["predicate"]
    is_condition = _is_condition(clause) or bool(_MARKED_BY.match(predicate))
    if is_condition and not _HAD_OR_SHOWED.match(predicate):
        return
    level = SENSES[symbols.sense[clause.start("level")]] if clause["level"] else "increase"  # "reduced X levels ..."
    if level not in ("increase", "decrease"):
        return
    next_subject = _NEXT_SUBJECT.search(predicate)
    governing_senses = {"cause"}
    if is_condition or _is_cohort(clause):
        governing_senses.add("show")
    if _TREATMENT.search(clause["subject"]):
        governing_senses.add("associate")  # as trials put it: "treatment was associated with a fall in X"
    is_governed = _is_cohort(clause)  # by a verb such as "caused" or "showed", which nouns of change can follow
    is_countered = False  # as in "prevented the rise in A and the fall in B"
    for change in _CHANGE.finditer(symbols.text[start : end + 1]):
        if next_subject and change.start() >= next_subject.start():
            return
        if change["governor"]:
            governor = SENSES[symbols.sense[start + change.start("governor")]]
            is_countered = governor in ("decrease", "prevent", "undo") and bool(change["noun"])
            is_governed = is_countered or (governor in governing_senses and not change["other_agent"])
            if not is_governed:
                return
        elif is_countered and not change["noun"]:
            return  # "and reduced B" may be a further verb, or a further thing that was prevented
        if is_governed or not change["noun"] or change["means"] is not None:
            trigger = start + change.start("trigger")
            yield Change(
                construction="further change" if change["first"] is None else "first change",
                agent=clause.span("subject"),
                is_loss=_is_loss(clause) or level == "decrease",
                is_countered=is_countered and change["means"] is None,
                is_condition=is_condition,
                lead_in=(start + change.start(), trigger),
                trigger=trigger,
                measures=(start + change.start("object"), start + change.end("object")),
            )
