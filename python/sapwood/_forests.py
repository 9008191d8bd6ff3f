"""Decision trees, random forests and extra trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sklearn.base import MultiOutputMixin

from . import _core
from ._estimator import Classifier, Estimator, Regressor, SupervisedGrowth
from ._tree import Array, Tree


@dataclass(kw_only=True, repr=False, eq=False)
class _Averaged(SupervisedGrowth):
    monotonic_cst: Sequence[int] | Array | Mapping[str, int] | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class _Voter(Classifier):
    criterion: str = "gini"
    class_weight: Mapping[Any, float] | str | None = None
    voting: Literal["soft", "hard"] = "soft"


@dataclass(kw_only=True, repr=False, eq=False)
class _Mean(MultiOutputMixin, Regressor):
    criterion: str = "squared_error"


@dataclass(kw_only=True, repr=False, eq=False)
class _DecisionTree(_Averaged, Estimator):
    _kind = "tree"

    splitter: Literal["best", "random"] = "best"

    @property
    def tree_(self) -> Tree:
        return self._fitted().trees[0]

    def get_depth(self) -> int:
        return _core.first_tree_depth(self._fitted()._file)

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves

    def apply(self, X: Any) -> Array:
        """For each row, the node of `tree_` that it reaches."""
        return super().apply(X)[:, 0]


@dataclass(kw_only=True, repr=False, eq=False)
class Forest(Estimator):
    """Trees that do not depend on each other, so that they can be trained in parts."""

    n_estimators: int = field(default=100, kw_only=False)
    warm_start: bool = False
    first_tree: int = 0


@dataclass(kw_only=True, repr=False, eq=False)
class _Bagged(_Averaged, Forest):
    bootstrap: bool = True
    max_samples: float | None = None
    oob_score: bool = False


@dataclass(kw_only=True, repr=False, eq=False)
class DecisionTreeClassifier(_Voter, _DecisionTree):
    """One classification tree."""


@dataclass(kw_only=True, repr=False, eq=False)
class DecisionTreeRegressor(_Mean, _DecisionTree):
    """One regression tree, with one output or several."""


@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestClassifier(_Voter, _Bagged):
    """The mean of classification trees, each grown on a bootstrap sample."""

    _kind = "forest"

    max_features: float | str | None = "sqrt"


@dataclass(kw_only=True, repr=False, eq=False)
class RandomForestRegressor(_Mean, _Bagged):
    """The mean of regression trees, each grown on a bootstrap sample."""

    _kind = "forest"

    max_features: float | str | None = 1.0


@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesClassifier(_Voter, _Bagged):
    """The mean of classification trees whose thresholds are drawn at random."""

    _kind = "extra-trees"

    max_features: float | str | None = "sqrt"
    bootstrap: bool = False


@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreesRegressor(_Mean, _Bagged):
    """The mean of regression trees whose thresholds are drawn at random."""

    _kind = "extra-trees"

    max_features: float | str | None = 1.0
    bootstrap: bool = False
