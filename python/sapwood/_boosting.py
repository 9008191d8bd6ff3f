"""Gradient boosting and AdaBoost, which grow in stages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import sklearn.tree
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from typing_extensions import Self

from . import _core
from ._core import Answer
from ._estimator import Classifier, Estimator, Regressor, SupervisedGrowth
from ._forests import DecisionTreeClassifier, DecisionTreeRegressor
from ._tree import Array


class _Staged(Estimator):
    @property
    def n_estimators_(self) -> int:
        """The stages kept, which are fewer than `n_estimators` if training stopped early."""
        return self._fitted()._file.n_stages

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """What `predict` gives after each stage."""
        return self._stages(X, self._fitted()._main_answer)

    def staged_score(self, X: Any, y: Any, sample_weight: Any = None) -> Iterator[float]:
        """What `score` gives after each stage."""
        metric = accuracy_score if is_classifier(self) else r2_score
        return (metric(y, predicted, sample_weight=sample_weight) for predicted in self.staged_predict(X))

    def _stages(self, X: Any, answer: Answer) -> Iterator[Array]:
        return self._fitted()._stages(self._rows(X), answer)


class _StagedClassifier(Classifier, _Staged):
    def decision_function(self, X: Any) -> Array:
        """A score for each class, or with two classes one that favours the second."""
        return self._answer(X, Answer.scores)

    def staged_decision_function(self, X: Any) -> Iterator[Array]:
        return self._stages(X, Answer.scores)

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        return self._stages(X, Answer.probabilities)


@dataclass(kw_only=True, repr=False, eq=False)
class _GradientBoosting(SupervisedGrowth, _Staged):
    _kind = "boost"

    n_estimators: int = 100
    learning_rate: float = 0.1
    subsample: float = 1.0
    criterion: str = "squared_error"
    max_depth: int | None = 3
    init: None = None
    warm_start: bool = False
    n_iter_no_change: int | None = None
    validation_fraction: float = 0.1
    tol: float = 1e-4
    l2_regularization: float = 0.0

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight_val: Any = None,
    ) -> Self:
        """With X_val and y_val, early stopping judges by those rows in place of `validation_fraction`."""
        if X_val is not None and self.n_iter_no_change is None:
            raise _core.Error("X_val is for early stopping, which needs n_iter_no_change")
        with self._kept_on_failure():
            examples = self._examples(X, y, sample_weight)
            self._train(examples, self._validation(examples, X_val, y_val, sample_weight_val))
        return self

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        self._require_default(parameters, "init", None)
        if parameters["criterion"] == "deprecated":  # scikit-learn's default, since it has one criterion left
            del parameters["criterion"]
        return parameters


@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingClassifier(_StagedClassifier, _GradientBoosting):
    """Gradient boosting with the log loss, or for two classes the exponential loss."""

    loss: str = "log_loss"
    second_order: bool = False
    class_weight: Mapping[Any, float] | str | None = None

    def apply(self, X: Any) -> Array:
        """Node numbers by row, stage and class. With two classes, a stage has one tree."""
        leaves = super().apply(X)
        return leaves.reshape(len(leaves), self.n_estimators_, -1)


@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingRegressor(Regressor, _GradientBoosting):
    """Gradient boosting of a number, with any regression loss of the command's `--loss`."""

    loss: str = "squared_error"
    alpha: float = 0.9


@dataclass(kw_only=True, repr=False, eq=False)
class _AdaBoost(_Staged):
    _kind = "adaboost"

    #: None, or a decision tree of sapwood's or scikit-learn's that says how each tree grows.
    estimator: Any = field(default=None, kw_only=False)
    n_estimators: int = 50
    learning_rate: float = 1.0
    leaf_bits: int | None = None

    @property
    def estimator_weights_(self) -> Array:
        return _core.tree_weights(self._fitted()._file)

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        if (tree := parameters.pop("estimator")) is None:
            return parameters
        ours = DecisionTreeClassifier if is_classifier(self) else DecisionTreeRegressor
        if type(tree) not in (ours, getattr(sklearn.tree, ours.__name__)):
            raise _core.Error(f"estimator must be a {ours.__name__}, not {type(tree).__name__}")
        # What the tree leaves at its default need not apply to AdaBoost, and the library refuses the rest by name.
        defaults = ours()._parameters()
        changed = {
            name: value
            for name, value in tree.get_params().items()
            if name in defaults and repr(value) != repr(defaults[name])
        }
        return parameters | {"max_depth": tree.max_depth} | changed


@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostClassifier(_StagedClassifier, _AdaBoost):
    """AdaBoost SAMME, by default of stumps."""


@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostRegressor(Regressor, _AdaBoost):
    """AdaBoost R2, by default of trees of depth 3."""

    loss: str = "linear"
