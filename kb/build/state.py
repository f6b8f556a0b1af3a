"""How the facts stand to the last finished build, and so which kind of build is due."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict

from kb.facts import articles, decisions, reviews
from kb.graph.store import Store
from kb.runtime.cache import Build, Models, Settings
from loaders.records import digest

# The share of the articles that may change between full builds. Below it, stale statistics cost little accuracy.
FULL_FROM = 0.1
_STALE = "statements, similar terms, rules, what is learned from indexing, and older articles' suggestions"


class BuildStatus(TypedDict):
    built: str | None
    nextBuild: str
    changedSinceFullBuild: int
    fullBuildWouldRefresh: str


class BuildState:
    def __init__(self, store: Store, folder: Path, **chosen_settings: Any) -> None:
        self.folder = folder
        self.marker = store.marker()
        self.settings = Settings.of(self.marker).changed(**chosen_settings)
        last_build = Build.of(self.marker)
        self.last_models = Models(folder, self.marker, last_build) if last_build else None
        self.unbuilt = articles.unbuilt_ids(store)
        self.removed: int = self.marker.get("removed", 0)
        self.decisions = decisions.latest(store)
        # A decision made in Cypher raises no revision, so the decisions themselves are compared.
        decided = [(row["id"], row["heading"], row["decision"]) for row in self.decisions]
        self.finished = reviews.finished_ids(store)
        self.decisions_digest = digest(decided, self.finished)
        self.has_new_decisions = bool(last_build and last_build.decisions != self.decisions_digest)
        self.decided_articles = len({row["id"] for row in self.decisions}) + len(self.finished)

    def has_changes(self) -> bool:
        return bool(self.unbuilt or self.removed) or self.has_new_decisions

    def same_settings(self) -> bool:
        return self.last_models is not None and self.last_models.build.settings == asdict(self.settings)

    def changed_articles(self) -> int:
        """How many articles were added, revised, removed, first decided on or finished since the last full build."""
        if self.last_models is None:
            return 0
        last_build = self.last_models.build
        newly_decided = abs(self.decided_articles - last_build.decided)
        if self.has_new_decisions:
            newly_decided = max(newly_decided, 1)
        return last_build.changed + len(self.unbuilt) + self.removed + newly_decided

    def why_full(self) -> str | None:
        """Why the next build must be a full one, if it must."""
        if self.last_models is None:
            return "nothing is built yet"
        if not self.last_models.present():
            return "the cache of models is missing"
        if self.marker.get("needsFull"):
            return self.marker["needsFull"]
        if not self.same_settings():
            return "the settings changed"
        if self.has_changes() and self.changed_articles() >= FULL_FROM * self.last_models.build.articles:
            return "a tenth of the articles changed"
        return None

    def describe(self) -> BuildStatus:
        changed = self.changed_articles()
        if reason := self.why_full():
            next_build = f"full, since {reason}"
            would_refresh = "everything"
        else:
            next_build = "partial" if self.has_changes() else "nothing to do"
            would_refresh = _STALE if changed else "nothing"
        return BuildStatus(
            built=self.last_models.build.finished if self.last_models else None,
            nextBuild=next_build,
            changedSinceFullBuild=changed,
            fullBuildWouldRefresh=would_refresh,
        )
