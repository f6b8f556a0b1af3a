"""The constructions in which a sentence makes a statement, as regular expressions over `symbols`.

A name in capitals is a class of words, or one of the phrases below. The groups `subject` and `object` hold the
statement's terms, and `trigger` is the word whose sense decides the predicate. `cause` is a verb that
must mean "bring about".
"""

import re
from typing import NamedTuple

from analytics.statements.extraction.symbols import CODES


def _none_of(classes: str) -> str:
    return f"[^ {classes} ]"


_PHRASES = {
    "ARTICLE": "A | DETERMINER",
    "MODIFIER": "WORD | TERM | INDUCED | TREATED | ADVERB | DIRECTED | HIGHER | ARM",
    "CARRIER": "USE | AMOUNT | PRESENCE | RISK | THERAPY | ACTIVATION",
    "ACTION": "ACTIVATION | RISE | DECLINE",
    "WANT": "LOSS | DECLINE",
    "ACTOR": "ACTIVATOR | BLOCKER",
    "JOIN": "COMMA AND? | AND",
    # The head of a noun phrase is its last term: "serum cholesterol levels".
    "NOUN": "ARTICLE? MODIFIER{0,3} TERM CARRIER{0,2}",
    "LEAD": "ARTICLE? HIGHER? WORD{0,2} CARRIER{1,2} (?: AND CARRIER )? (?: OF | WITH | TO )",
    "ONE": "LEAD? NOUN",
    "ITEM": "NOUN | ARTICLE? MODIFIER{0,2} WORD CARRIER{0,2}",  # in a list, not every item need be a term
    "LIST": "LEAD? (?: ITEM (?: COMMA ITEM ){0,5} COMMA? AND ITEM | NOUN )",
    "BARE": "ARTICLE? MODIFIER{0,2} TERM",
    "BARE_LIST": "BARE (?: (?: COMMA BARE ){0,6} COMMA? AND BARE )?",
    # What may follow a noun phrase that has ended.
    "ENDED": """(?= START | STOP | COMMA | AND | BUT | OF | BY | IN | ON | FOR | TO | WITH | AS | PREPOSITION | THAT
        | THROUGH | AFTER | CONJUNCTION | WHICH | SUCH_AS | DUE_TO | VERBED BY | STATE | DETERMINER
        | ADVERB (?: START | COMMA | IN | VERBING ) )""",
    "OPENING": "(?: START | STOP | THAT | CONJUNCTION ) (?: ADVERB COMMA? )?",
    "INSIDE": _none_of("START STOP COMMA THAT CONJUNCTION BE"),
    "ASIDE": "COMMA (?: A | WHICH BE? ) INSIDE{1,12} COMMA | COMMA? BUT NOT NOUN COMMA? | SETTING",
    # As in "at 5 mg/kg".
    "SETTING": "(?: IN | AFTER | PREPOSITION ) ARTICLE? (?: WORD | USE | AMOUNT | PATIENTS | ARM ){1,5}",
    # After a comma only one noun is taken, since a list there may have begun earlier.
    "CLAUSE": "(?: OPENING NO? | COMMA (?= ONE (?! JOIN NOUN ) (?: AUXILIARY | ADVERB | BE | VERBS ) ) )",
    "VERBS": "VERB | VERBED | CAUSE | CHANGE",
    "HELPERS": "(?: AUXILIARY | ADVERB (?: AND ADVERB )? | NOT | BE (?= ADVERB? AUXILIARY ) ){0,5}",
    "IS": "(?: AUXILIARY | ADVERB | NOT ){0,3} BE (?: AUXILIARY | ADVERB | NOT | BE ){0,4}",
    "SUBJECT": "CLAUSE (?P<subject> LIST ) ASIDE?",
    "OBJECT": "(?P<object> LIST ) ENDED",
    "AGENT": "(?P<subject> LIST ) ENDED",
    "NEAREST": "(?<! LACK | LOWER | LOSS | VERBING ) (?<! (?: LACK | LOSS | DECLINE ) OF ) (?P<subject> TERM USE? )",
    "QUALITIES": "(?: MODIFIER (?: COMMA | AND )? ){0,4}",
    # What an experiment measures: "the mRNA and protein levels of cytokines such as IL-6, IL-8 and TNF".
    "MEASURE_OF": "ARTICLE? MODIFIER{0,3} (?: (?: CARRIER | WORD ) AND WORD? )? CARRIER{1,3} OF",
    "MEASURE": "(?: MEASURE_OF VERBED? )? ARTICLE? OTHER? MODIFIER{0,3} (?: TERM | WORD ) CARRIER{0,3}",
    "MEASURES": """MEASURE (?: COMMA? SUCH_AS MEASURE )?
        (?: (?: COMMA MEASURE ){0,8} COMMA? AND MEASURE | (?: COMMA MEASURE ){2,8} (?= START ) )?""",
    "MEASURED": """(?P<object> MEASURES )
        (?: ENDED | (?= VERBING | ADVERB | WHO ) | (?<= AMOUNT | PRESENCE ) (?= WORD ) (?! WORD? TERM ) )""",
    # What an experiment does: "aspirin", "knockdown of STAT3", "STAT3-deficient mice", "patients with asthma".
    "TAKEN_AWAY": """ARTICLE? (?: WORD | ADVERB | PATIENTS | (?: TERM | WORD ) INDUCED ){0,2}
        (?: WANT (?: AND WANT )? OF (?! TERM WANT ) NOUN (?: AND NOUN )?
        | LOSS NOUN | TERM AMOUNT? WANT | TERM BLOCKER )""",
    "INTERVENTION": """
        (?: (?P<patients_with> ARTICLE? WORD? PATIENTS WITH ) | (?P<given> ARTICLE? GROUP GIVEN ) | GIVING_TO )?
        (?P<subject> ARTICLE? WORD? TERM (?: TREATED | LOSS ) (?= GROUP ) | TAKEN_AWAY | LIST )
        (?: (?<= TREATED | LOSS ) (?P<group> GROUP )
        | (?<= TERM ) (?P<patients> PATIENTS )
        | (?<= TERM | THERAPY ) (?P<arm> ARM )
        | (?<= BLOCKER ) (?: TERM | WORD | COMMA (?: TERM | WORD ) COMMA ) )?""",
    "GROUP": "(?: WORD | TERM | PATIENTS | ARM ){1,3}",
    "GIVEN": "TREATED_WITH | RECEIVING",
    "GIVING_TO": "WORD? (?: USE | THERAPY | ACTIVATION ) OF ARTICLE? GROUP (?: WITH | TO )",  # "exposure of cells to"
    "PLACE": "(?: IN | PREPOSITION ) ARTICLE? (?: WORD | TERM | USE | AMOUNT | PATIENTS ){1,4}",
    "WITHIN": "(?P<within> IN ) (?: ARTICLE? MODIFIER{1,2} OF )?",  # "in the serum of"
    "COMPARED": "HIGHER | LOWER",
    "OUTCOME": "(?: IS | HELPERS ) (?P<trigger> VERBED | COMPARED ) ADVERB?",
    # What may stand between an intervention and its verb: "at 5 mg/kg in the medium of cultured cells".
    "DETAILS": """ASIDE | COMMA (?: BY | THROUGH | IN | PREPOSITION ) INSIDE{1,8} COMMA
        | (?: BY | WITH | IN | TO | FOR | THROUGH | PREPOSITION | (?<= USE | THERAPY | ACTIVATION ) OF )
        (?: ARTICLE | MODIFIER | CARRIER | WANT | ACTOR | PATIENTS | AND | OF | IN | WITH | PREPOSITION ){1,8}""",
    "FRONTED": """(?: (?: IN | AFTER | PREPOSITION | AS | BY | WORD? (?: WITH | TO ) ) INSIDE{1,12}
        | (?: WORD | ADVERB ){1,2} ) COMMA""",
    "SAME_CLAUSE": _none_of("START STOP THAT CONJUNCTION WHICH WHO BE"),
}


