"""What all estimators share: reading X and y, training, and handing the rest to their Model.

Estimators are dataclasses, so that each parameter is declared once and still has its place in `__init__`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar

import numpy as np
from sklearn.base import ClassifierMixin, OutlierMixin, RegressorMixin
from sklearn.utils import Tags, check_X_y
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data
from typing_extensions import Self

from . import _core
from ._core import Answer
from ._files import FORM, Dataset, paths_in
from ._model import Model, model_from
from ._notices import note_labels
from ._progress import progress
from ._settings import RandomState, SettingValue, declared_columns, settings_of
from ._summary import Summarised
from ._table import Table, describe, readable
from ._threads import threads_for
from ._to_sklearn import counterpart_of
from ._tree import Array

_P = ParamSpec("_P")
_R = TypeVar("_R")

#: The parameters that Python acts on. All others go to the library by name.
_OWN_PARAMETERS = {"categorical_features", "memory", "n_jobs", "oob_score", "random_state", "verbose", "warm_start"}


@dataclass(kw_only=True)
class Examples:
    """Rows to train or validate on, in the library's form."""

    description: _core.Description
    rows: _core.Rows
    classes: Array
    #: What `rows` holds.
    features: Array
    targets: Array | None
    weights: Array | None


def _target_names(y: Any, outputs: int) -> list[str] | None:
    names = list(getattr(y, "columns", [getattr(y, "name", None)]))
    return names if len(names) == outputs and all(isinstance(name, str) and name for name in names) else None


def _weights(sample_weight: Any, features: Array) -> Array | None:
    if sample_weight is None:
        return None
    return readable(_check_sample_weight(sample_weight, features, dtype=np.float64)[:, np.newaxis])


