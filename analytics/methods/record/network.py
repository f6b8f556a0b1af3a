"""A small neural network with several yes-or-no outputs, over named numbers and bags of hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.ranker.network import probability

KEYS = 2**31 - 1  # columns of a bag: one for each 31-bit hash

_BATCH = 256
_FIRST_RATE = 3e-3  # the learning rate falls from this to 0 along a cosine
_EMBEDDING_RATE = 0.015  # at a higher one, the vectors learn their examples by heart
_WEIGHT_DECAY = 0.1  # for each unit of learning rate
_FEWEST_EXAMPLES = 4  # that a feature of a bag must occur in, to get a vector


class Inputs(NamedTuple):
    """A row for each example."""

    numbers: Array
    bags: list[Matrix]  # each with KEYS columns

    @staticmethod
    def join(parts: list["Inputs"]) -> "Inputs":
        bags = [arrays.stack(list(blocks), KEYS) for blocks in zip(*(part.bags for part in parts))]
        return Inputs(np.concatenate([part.numbers for part in parts]), bags)


class Targets(NamedTuple):
    """Examples by outputs. An output whose weight is 0 is unknown for that example."""

    labels: Array
    weights: Array


class Design(NamedTuple):
    """The sizes of a network and the length of its training."""

    hidden: tuple[int, int]
    epochs: int
    embedding: int = 32
    most_features: int = 10_000  # of each bag
    dropout: float = 0.1  # the share of the first layer's units that is hidden at each step
    feature_dropout: float = 0.2  # and of the bags' features


@dataclass
class Network:
    """Each bag is the weighted sum of its features' vectors. Those and the numbers feed two rectified layers.

    The last row of each layer is its bias. Bag i has the features `keys[bounds[i] : bounds[i + 1]]`, sorted.
    """

    keys: Array
    bounds: Array
    vectors: Array
    first: Array
    second: Array
    output: Array

    def probabilities(self, inputs: Inputs, endings: Sequence[Sequence[float]]) -> Array:
        """The mean answer when the last numbers of every example are each of `endings` in turn."""
        bags = self._known_features(inputs)
        used, bags = _compacted(bags)
        summed = (bags @ self.vectors[used].astype(np.float32)).reshape(len(inputs.numbers), self._summed_width)
        of_bags, of_numbers, of_ending = np.split(self.first, [self._summed_width, -len(endings[0]) - 1])
        shared = summed @ of_bags
        shared += inputs.numbers[:, : len(of_numbers)] @ of_numbers
        total = np.zeros((len(shared), self.output.shape[1]), np.float32)
        for from_ending in _linear(np.array(endings, np.float32), of_ending):
            hidden = np.maximum(shared + from_ending, 0)
            total += probability(_linear(_rectified(hidden, self.second), self.output))
        return total / len(endings)

    @property
    def _summed_width(self) -> int:
        return (len(self.bounds) - 1) * self.vectors.shape[1]

    def _known_features(self, inputs: Inputs) -> Matrix:
        """A row for each bag of each example in turn, and a column for each of `keys`."""
        shape = (len(inputs.numbers) * len(inputs.bags), len(self.keys))
        result = arrays.empty(*shape)
        for number, (bag, (start, end)) in enumerate(zip(inputs.bags, pairwise(self.bounds))):
            column = arrays.find(self.keys[start:end], bag.indices)
            known = column >= 0
            rows = arrays.row_ids(bag)[known] * len(inputs.bags) + number
            result += arrays.matrix(rows, start + column[known], bag.data[known], shape)
        return result

    @staticmethod
    def fit(inputs: Inputs, targets: Targets, design: Design, seed: int = 0) -> "Network":
        """Minimises the weighted log loss."""
        random = np.random.default_rng(seed)
        network = _untrained(inputs, targets, design, random)
        trainer = _Trainer(network, design, random)
        bags = network._known_features(inputs)
        bag_numbers = np.arange(len(inputs.bags))
        batches = max(len(inputs.numbers) // _BATCH, 1)
        paces = iter((1 + np.cos(np.linspace(0, np.pi, design.epochs * batches, endpoint=False))) / 2)
        for _ in range(design.epochs):
            for rows in np.array_split(random.permutation(len(inputs.numbers)), batches):
                bag_rows = (rows[:, None] * len(bag_numbers) + bag_numbers).ravel()
                wanted = Targets(targets.labels[rows], targets.weights[rows])
                trainer.step(inputs.numbers[rows], bags[bag_rows], wanted, float(next(paces)))
        network.vectors = network.vectors.astype(np.float16)
        return network


def _untrained(inputs: Inputs, targets: Targets, design: Design, random: np.random.Generator) -> Network:
    keys = [_frequent_features(bag, design.most_features) for bag in inputs.bags]
    bounds = np.cumsum([0, *map(len, keys)])
    widths = (len(keys) * design.embedding + inputs.numbers.shape[1], *design.hidden, targets.labels.shape[1])
    layers = []
    for width_in, width_out in pairwise(widths):
        weights = random.normal(0, width_in**-0.5, (width_in, width_out))
        layers.append(np.vstack([weights, np.zeros(width_out)], dtype=np.float32))
    # Each output starts at its share of the labels, with half an example of each kind added.
    positive = np.sum(targets.weights, axis=0, where=targets.labels, dtype=np.float64)
    negative = np.sum(targets.weights, axis=0, dtype=np.float64) - positive
    layers[-1][-1] = np.log((positive + 0.5) / (negative + 0.5))
    vectors = np.zeros((bounds[-1], design.embedding), np.float32)
    return Network(np.concatenate([np.zeros(0, np.int32), *keys]), bounds, vectors, *layers)


def _frequent_features(bag: Matrix, most: int) -> Array:
    keys, counts = np.unique(bag.indices, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(keys[commonest[counts[commonest] >= _FEWEST_EXAMPLES]])


class _Trainer:
    """Backpropagation. Layers move by Adam with decoupled weight decay, and features' vectors by Adagrad."""

    def __init__(self, network: Network, design: Design, random: np.random.Generator) -> None:
        self.network = network
        self.design = design
        self.random = random
        self.layers = [network.first, network.second, network.output]
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]
        self.vector_squares = np.full(len(network.vectors), 1e-6, np.float32)
        self.steps = 0

    def step(self, numbers: Array, bags: Matrix, targets: Targets, pace: float) -> None:
        network = self.network
        used, bags = _compacted(bags)
        bags.data *= self._dropout_mask(bags.data.shape, self.design.feature_dropout)
        summed = (bags @ network.vectors[used]).reshape(len(numbers), network._summed_width)
        inputs = np.hstack([summed, numbers], dtype=np.float32)
        first = _rectified(inputs, network.first)
        mask = self._dropout_mask(first.shape, self.design.dropout)
        first *= mask
        second = _rectified(first, network.second)

        output_error = (probability(_linear(second, network.output)) - targets.labels) * targets.weights / len(numbers)
        second_error = (output_error @ network.output[:-1].T) * (second > 0)
        first_error = (second_error @ network.second[:-1].T) * (first > 0) * mask
        summed_error = first_error @ network.first[: network._summed_width].T

        self._move_vectors(used, bags.T @ summed_error.reshape(-1, network.vectors.shape[1]), pace)
        self.steps += 1
        for number, (given, error) in enumerate([(inputs, first_error), (first, second_error), (second, output_error)]):
            self._move_layer(number, np.vstack([given.T @ error, error.sum(axis=0)]), pace)

    def _dropout_mask(self, shape: tuple[int, ...], share: float) -> Array:
        return (self.random.random(shape, np.float32) >= share) * np.float32(1 / (1 - share))

    def _move_vectors(self, used: Array, gradient: Array, pace: float) -> None:
        self.vector_squares[used] += np.square(gradient).mean(axis=1)
        rates = _EMBEDDING_RATE * pace / np.sqrt(self.vector_squares[used])
        self.network.vectors[used] -= gradient * rates[:, None]

    def _move_layer(self, number: int, gradient: Array, pace: float) -> None:
        layer, mean, square = self.layers[number], self.means[number], self.squares[number]
        gradient += 1e-12  # keeps an idle weight's averages from becoming subnormal numbers, which are slow
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient * gradient - square)
        rate = _FIRST_RATE * pace
        unbiasing = (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        layer *= 1 - rate * _WEIGHT_DECAY
        layer -= rate * unbiasing * mean / (np.sqrt(square) + 1e-8)


def _compacted(bags: Matrix) -> tuple[Array, Matrix]:
    """The columns that hold a value, and the matrix with those alone."""
    is_used = np.zeros(bags.shape[1], bool)
    is_used[bags.indices] = True
    used = np.flatnonzero(is_used)
    column = (np.cumsum(is_used, dtype=np.int32) - 1)[bags.indices]
    return used, sparse.csr_matrix((bags.data, column, bags.indptr), shape=(bags.shape[0], len(used)))


def _linear(inputs: Array, layer: Array) -> Array:
    result = inputs @ layer[:-1]
    result += layer[-1]
    return result


def _rectified(inputs: Array, layer: Array) -> Array:
    result = _linear(inputs, layer)
    return np.maximum(result, 0, out=result)
