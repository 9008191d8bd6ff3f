"""The threshold on a classifier's answer that scikit-learn's FixedThresholdClassifier and its tuned kin add."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._core import Answer, Error
from .._model import Model
from .._tree import Array
from .foreign import Foreign

WITH_CUTOFF = (FixedThresholdClassifier, TunedThresholdClassifierCV)


@dataclass(frozen=True, kw_only=True)
class Cutoff:
    """The label is the class numbered `positive` where its probability, or its score, is at least `value`."""

    positive: int
    value: float
    is_probability: bool

    def applied_to(self, model: Model) -> Model:
        return Model(_core.with_cutoff(model._file, self.positive, self.value, self.is_probability), model.classes)

    def distances(self, model: Model, rows: Array) -> Array:
        """How far each row is from getting the other label."""
        if self.is_probability:
            answers = model._answer(rows, Answer.probabilities)[:, self.positive]
        else:
            answers = model._decisions(rows) * (1 if self.positive == 1 else -1)
        return np.asarray(np.abs(answers.astype(np.float64) - self.value))


def inner_estimator(wrapper: Any) -> Any:
    """A FixedThresholdClassifier around a fitted estimator needs no fit of its own."""
    if isinstance(wrapper, TunedThresholdClassifierCV):
        check_is_fitted(wrapper, "estimator_")
    return getattr(wrapper, "estimator_", wrapper.estimator)


def cutoff_of(wrapper: Any, foreign: Foreign) -> Cutoff:
    classes = foreign.classes
    if len(classes) != 2:
        raise Error(f"a threshold needs two classes, and it has {len(classes)}")
    method = wrapper.response_method
    is_probability = method == "predict_proba" or (
        method == "auto" and hasattr(inner_estimator(wrapper), "predict_proba")
    )
    if isinstance(wrapper, TunedThresholdClassifierCV):
        label, value = wrapper._curve_scorer._get_pos_label(), wrapper.best_threshold_
    else:
        label, value = wrapper.pos_label, wrapper.threshold
    if label is not None and label not in classes.tolist():
        raise Error(f"its pos_label {label!r} is not one of its classes, {classes.tolist()}")
    return Cutoff(
        positive=1 if label is None else classes.tolist().index(label),
        value=(0.5 if is_probability else 0.0) if isinstance(value, str) else float(value),
        is_probability=is_probability,
    )
