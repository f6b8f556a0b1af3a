"""Which term a name or an entry of an article's indexing means."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from loaders.records import Heading, Supplement

_GIVEN = re.compile(r"(?:\*?(D\d{6}(?:\d{3})?)\b\s*)?(.*)", re.S)


def name_key(name: str) -> str:
    """Case and punctuation do not tell names apart: OHSUMED writes "Alzheimer-Disease"."""
    return " ".join(re.findall(r"[^\W_]+|\+", name.lower()))


class Indexed(NamedTuple):
    major: bool
    qualifiers: list[str]


class Names:
    def __init__(self, terms: Sequence[Heading | Supplement], former: Iterable[tuple[str, str]] = ()) -> None:
        """`former` pairs a name or an id that has left MeSH with the id that it means."""
        self.ids = {name_key(name): term_id for name, term_id in former}
        self.ids |= {name_key(name): term.id for term in reversed(terms) for name in term.synonyms}
        self.ids |= {name_key(name): term.id for term in reversed(terms) for name in (term.name, term.id)}

    def find(self, name: str) -> str | None:
        return self.ids.get(name_key(name))

    def resolve(self, indexing: Iterable[str]) -> dict[str, Indexed]:
        """The headings of an article's `indexing`. Those that MeSH lacks are left out."""
        result: dict[str, Indexed] = {}
        for entry in indexing:
            given = _GIVEN.match(entry.strip())
            assert given
            parts = given[2].split("/")
            # A name may hold a slash itself, so take the longest start that names a heading.
            sizes = (n for n in range(len(parts), 1, -1) if self.find("/".join(parts[:n])))
            size = next(sizes, 1)
            heading = (given[1] and self.ids.get(given[1].lower())) or self.find("/".join(parts[:size]))
            if heading:
                before = result.get(heading, Indexed(False, []))
                qualifiers = before.qualifiers + [q for part in parts[size:] if (q := part.strip("* "))]
                result[heading] = Indexed(before.major or "*" in entry, list(dict.fromkeys(qualifiers)))
        return result
