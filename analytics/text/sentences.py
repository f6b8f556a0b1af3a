"""An article's sentences, each with the label of the section that holds it."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from loaders.records import Article, Section, tidy

TITLE, ABSTRACT, BODY = range(3)
LONGEST = 1_500  # characters; the pairs in a sentence grow with the square of its length

_END = re.compile(r"[.?!][\"”’)\]]* +(?=[\"“(\[]?(?:[A-Z0-9]|[a-zα-ω]{1,5}[A-Z0-9-]))|\n")
_ABBREVIATION = re.compile(
    r"(?<![\w-])(?:e\.g|i\.e|et al|vs|cf|ca|approx|Figs?|Eq|Refs?|[Nn]o|Drs?|Prof|Mrs?|St|spp?|var|subsp|viz"
    r"|U\.S|i\.[vpm]|s\.c|[a-z]\.[a-z]\.[a-z]|Inc|Ltd|Co)$|(?:^|[(,] ?|[A-Z]\. ?)[A-Z]$"
)
_INLINE = re.compile(r"([A-Z][A-Za-z()]+(?:[ /,&-]+[A-Za-z()]+){0,5}) ?(?::|\.?--|\.?—) ?(?=\S)")


class Sentence(NamedTuple):
    text: str
    zone: int
    label: str = ""  # of its section, where the source marks sections
    inline: str = ""  # a label that opens the sentence itself, as in "METHODS: We ..."


def split(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        if end[0][0] != "." or not _ABBREVIATION.search(text, max(end.start() - 8, 0), end.start()):
            yield from _bounded(text[start : end.end()])
            start = end.end()
    yield from _bounded(text[start:])


def _bounded(text: str) -> Iterator[str]:
    text, start = tidy(text), 0
    while len(text) - start > LONGEST:
        cut = text.rfind(" ", start + 1, start + LONGEST) + 1 or start + LONGEST
        yield text[start:cut].strip()
        start = cut
    if text[start:]:
        yield text[start:]


def sentences_of(article: Article) -> list[Sentence]:
    """The title, even an empty one, then the abstract, then the body."""
    if article.sentences:
        abstract = [("", tidy(text)) for text in article.sentences]
    else:
        abstract = list(_labelled(article.abstract, article.sections))
    return [
        Sentence(article.title[:LONGEST], TITLE),
        *(Sentence(text, ABSTRACT, label, _inline(text)) for label, text in abstract),
        *(Sentence(text, BODY, label) for label, text in _labelled(article.body, article.body_sections)),
    ]


def _inline(text: str) -> str:
    found = _INLINE.match(text) if ":" in text[:70] or "--" in text[:70] or "—" in text[:70] else None
    return found[1] if found else ""


def _labelled(text: str, sections: list[Section]) -> Iterator[tuple[str, str]]:
    bounds = [Section("", 0), *sections, Section("", len(text))]
    for (label, start), (_, end) in itertools.pairwise(bounds):
        for sentence in split(text[start:end]):
            yield label, sentence
