"""The fitted model of the rest of the record, and its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from analytics import storage
from analytics.arrays import Array
from analytics.mesh import qualifiers
from analytics.methods.record.headings import KnownHeadings
from analytics.methods.record.inputs import TODAY, NamedInputs, check_names
from analytics.methods.record.linear import LinearModels
from analytics.methods.record.network import Network
from analytics.methods.record.second_look import SecondLook

FILE = storage.SHIPPED / "record.npz"

LEAST_SCORE = 0.02  # a linear score below this says only that the article is not of the type

# The outputs of the headings' network. Each supposes that the heading is right.
QUALIFIER = slice(0, qualifiers.COUNT)  # it takes this qualifier
MAJOR = qualifiers.COUNT  # it is a major topic
STARRED_QUALIFIER = slice(MAJOR + 1, MAJOR + 1 + qualifiers.COUNT)  # given both of these, the star is on the qualifier


@dataclass
class Classifier:
    """A network with the names of its features."""

    features: list[str]
    network: Network

    def probabilities(self, given: NamedInputs) -> Array:
        """The mean for today's practices."""
        check_names(given.names, self.features)
        return self.network.probabilities(given.inputs, TODAY)


@dataclass
class Calibration:
    """Turns a linear score into a probability, by a logistic curve over its logarithm, which all types share.

    A curve for each type would learn which types the training topics happen to lack.
    """

    slope: float
    intercept: float

    def probabilities(self, scores: Array) -> Array:
        return expit(self.slope * np.log(scores.clip(LEAST_SCORE)) + self.intercept)


@dataclass
class RecordModel:
    name: str  # recorded with each suggestion
    linear: LinearModels
    known_headings: KnownHeadings
    headings: Classifier
    second_look: SecondLook
    supplements: Classifier
    type_calibration: Calibration


def load(file: Path) -> RecordModel:
    return storage.load_packed(RecordModel, file)


@cache
def shipped() -> RecordModel:
    return load(FILE)