class Construction(NamedTuple):
    name: str
    pattern: re.Pattern[str]
    sense: str  # or "" for that of the trigger
    presupposed: bool  # "X-induced Y" holds even where its sentence denies or doubts something


def expand(notation: str) -> str:
    def meaning(name: re.Match[str]) -> str:
        return chr(CODES[name[0]]) if name[0] in CODES else f"(?:{expand(_PHRASES[name[0]])})"

    return "".join(re.sub(r"\b(?!P<)[A-Z][A-Z_]*\b", meaning, notation).split())


def compiled(notation: str) -> re.Pattern[str]:
    return re.compile(expand(notation))


def _construction(name: str, notation: str, sense: str = "", presupposed: bool = False) -> Construction:
    return Construction(name, compiled(notation), sense, presupposed)


ITEM_END = compiled(". (?= CARRIER{0,3} (?: JOIN | $ ) )")
HEAD = compiled("TERM (?= CARRIER{0,3} (?: JOIN | SUCH_AS | (?: WANT | TREATED | BLOCKER )? $ ) )")

CONSTRUCTIONS = (
    # Aspirin inhibits cyclooxygenase.
    _construction("active", "SUBJECT HELPERS (?P<trigger> VERBS ) OBJECT"),
    # Aspirin relieves pain and reduces fever.
    _construction(
        "second verb",
        """SUBJECT HELPERS VERBS INSIDE{1,10}? (?: COMMA? (?: AND | BUT ) | COMMA )
        HELPERS (?P<trigger> VERBS ) OBJECT""",
    ),
    # Aspirin relieves pain by inhibiting cyclooxygenase.
    _construction(
        "means", "SUBJECT HELPERS VERBS INSIDE{1,12}? (?: BY | THROUGH ) ADVERB? (?P<trigger> VERBING ) OBJECT"
    ),
    # ... aspirin, which inhibits cyclooxygenase
    _construction("relative", "NEAREST COMMA WHICH HELPERS (?P<trigger> VERBS ) OBJECT"),
    # Aspirin caused a marked fall in thromboxane.
    _construction(
        "change",
        """SUBJECT HELPERS (?P<cause> VERBS ) A? (?: WORD | ADVERB ){0,3}
        (?P<trigger> (?: CHANGE | ACTION ) (?: IN | OF ) | VERBED ) OBJECT""",
    ),
    # Thromboxane decreased after aspirin.
    _construction(
        "after",
        """CLAUSE (?P<object> LIST ) (?: IS | HELPERS ) (?P<trigger> VERBED ) ADVERB?
        (?: SETTING? AFTER | IN ARTICLE? (?: WORD | TERM | PATIENTS ){1,3} TREATED_WITH ) AGENT""",
    ),
    # Cyclooxygenase is inhibited by aspirin.
    _construction("passive", "CLAUSE (?P<object> LIST ) ASIDE? IS (?P<trigger> VERBED ) ADVERB? BY AGENT"),
    # ... ulcers caused by aspirin
    _construction(
        "participle",
        """(?P<object> TERM (?: (?: AMOUNT | PRESENCE | ACTIVATION ) (?= VERBED ) )? )
        (?: COMMA? (?: THAT | WHICH ) BE )?
        (?P<trigger> VERBED (?= BY ) | DUE_TO ) BY? (?P<subject> LIST ) (?= ENDED | BE )""",
        presupposed=True,
    ),
    # ... aspirin-induced ulcers
    _construction(
        "compound",
        """(?P<subject> TERM ) (?P<trigger> INDUCED )
        (?P<object> MODIFIER{0,2} TERM (?: AND TERM (?= ENDED | CARRIER ) )? CARRIER{0,2} )
        (?= ENDED | BE | AUXILIARY | PATIENTS )""",
        presupposed=True,
    ),
    # ... aspirin-induced histamine and serotonin release
    _construction(
        "compound measure",
        """(?P<subject> TERM ) (?P<trigger> INDUCED ) (?P<object> BARE_LIST (?: AMOUNT | PRESENCE | ACTIVATION ){1,2} )
        (?= ENDED | BE | AUXILIARY | ADVERB | VERBS )""",
        presupposed=True,
    ),
    # ... cyclooxygenase inhibition by aspirin
    _construction(
        "response",
        "(?P<object> TERM ) (?P<trigger> ACTION ) BY AGENT",
        presupposed=True,
    ),
    # ... the ability of aspirin to inhibit cyclooxygenase
    _construction("ability", "ABILITY OF (?P<subject> LIST ) TO ADVERB? (?P<trigger> VERBS ) OBJECT"),
    # ... the aspirin-induced release of histamine
    _construction(
        "compound amount",
        """(?P<subject> TERM ) (?P<trigger> INDUCED ) (?= WORD? (?: AMOUNT | PRESENCE ){1,2} OF )
        (?P<object> MEASURES ) (?= ENDED | BE )""",
        presupposed=True,
    ),
    # ... the aspirin-induced fall in thromboxane
    _construction(
        "compound change",
        """(?P<subject> TERM ) INDUCED WORD? (?P<trigger> CHANGE | ACTION ) (?: IN | OF )
        (?P<object> MEASURES ) (?= ENDED | BE )""",
        presupposed=True,
    ),
    # ... inhibition of cyclooxygenase by aspirin
    _construction(
        "action",
        """(?P<trigger> CHANGE | ACTION ) (?: OF | IN ) (?P<object> MEASURES ) VERBED?
        BY (?P<subject> LIST ) (?= ENDED | BE )""",
        presupposed=True,
    ),
    # Aspirin is a potent inhibitor of cyclooxygenase. Smoking is a cause of cancer.
    _construction(
        "actor",
        """CLAUSE (?P<subject> LIST ) (?: IS | COMMA ) ARTICLE QUALITIES
        (?P<trigger> ACTOR | CAUSE ) (?: OF | FOR ) OBJECT""",
    ),
    # ... the cyclooxygenase inhibitor aspirin
    _construction(
        "named actor",
        "ARTICLE WORD{0,2} (?P<object> TERM ) (?P<trigger> ACTOR ) COMMA? (?P<subject> TERM ) (?! TERM | WORD )",
        presupposed=True,
    ),
    # ... aspirin, a potent cyclooxygenase inhibitor
    _construction(
        "described actor",
        "(?P<subject> TERM ) (?: COMMA | BE ) A QUALITIES (?P<object> TERM ) (?P<trigger> ACTOR ) (?! OF ) ENDED",
        presupposed=True,
    ),
    # ... the inhibitory effect of aspirin on cyclooxygenase
    _construction(
        "directed effect",
        "(?P<trigger> DIRECTED ) EFFECT OF (?P<subject> LIST ) ON (?P<object> MEASURES ) (?= ENDED | BE )",
    ),
    # Obesity is associated with asthma. Insulin is expressed in the pancreas.
    _construction("state", "SUBJECT IS (?P<trigger> STATE ) (?: PATIENTS WITH )? OBJECT"),
    # Aspirin had no effect on pain.
    _construction("effect", "SUBJECT HELPERS WORD? NO WORD? (?P<trigger> EFFECT ) ON OBJECT", "affect"),
    _construction("effect of", "NO WORD? (?P<trigger> EFFECT ) OF (?P<subject> LIST ) ON OBJECT", "affect"),
    # ... aspirin for the prevention of stroke
    _construction(
        "for therapy",
        """NEAREST (?: IS WORD{1,2} )? (?: FOR | IN | AS ) ARTICLE? WORD{0,2} (?P<trigger> THERAPY ) (?: OF | FOR )?
        (?: PATIENTS WITH )? OBJECT""",
    ),
    # Aspirin is an effective treatment for migraine. ... aspirin therapy for migraine
    _construction("is therapy", "SUBJECT IS ARTICLE QUALITIES (?P<trigger> THERAPY ) (?: FOR | OF ) OBJECT"),
    _construction("therapy for", "NEAREST (?P<trigger> THERAPY ) (?: FOR | OF ) OBJECT", presupposed=True),
    # ... the efficacy of aspirin in patients with migraine
    _construction(
        "efficacy",
        """(?P<trigger> EFFICACY ) (?: AND WORD )? OF (?P<subject> LIST ) (?: IN | FOR )
        (?: WORD? PATIENTS WITH )? (?P<object> BARE ) (?= ENDED | BE | PATIENTS )""",
        "treat",
    ),
    # ... treatment of migraine with aspirin
    _construction("therapy with", "(?P<trigger> THERAPY ) OF (?P<object> BARE ) (?: WITH | BY ) AGENT"),
    # ... patients with migraine were treated with aspirin
    _construction("treated", "(?P<object> TERM ) PATIENTS? WHO? IS? (?P<trigger> TREATED_WITH ) AGENT"),
    # ... the interaction between warfarin and aspirin
    _construction(
        "between",
        """(?P<trigger> INTERACTION ) (?: BETWEEN (?= NOUN AND ) | OF (?= NOUN (?: WITH | TO ) ) )
        (?P<subject> NOUN ) (?: AND | WITH | TO ) (?P<object> NOUN ) (?= ENDED | BE )""",
    ),
    # Aspirin is a salicylate. ... aspirin, a salicylate, ...
    _construction("is a", "SUBJECT IS (?P<trigger> A ) (?P<object> QUALITIES TERM ) ENDED", "kind"),
    _construction(
        "apposition",
        "(?P<subject> TERM ) COMMA (?P<trigger> A ) (?P<object> MODIFIER{0,4} TERM ) ENDED",
        "kind",
        presupposed=True,
    ),
    # ... salicylates such as aspirin; aspirin and other salicylates
    _construction(
        "such as",
        "(?P<object> TERM ) COMMA? (?P<trigger> SUCH_AS ) (?P<subject> BARE_LIST ) (?= ENDED | BE | AUXILIARY )",
        "kind",
        presupposed=True,
    ),
    _construction(
        "and other",
        "(?P<subject> TERM ) COMMA? AND (?P<trigger> OTHER ) (?P<object> WORD? TERM ) (?= ENDED | BE | AUXILIARY )",
        "kind",
        presupposed=True,
    ),
    # Curcumin is the main component of turmeric.
    _construction("part", "(?P<subject> TERM ) (?: IS | COMMA ) ARTICLE? QUALITIES (?P<trigger> PART ) OF OBJECT"),
    # ... the cortex of the kidney
    _construction(
        "of the",
        "DETERMINER (?P<subject> WORD? TERM ) (?P<trigger> OF ) (?P<object> DETERMINER WORD? TERM ) ENDED",
        "region",
        presupposed=True,
    ),
    # ... expression of insulin in the pancreas; insulin expression in the pancreas
    _construction("presence of", "(?P<trigger> PRESENCE ) OF (?P<subject> BARE_LIST ) IN OBJECT", "locate"),
    _construction("presence", "(?P<subject> TERM ) AMOUNT? (?P<trigger> PRESENCE ) IN OBJECT", "locate"),
)
