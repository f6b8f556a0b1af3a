"""How good ranked answers are, by the measures of both papers."""

from collections.abc import Collection, Sequence

import numpy as np

from analytics.arrays import Array

DEPTH = 100  # answers that count

Gold = Sequence[Collection[object]]
Answers = Sequence[Sequence[object]]


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


class Ranking:
    """Answers, best first, against the right ones, for one article or more."""

    def __init__(self, gold: Gold, answers: Answers) -> None:
        self.sizes = np.array([len(right) for right in gold])
        width = max(DEPTH, self.sizes.max())
        lists = [list(dict.fromkeys(given))[:width] for given in answers]
        self.lengths = np.array([len(given) for given in lists])
        self.hits = np.zeros((len(gold), width), bool)
        for row, right, given in zip(self.hits, gold, lists, strict=True):
            row[: len(given)] = [item in right for item in given]
        self.found = self.hits.cumsum(axis=1)
        self.precisions = self.found / np.arange(1, width + 1)

    def average_precisions(self, depth: Array | int = DEPTH) -> Array:
        within = np.arange(self.hits.shape[1]) < np.minimum(depth, DEPTH).reshape(-1, 1)
        return (self.precisions * self.hits * within).sum(axis=1) / np.minimum(self.sizes, DEPTH)

    def _cut(self, depth: Array | int, prefix: str) -> dict[str, float]:
        found = self.found[np.arange(len(self.sizes)), depth - 1]
        precision = float(np.mean(found / np.clip(self.lengths, 1, depth)))
        recall = float(np.mean(found / self.sizes))
        scores = {"map": self.average_precisions(depth).mean(), "p": precision, "r": recall}
        return {prefix + key: float(value) for key, value in (scores | {"f1": f1(precision, recall)}).items()}

    def scores(self) -> dict[str, float]:
        """Over all answers, and over the top h, where h is the size of the article's gold set."""
        return {
            **self._cut(DEPTH, ""),
            **self._cut(self.sizes, "top_h_"),
            "relevant_retrieved": int(self.found[:, DEPTH - 1].sum()),
            "p_at_recall_0": float(self.precisions[:, :DEPTH].max(axis=1).mean()),
            "p_at_5": float(self.found[:, 4].mean() / 5),
        }

    def curve(self) -> list[float]:
        """Interpolated precision at recall 0, 0.1, ... 1."""
        recall = self.found / self.sizes[:, None]
        return [float((self.precisions * (recall >= i / 10 - 1e-9)).max(axis=1).mean()) for i in range(11)]


def micro(gold: Gold, chosen: Gold) -> dict[str, float]:
    hits = sum(len(set(right) & set(given)) for right, given in zip(gold, chosen, strict=True))
    precision, recall = hits / max(sum(map(len, chosen)), 1), hits / max(sum(map(len, gold)), 1)
    return {"micro_p": precision, "micro_r": recall, "micro_f1": f1(precision, recall)}


def paired_p_value(first: Array, second: Array) -> float:
    """Wilcoxon's signed-rank test, two-sided, on one score for each article."""
    from scipy.stats import wilcoxon

    return float(wilcoxon(first, second).pvalue) if np.any(first != second) else 1.0


def calibration(scores: Array, right: Array) -> list[tuple[float, float, int]]:
    """For each tenth of the range of scores: their mean, the share that is right, and their number."""
    bins = np.minimum(scores * 10, 9).astype(int)
    inside = (bins == i for i in range(10))
    return [(float(scores[at].mean()), float(right[at].mean()), int(at.sum())) for at in inside if at.any()]
