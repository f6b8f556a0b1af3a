"""A build's fitted models: a cache in the knowledge base's folder, which the marker names."""

import json
import secrets
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from analytics import storage
from analytics.departures import Departures
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.base import Method
from analytics.methods.distributional import Distribution
from analytics.methods.ranker import trained
from analytics.methods.ranker.feedback import Feedback
from analytics.methods.ranker.local import LocalModel
from analytics.methods.registry import METHODS
from analytics.related import Related
from analytics.scratch import Scratch
from analytics.statements.contexts import Contexts
from analytics.statements.discovery import Literature
from analytics.statements.rules import MeshRules
from analytics.statements.source_lists import SourceLists
from analytics.statements.tensor import RATES
from analytics.text.tfidf import Weighting
from kb.runtime import leases, memory
from kb.runtime.workers import Saved, forget_opened
from loaders.errors import InputError

T = TypeVar("T")

LAYOUT = 12  # raise it when a cached class or the shipped ranker changes: older caches are then made again

# The three folders of a build: one for each state of MeSH, one for each full build, one for every build.
_FOLDERS: dict[type, str] = {
    Vocabulary: "mesh",
    MeshRules: "mesh",
    LocalModel: "full",
    Weighting: "full",
    Distribution: "full",
    Contexts: "full",
    Literature: "full",
    SourceLists: "full",
    Departures: "latest",
    Feedback: "latest",
    Related: "latest",
}


@dataclass(frozen=True)
class Settings:
    """Choices that a knowledge base keeps until they are changed."""

    min_support: int = 2
    parser: str = ""
    encoder: str = ""
    text_weighting: str = "pmi"
    imported_weighting: str = "frequency"

    def changed(self, **choices: Any) -> "Settings":
        """With the choices that are not None."""
        new = replace(self, **{key: value for key, value in choices.items() if value is not None})
        if new.min_support < 1:
            raise InputError("The least support is 1 or more")
        for weighting in (new.text_weighting, new.imported_weighting):
            if weighting not in RATES:
                raise InputError(f"No weighting {weighting!r}; choose from {', '.join(RATES)}")
        folders: dict[str, Any] = {
            key: str(Path(name).resolve())
            for key in ("parser", "encoder")
            if (name := choices.get(key)) and Path(name).is_dir()
        }
        return replace(new, **folders)

    @staticmethod
    def of(marker: dict[str, Any]) -> "Settings":
        return Settings(**json.loads(marker.get("settings") or "{}"))


@dataclass
class Build:
    """What the marker says of the last finished build."""

    folders: dict[str, str]
    mesh_revision: int
    headings: int = 0
    decisions: str = ""  # their digest
    decided: int = 0  # articles that had any
    articles: int = 0  # at the last full build
    changed: int = 0  # articles since then
    seconds: float = 0  # that the last full build took for its articles
    finished: str = ""
    layout: int = LAYOUT
    settings: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(marker: dict[str, Any]) -> "Build | None":
        plain = json.loads(marker.get("build") or "{}")
        return Build(**plain) if plain.get("layout") == LAYOUT else None

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def new_folder(part: str) -> dict[str, str]:
    return {part: f"{part}-{secrets.token_hex(6)}"}


def trained_file(folder: Path) -> Path:
    """Where a knowledge base keeps what `train` has learned. That is a fact, which no build can make again."""
    return folder / "trained" / "model.npz"


def _root(folder: Path, marker: dict[str, Any]) -> Path:
    return folder / "cache" / marker["id"]


class Models:
    def __init__(self, folder: Path, marker: dict[str, Any], build: Build) -> None:
        self.root = _root(folder, marker)
        self.build = build
        self._trained_file = trained_file(folder)
        self.outdated_mesh = build.mesh_revision != marker["meshRevision"]

    def _folder(self, kind: type) -> Path:
        return self.root / self.build.folders[_FOLDERS[kind]]

    def present(self, part: str | None = None) -> bool:
        kinds = (kind for kind, where in _FOLDERS.items() if part in (None, where))
        return all(storage.is_saved(kind, self._folder(kind)) for kind in kinds)

    def save(self, value: object) -> None:
        storage.save(value, self._folder(type(value)))

    def scratch(self) -> Scratch:
        """Room for a build's intermediate results, on the disk of the cache."""
        self.root.mkdir(parents=True, exist_ok=True)
        return Scratch(self.root, memory.shard_cells())

    def saved(self, kind: type) -> Saved:
        if kind is trained.TrainedModel:
            changed = self._trained_file.stat().st_mtime_ns if self._trained_file.exists() else None
            return Saved(_open_trained, (self._trained_file, changed))
        return Saved(storage.load, (kind, self._folder(kind)))

    def get(self, kind: type[T]) -> T:
        return self.saved(kind).get()

    def method(self, name: str) -> Saved:
        """An annotation method, with the models that it needs."""
        return Saved(_open_method, (name, *(self.saved(kind) for kind in METHODS[name].needs)))

    def discard(self, parts: Iterable[str]) -> None:
        for part in parts:
            shutil.rmtree(self.root / self.build.folders[part], ignore_errors=True)
            forget_opened()

    def keep_while_in_use(self) -> None:
        """No later build deletes these models for as long as this object lives."""
        for name in self.build.folders.values():
            leases.keep_while_alive(self, self.root / name)


def discard_others(folder: Path, marker: dict[str, Any], kept: Build | None) -> None:
    """Delete the models of other builds, finished or not. Those that are being read are left to the next build."""
    kept_names = kept.folders.values() if kept else ()
    for models in _root(folder, marker).glob("*"):
        if models.name not in kept_names:
            leases.delete_unless_in_use(models)


def _open_trained(file: Path, changed: int | None) -> trained.TrainedModel | None:
    """`changed` is the file's time, so that a process which has opened an older model opens this one too."""
    try:
        return None if changed is None else trained.load(file)
    except ValueError as error:
        raise InputError(f"{error}. `meshkb train --forget` deletes it") from None


def _open_method(name: str, *needed: Saved) -> Method:
    return METHODS[name](*(model.get() for model in needed))
