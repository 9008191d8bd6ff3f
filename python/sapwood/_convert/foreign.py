"""A model that has been read from another library, on its way to the library's assembler."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import _core
from .._core import Link
from .._model import Model
from .._table import describe
from .._tree import Array, Tree
from .inputs import Inputs

#: Taken off the base where a library gives a score of exactly 0 to the first class, and not to the second as here.
TIE = 2.0**-24
#: The most that rounding to float32 changes a number, relative to its size.
_ROUNDING = 2.0**-24
#: What a whole vote counts for in a converted forest.
_FULL_VOTE = 65520


@dataclass(kw_only=True)
class Foreign:
    kind: str
    link: Link
    #: With the library's own features and category numbers, and thresholds that may be doubles.
    trees: list[Tree]
    n_features: int
    base: Sequence[float] = ()
    tree_weights: Sequence[float] = ()
    #: Targets: 1 for a classifier, and 0 for a model that has none.
    outputs: int = 1
    classes: Array = field(default_factory=lambda: np.empty(0))
    names: Sequence[str] | None = None
    #: By feature: the values that the library's category numbers stand for, where it was not given the numbers.
    labels: dict[int, Sequence[Any]] = field(default_factory=dict)
    #: Otherwise the library rounds a value to float32 before it compares, as sapwood does.
    compares_doubles: bool = False
    adds_in_float32: bool = False
    #: As DART does, whose weights are here part of the leaves.
    weighs_trees: bool = False
    #: Whether the source's `decision_function`, if it has one, means what sapwood's does.
    same_scores: bool = True
    #: A warning about what the proof cannot see.
    doubt: str | None = None

    def assemble(self, inputs: Inputs, trees: list[Tree]) -> Model:
        """`trees` are this model's, rewritten to test `inputs`."""
        description = describe(inputs.names, inputs.categories, outputs=self.outputs, classes=self.classes)
        if inputs.rows is not None:
            largest = np.finfo(np.float32).max
            description.measure_ranges(np.clip(inputs.rows, -largest, largest))
        return Model(self._file(description, trees), self.classes)

    def _file(self, description: _core.Description, trees: list[Tree]) -> _core.ModelFile:
        base, weights = list(self.base), list(self.tree_weights)
        return _core.assemble(description, self.kind, self.link, base, trees, weights, self.adds_in_float32)

    def tolerance(self) -> Array | float:
        """How far rounding alone can move a probability or a score, or each output of a regression.

        For the exp and logistic links it is a share of the answer, which an error of the sum moves in proportion.
        """
        if self.link == Link.share:
            return (2 + len(self.classes) / 2) / _FULL_VOTE
        if self.link in (Link.samme, Link.anomaly, Link.one_hot):
            return 1e-5
        leaves = [tree.value.reshape(tree.node_count, -1)[tree.children_left < 0] for tree in self.trees]
        least, greatest = (np.array([pick(values, axis=0) for values in leaves]) for pick in (np.min, np.max))
        sizes = np.maximum(greatest, -least)
        if self.kind != "boost":
            return self._regression_tolerance(greatest.max(axis=0) - least.min(axis=0), sizes.max(axis=0))
        sums = len(self.base)
        stages = len(self.trees) // sums + 1
        reach = float(np.max(np.abs(self.base) + sizes.reshape(-1, sums).sum(axis=0)))
        # A regressor repeats the library's float32 sums, unless that weighs its trees as it adds them.
        rounds_otherwise = self.adds_in_float32 and (len(self.classes) > 0 or self.weighs_trees)
        theirs = stages * _ROUNDING * reach if rounds_otherwise else 0
        if self.link in (Link.exp, Link.logistic):
            return theirs + 1e-5 * float((greatest - least).sum()) + 8 * _ROUNDING * (reach + 1)
        if self.link == Link.identity:
            return theirs + self._regression_tolerance((greatest - least).sum(axis=0), np.array([reach]))
        # A fixed-point score has 24 fraction bits, or as many as keep `reach` below 2^30.
        return theirs + stages * max(_ROUNDING, reach * 2.0**-30) + 4 * _ROUNDING * max(reach, 8)

    def _regression_tolerance(self, span: Array, size: Array) -> Array:
        # Answers that are over 4,096 times their span are an offset, which is a double, plus the leaves.
        in_float32 = np.minimum(size, 4096 * span)
        return np.asarray(1e-5 * span + 8 * _ROUNDING * in_float32 + (len(self.trees) + 4) * 2.0**-52 * size)
