"""The articles that a full build's models know by an id which the knowledge base no longer has."""

from dataclasses import dataclass, field


@dataclass
class Departures:
    """Each dictionary goes from the id in the full build to a present one, or to "" if the article was removed."""

    successors: dict[str, str] = field(default_factory=dict)
    # Statements count works, so for them a duplicate has also departed, into the primary record of its group.
    successors_as_source: dict[str, str] = field(default_factory=dict)

    def present_id(self, built_id: str) -> str:
        return self.successors.get(built_id, built_id)

    def present_ids(self, built_ids: list[str]) -> list[str]:
        """Of articles that have become one, only one keeps an id: the one that had it before, or else the first."""
        taken = set(built_ids).difference(self.successors)
        ids = []
        for built_id in built_ids:
            present_id = self.present_id(built_id)
            ids.append("" if built_id in self.successors and present_id in taken else present_id)
            taken.add(present_id)
        return ids

    def listed_id(self, built_id: str) -> str:
        """Under which statements list the article."""
        return self.successors_as_source.get(built_id, built_id)

    def followed_by(self, later: "Departures") -> "Departures":
        """With further departures, which go by the ids that articles had after these."""
        return Departures(
            _chained(self.successors, later.successors), _chained(self.successors_as_source, later.successors_as_source)
        )


def _chained(earlier: dict[str, str], later: dict[str, str]) -> dict[str, str]:
    return later | {built_id: later.get(successor, successor) for built_id, successor in earlier.items()}