def of_model(method: Callable[Concatenate[Model, _P], _R]) -> Callable[Concatenate[Any, _P], _R]:
    """The same method for an estimator, which calls it on its `model_`."""

    @wraps(method)
    def call(self: Any, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return method(self._fitted(), *args, **kwargs)

    return call


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(Summarised):
    _kind: ClassVar[str]
    #: What `fit` sets beside the attributes of every estimator, for the docstring.
    _attributes: ClassVar[tuple[str, ...]] = ()

    random_state: RandomState = None
    n_jobs: int | None = None
    memory: int | str | None = None
    verbose: int = 0
    categorical_features: Sequence[str] | Sequence[int] | Array | str | None = "from_dtype"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Trains without holding the GIL, and stops on Ctrl-C. X is an array or a data frame; NaN is missing."""
        with self._kept_on_failure():
            self._train(self._examples(X, y, sample_weight))
        return self

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share of the fall in impurity."""
        if (importances := self._fitted().feature_importances) is None:
            raise AttributeError("the model has no node statistics, from which feature_importances_ come")
        return importances

    def apply(self, X: Any) -> Array:
        """For each row and tree, the node number of the leaf that the row reaches."""
        return self._answer(X, Answer.leaves)

    def to_sklearn(self) -> Any:
        """The same trees as scikit-learn's estimator, for `plot_tree`, `export_text`, `export_graphviz` and SHAP."""
        return counterpart_of(self._fitted(), getattr(self, "feature_names_in_", None), self.model_.parameters)

    save = of_model(Model.save)
    generate = of_model(Model.generate)
    verify = of_model(Model.verify)
    report = of_model(Model.report)
    evaluate = of_model(Model.evaluate)
    to_dot = of_model(Model.to_dot)

    @contextmanager
    def _kept_on_failure(self) -> Iterator[None]:
        """A fit that fails or is interrupted leaves the earlier one whole."""
        before = vars(self).copy()
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _rows(self, X: Any) -> Array:
        model = self._fitted()
        return model._rows(X) if isinstance(X, Dataset) else self._encoded(X, model._categories)

    def _encoded(self, X: Any, categories: list[list[str]]) -> Array:
        table = Table(X).named_like(getattr(self, "feature_names_in_", ()))
        validate_data(self, table.data, reset=False, skip_check_array=True)
        return table.encode(categories)

    def _ask(self, X: Any, question: Callable[[Array], _R]) -> _R:
        """What `question` gives for the rows of X."""
        return self._fitted()._ask(X, question) if paths_in(X) else question(self._rows(X))

    def _answer(self, X: Any, answer: Answer) -> Array:
        return self._ask(X, lambda rows: self.model_._answer(rows, answer, self.n_jobs))

    def _targets(self, features: Array, y: Any, classes: Array | None) -> tuple[Array | None, Array]:
        """The targets as columns of numbers, and the classes: those given, or else those found."""
        return None, np.empty(0)

    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        table = Table(X)
        validate_data(self, table.data, skip_check_array=True)
        categories = table.find_categories(declared_columns(self.categorical_features, table.names, table.width))
        features = table.encode(categories)
        targets, classes = self._targets(features, y, None)
        table.note_doubts(categories)
        note_labels(classes)
        outputs = 0 if targets is None else targets.shape[1]
        description = describe(
            table.names, categories, outputs=outputs, targets=_target_names(y, outputs), classes=classes
        )
        description.measure_ranges(features)
        description.form = getattr(X, "attrs", {}).get(FORM, description.form)
        if outputs:
            self.n_outputs_ = outputs
        weights = _weights(sample_weight, features)
        rows = _core.Rows(description, features, targets, weights)
        return Examples(
            description=description, rows=rows, classes=classes, features=features, targets=targets, weights=weights
        )

    def _validation(self, like: Examples, X: Any, y: Any, sample_weight: Any) -> _core.Rows | None:
        if (X is None) != (y is None) or (X is None and sample_weight is not None):
            raise _core.Error("validation needs both X_val and y_val")
        if X is None:
            return None
        features = self._encoded(X, like.description.categories)
        targets, _ = self._targets(features, y, like.classes)
        return _core.Rows(like.description, features, targets, _weights(sample_weight, features))

    def _parameters(self) -> dict[str, Any]:
        """What goes to the library."""
        return {name: value for name, value in self.get_params(deep=False).items() if name not in _OWN_PARAMETERS}

    def _require_default(self, parameters: dict[str, Any], name: str, default: object) -> None:
        """For a parameter of scikit-learn's that has one value here."""
        value = parameters.pop(name, default)
        if type(value) is not type(default) or value != default:
            raise _core.Error(f"{type(self).__name__} supports only {name}={default!r}")

    def _train(self, examples: Examples) -> None:
        settings = settings_of(self._parameters(), self.random_state, examples.description, examples.classes)
        self.model_: Model = self._trained(examples, settings)

    def _trained(
        self,
        examples: Examples,
        settings: dict[str, SettingValue],
        validation: _core.Rows | None = None,
        earlier: _core.ModelFile | None = None,
        after_stage: Callable[[_core.ModelFile], bool] | None = None,
    ) -> Model:
        threads = threads_for(self.n_jobs)
        if self.memory is not None:
            settings = settings | {"memory": str(self.memory)}
        with progress(self.verbose, self._kind, len(examples.classes)) as report:
            result = _core.fit(examples.rows, self._kind, settings, threads, validation, earlier, after_stage, report)
        return model_from(result, examples.classes)


class Classifier(ClassifierMixin, Estimator):
    @property
    def classes_(self) -> Array:
        return self._fitted().classes

    @property
    def n_classes_(self) -> int:
        return len(self.classes_)

    def predict(self, X: Any) -> Array:
        return self._answer(X, Answer.labels)

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`, in float32: the very bits that generated code gives."""
        return self._answer(X, Answer.probabilities)

    def predict_confidence(self, X: Any) -> tuple[Array, Array]:
        """The labels, and their probabilities in whole percent: just what the generated predictor gives."""
        return self._ask(X, lambda rows: self.model_._confidence(rows, self.n_jobs))

    def predict_log_proba(self, X: Any) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))

    def _targets(self, features: Array, y: Any, classes: Array | None) -> tuple[Array, Array]:
        _, labels = check_X_y(features, y, dtype=None, ensure_all_finite=False, estimator=self)
        check_classification_targets(labels)
        found, numbers = np.unique(labels, return_inverse=True)
        if classes is None:
            classes = found
        elif len(unknown := np.setdiff1d(found, classes)):
            raise _core.Error(f"y_val has the label {unknown[0]}, which y lacks")
        return np.searchsorted(classes, found).astype(np.int32)[numbers, np.newaxis], classes


class Regressor(RegressorMixin, Estimator):
    def predict(self, X: Any) -> Array:
        return self._answer(X, Answer.values)

    def _targets(self, features: Array, y: Any, classes: Array | None) -> tuple[Array, Array]:
        several = self.__sklearn_tags__().target_tags.multi_output
        _, values = check_X_y(
            features, y, dtype=None, ensure_all_finite=False, multi_output=several, y_numeric=True, estimator=self
        )
        return readable(np.asarray(values, np.float64).reshape(len(features), -1)), np.empty(0)


class Detector(OutlierMixin, Estimator):
    def predict(self, X: Any) -> Array:
        """-1 for an outlier, otherwise 1."""
        return self._answer(X, Answer.labels)

    def score_samples(self, X: Any) -> Array:
        """Minus the anomaly score: lower is stranger."""
        return self._ask(X, lambda rows: self.model_._normality(rows, self.n_jobs))

    def decision_function(self, X: Any) -> Array:
        """Below 0 for an outlier."""
        return self._ask(X, lambda rows: self.model_._decisions(rows, self.n_jobs))

    @property
    def offset_(self) -> float:
        return -self._fitted()._file.anomaly_threshold


@dataclass(kw_only=True, repr=False, eq=False)
class Growth:
    """When a tree stops growing."""

    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0


@dataclass(kw_only=True, repr=False, eq=False)
class SupervisedGrowth(Growth):
    max_features: float | str | None = None
    ccp_alpha: float = 0.0
    max_bins: int | None = None
    leaf_bits: int | None = None
