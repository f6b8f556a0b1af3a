"""Every Cypher statement, read from the commented files beside this one."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
BROWSER = FOLDER / "browser"

_EXAMPLE = re.compile(r'("[^"\n]*"|-?\d+(?:\.\d+)?) AS (\w+),? +// (.*)')


@cache
def statements(file: str) -> dict[str, str]:
    """The statements of store/FILE.cypher. Each follows a line "// name: NAME"."""
    _, *parts = re.split(r"^// name: (\w+)\n", (FOLDER / f"store/{file}.cypher").read_text("utf-8"), flags=re.M)
    return {name: text.strip().removesuffix(";") for name, text in zip(parts[::2], parts[1::2])}


def statement(name: str, **blanks: str) -> str:
    """By "file.name". Labels and types cannot be parameters, so they fill <blanks>; users' text never does."""
    file, _, key = name.partition(".")
    return re.sub(r"<(\w+)>", lambda blank: blanks[blank[1]], statements(file)[key])


@dataclass(frozen=True)
class Query:
    """A curators' query. Its parameters are the commented examples of its first WITH, so it runs as it is."""

    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.splitlines()[0].removeprefix("// ")

    @property
    def examples(self) -> dict[str, Any]:
        return {name: json.loads(value) for value, name, _ in _EXAMPLE.findall(self.text)}

    @property
    def parameterised(self) -> str:
        return _EXAMPLE.sub(lambda example: f"${example[2]}{example[0].removeprefix(example[1])}", self.text)


@cache
def queries() -> dict[str, Query]:
    files = sorted((FOLDER / "queries").glob("*.cypher"))
    return {file.stem: Query(file.stem, file.read_text("utf-8")) for file in files}
