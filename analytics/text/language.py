"""Whether a text is English, which is the only language that the models can read.

A general identifier of languages takes titles such as "Pseudomonas aeruginosa bacteremia" for Latin or Italian.
So a text counts as English until it shows otherwise, by its script or by its function words.
"""

import re
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from analytics.arrays import Array
from loaders.records import Article

_ENGLISH = frozenset(
    """the of and with for to from by on at is are were that this these which we not be been has have had or
    after between among during its their than using versus""".split()
)
# The commonest function words of MEDLINE's other languages in Latin script, less those that English science uses.
_FOREIGN = frozenset(
    """der und mit von bei für zur zum ist sind eine einer eines einem einen ein nach werden wurde wurden durch auf
    aus im das dem nicht oder über zu als
    le les du des une est sont dans pour avec chez sur au aux à été qui que cas ou par entre lors après
    el los las del una con por para en y se su sus como fue sobre caso pacientes estudio
    da dos em com uma um não ao na nas foi foram são estudo
    il della delle dei degli di nel nella nei che è gli sono
    het een bij voor zijn naar niet
    och av för att og af hos til ved som på är
    w z ze się oraz jest dla przez u
    ve bir ile için bu olan az és egy ja dan yang dengan pada și în cu của và""".split()
)
# These are also in "de novo", "et al." and names. They count half, as does a word with an accent, such as "naïve".
_SHARED = frozenset(("de", "la", "et", "die", "den", "van"))

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")  # hyphens and all, since "para-aminophenol" is English
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")  # a letter that is not Latin
_SAMPLE = 600  # characters: about a hundred words, which settle it
_OTHER_SCRIPT_SHARE = 0.3  # of the letters; Greek symbols in English stay far below
_LONG_TEXT = 30  # words; English prose of this length has function words
_LEAST_ENGLISH_SHARE = 0.02  # of the words; in English abstracts it is about 0.25


def is_english(text: str) -> bool:
    """True also for a text that is too short to tell."""
    sample = text[:_SAMPLE]
    words = _WORD.findall(sample)
    if not sample.isascii() and len(_OTHER_SCRIPT.findall(sample)) > _OTHER_SCRIPT_SHARE * sum(map(len, words)):
        return False

    english = sum(map(_ENGLISH.__contains__, map(str.lower, words)))
    common_words = list(filter(str.islower, words))  # "DES", "Y" and "Los" are names
    foreign = sum(map(_FOREIGN.__contains__, common_words))
    doubtful = sum(map(_SHARED.__contains__, common_words))
    doubtful += sum(not _OTHER_SCRIPT.search(word) for word in filterfalse(str.isascii, common_words))  # accents
    if foreign + doubtful // 2 > english:
        return False
    return len(common_words) < _LONG_TEXT or english >= _LEAST_ENGLISH_SHARE * len(words)


def english_articles(articles: Sequence[Article]) -> Array:
    """Which articles are in English, by their text alone: PubMed gives English abstracts for many that are not."""
    texts = (f"{article.title} {(article.abstract or article.body)[:_SAMPLE]}" for article in articles)
    return np.fromiter(map(is_english, texts), bool, len(articles))
