"""Gradient boosting and AdaBoost, which grow in stages."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sklearn.tree
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, r2_score
from typing_extensions import Self

from . import _core
from ._core import Answer
from ._decision_trees import Constrained, DecisionTreeClassifier, DecisionTreeRegressor, Member
from ._docstrings import documented
from ._ensemble import Ensemble, Run
from ._estimator import Classifier, Examples, Regressor
from ._losses import LossHistory
from ._settings import features_drawn
from ._threads import threads_for
from ._tree import Array, Tree

_BOOSTING_TEXTS = {
    "criterion": "str: Only squared_error, by which each tree fits the gradient.",
    "estimators_": "ndarray of shape (n_estimators_, n_trees_per_iteration_): The trees, as fitted regressors. Each "
    "adds `learning_rate` times its prediction to a score.",
    "oob_score_": "float: The last of `oob_scores_`.",
}


class _Staged(Ensemble):
    _attributes = ("n_outputs_",)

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
        return self._ask(X, lambda rows: self.model_._stages(rows, answer))


class _StagedClassifier(Classifier, _Staged):
    def decision_function(self, X: Any) -> Array:
        """A score for each class, or with two classes one that favours the second."""
        return self._answer(X, Answer.scores)

    def staged_decision_function(self, X: Any) -> Iterator[Array]:
        return self._stages(X, Answer.scores)

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        return self._stages(X, Answer.probabilities)


@dataclass(kw_only=True, repr=False, eq=False)
class _GradientBoosting(Constrained, _Staged):
    _kind = "boost"
    _tree_type = DecisionTreeRegressor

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
        monitor: Callable[[int, Any, dict[str, Any]], Any] | None = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
        sample_weight_val: Any = None,
    ) -> Self:
        """With X_val and y_val, early stopping judges by those rows in place of `validation_fraction`.

        `monitor(i, estimator, arguments)` is called after stage i, counted from 0, and a true answer ends the training.
        The estimator then has the stages so far, and `arguments` holds X, y and sample_weight.
        """
        if X_val is not None and self.n_iter_no_change is None:
            raise _core.Error("X_val is for early stopping, which needs n_iter_no_change")
        if monitor is not None and not callable(monitor):
            raise _core.Error(f"monitor is {monitor!r}, but must be a function")
        arguments = {"X": X, "y": y, "sample_weight": sample_weight}
        after_stage = None if monitor is None else lambda: monitor(self.n_estimators_ - 1, self, arguments)
        with self._kept_on_failure():
            examples = self._examples(X, y, sample_weight)
            self._train(examples, self._validation(examples, X_val, y_val, sample_weight_val), after_stage)
        self._runs[-1].rows.is_complete = True
        return self

    @property
    def n_trees_per_iteration_(self) -> int:
        classes = len(self._fitted().classes)
        return classes if classes > 2 else 1

    @property
    def max_features_(self) -> int:
        width = len(self._fitted().features)
        return features_drawn(self._runs[-1].parameters["max_features"], width)

    @property
    def estimators_(self) -> Array:
        return np.array(self._members(), dtype=object).reshape(-1, self.n_trees_per_iteration_)

    @property
    def train_score_(self) -> Array:
        return self._losses()[:, 0]

    @property
    def oob_scores_(self) -> Array:
        # As in scikit-learn, a stage that left no row out has 0.
        return np.nan_to_num(self._losses_with_subsample()[:, 1], nan=0, posinf=np.inf)

    @property
    def oob_score_(self) -> float:
        return float(self.oob_scores_[-1])

    @property
    def oob_improvement_(self) -> Array:
        _, after, before = self._losses_with_subsample().T
        # A stage is compared with the one before it, or where that has no such loss, with its own rows' before it.
        previous = np.append(np.nan, after[:-1])
        return np.asarray(np.nan_to_num(np.where(np.isnan(previous), before, previous) - after, nan=0))

    def __getstate__(self) -> Any:
        if hasattr(self, "_runs"):
            self._losses()
        return super().__getstate__()

    def _losses(self) -> Array:
        file, width, threads = self._fitted()._file, self.n_trees_per_iteration_, threads_for(self.n_jobs)
        spans = [(run, range(trees.start // width, trees.stop // width)) for run, trees in self._spans()]
        return np.concatenate([run.rows.of(file, run.settings, stages, threads) for run, stages in spans])

    def _losses_with_subsample(self) -> Array:
        self._fitted()
        if not any(float(run.parameters["subsample"]) < 1 and trees for run, trees in self._spans()):
            raise AttributeError("out-of-bag losses need a subsample below 1")
        return self._losses()

    def _kept_rows(self, examples: Examples, validation: _core.Rows | None) -> LossHistory:
        return LossHistory(examples, validation is not None)

    def _member(self, run: Run, tree: Tree, number: int) -> Member:
        return super()._member(run, replace(tree, value=tree.value / float(run.parameters["learning_rate"])), number)

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        self._require_default(parameters, "init", None)
        if parameters["criterion"] == "deprecated":  # scikit-learn's default, since it has one criterion left
            del parameters["criterion"]
        return parameters


@documented(
    loss='{"log_loss", "exponential"}: What the stages lower. The second is for two classes.', **_BOOSTING_TEXTS
)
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


@documented(
    loss='{"squared_error", "absolute_error", "huber", "quantile", "poisson"}: What the stages lower. Only the first '
    "and the last go with `monotonic_cst`.",
    **_BOOSTING_TEXTS,
)
@dataclass(kw_only=True, repr=False, eq=False)
class GradientBoostingRegressor(Regressor, _GradientBoosting):
    """Gradient boosting of a number, with any regression loss of the command's `--loss`."""

    loss: str = "squared_error"
    alpha: float = 0.9


@dataclass(kw_only=True, repr=False, eq=False)
class _AdaBoost(_Staged):
    _kind = "adaboost"

    estimator: Any = field(default=None, kw_only=False)
    n_estimators: int = 50
    learning_rate: float = 1.0
    leaf_bits: int | None = None

    @property
    def estimator_weights_(self) -> Array:
        return _core.tree_weights(self._fitted()._file)

    def _tree_parameters(self, run: Run) -> dict[str, Any]:
        return {"max_depth": 1 if is_classifier(self) else 3} | super()._tree_parameters(run)

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        if (tree := parameters.pop("estimator")) is None:
            return parameters
        ours = self._tree_type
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


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostClassifier(_StagedClassifier, _AdaBoost):
    """AdaBoost SAMME, by default of stumps."""

    _tree_type = DecisionTreeClassifier


@documented(loss='{"linear", "square", "exponential"}: How a row\'s error, over the greatest, counts against a tree.')
@dataclass(kw_only=True, repr=False, eq=False)
class AdaBoostRegressor(Regressor, _AdaBoost):
    """AdaBoost R2, by default of trees of depth 3."""

    _tree_type = DecisionTreeRegressor

    loss: str = "linear"
