"""Cross-validation with the command's folds, which keep groups and recordings whole."""

import json
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.validation import has_fit_parameter

from . import _core
from ._estimator import Estimator
from ._evaluation import Evaluation, evaluation_of, numbered_groups
from ._notices import warn
from ._recordings import Recordings, array_of
from ._settings import settings_of
from ._threads import threads_for
from ._tree import Array
from ._windows import _Windowed


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CrossValidation:
    """What `cross_validate` found. It prints as the command's `train --cv` does.

    Attributes
    ----------
    metric : str
        What was scored. For an isolation forest it is "false_alarms".
    scores : array
        One for each fold.
    mean, std : float
        Of the scores.
    held_out : Evaluation
        Of the held-out rows of all folds together. Its `per_group` has each group's scores.
    """

    metric: str
    scores: Array
    mean: float
    std: float
    held_out: Evaluation
    _text: str

    def __repr__(self) -> str:
        return self._text.rstrip()


def _score_rows(
    estimator: Estimator, given: Recordings, cv: int, metric: str | None
) -> tuple[_core.CrossValidator, dict[str, Any]]:
    if given.recording is not None or given.time is not None:
        raise _core.Error("recording and time are for the estimators that take windows")
    examples = clone(estimator)._examples(given.X, given.y, given.sample_weight)
    X, y, weights, groups = indexable(given.X, given.y, given.sample_weight, given.groups)
    numbers, names = numbered_groups(None if groups is None else array_of(groups))
    # By these two the library knows counts, and names a negative one by its row in X rather than in a fold.
    chosen = getattr(estimator, "fixed", None) or estimator.get_params(deep=False)
    scoring = {name: chosen[name] for name in ("criterion", "loss") if name in chosen}
    settings = settings_of(scoring, estimator.random_state, examples.description, examples.classes)
    validator = _core.folds_of_rows(examples.rows, numbers, names, cv, metric, settings, threads_for(estimator.n_jobs))
    parts = {"y": y, "sample_weight": weights, "groups": groups if has_fit_parameter(estimator, "groups") else None}
    for number in range(validator.n_folds):
        training, held_out = validator.fold(number)
        own = {name: _safe_indexing(values, training) for name, values in parts.items() if values is not None}
        fitted = clone(estimator).fit(_safe_indexing(X, training), **own)
        validator.score(number, fitted.model_._file, fitted._rows(_safe_indexing(X, held_out)))
    return validator, dict(zip(examples.description.classes, examples.classes.tolist(), strict=True))


def _score_windows(
    estimator: _Windowed, given: Recordings, cv: int, metric: str | None
) -> tuple[_core.CrossValidator, dict[str, Any]]:
    timeline, description, classes = estimator._cut(given)
    seed = settings_of({}, estimator.random_state, description, classes)
    validator = _core.folds_of_windows(timeline, description, cv, metric, seed, threads_for(estimator.n_jobs))
    for number in range(validator.n_folds):
        timeline.trained_windows = validator.fold(number)[0].tolist()
        validator.score(number, estimator._train(timeline, description, classes, None)._file, None)
    return validator, dict(zip(description.classes, classes.tolist(), strict=True))


def cross_validate(
    estimator: Any,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    cv: int = 5,
    metric: str | None = None,
    groups: Any = None,
    recording: Any = None,
    time: Any = None,
) -> CrossValidation:
    """Scores each of some folds with a model that was trained from the start, with any search, on the others.

    Parameters
    ----------
    estimator : one of sapwood's estimators
        It is not changed. Its `random_state` also deals the folds.
    X, y, sample_weight : as its `fit` takes them
        The data.
    cv : int
        The number of folds, from 2 to 1,000. Each gets about the same share of each class.
    metric : str or None
        "accuracy", "balanced_accuracy", "f1", "log_loss", "r2" or "mae". None is the estimator's own `metric`, or
        else accuracy or R2.
    groups : array or None
        Rows or recordings with the same value are held out together, and get scores of their own.
    recording, time : as in Recordings
        For the estimators that take windows. A recording's windows are held out together.
    """
    if not isinstance(estimator, Estimator | _Windowed):
        raise _core.Error(f"cross_validate takes one of sapwood's estimators, not {type(estimator).__name__}")
    if not isinstance(cv, Integral) or not 0 <= int(cv) < 2**32:
        raise _core.Error(f"cv is the number of folds, and cannot be {cv!r}")
    given = Recordings(X, y, sample_weight, recording=recording, groups=groups, time=time)
    metric = metric or getattr(estimator, "metric", None)
    if isinstance(estimator, _Windowed):
        validator, labels = _score_windows(estimator, given, int(cv), metric)
    else:
        validator, labels = _score_rows(estimator, given, int(cv), metric)
    text, found, held_out_text = validator.summary("window" if isinstance(estimator, _Windowed) else "row")
    fields = json.loads(found)
    for note in fields["notes"]:
        warn(note)
    return CrossValidation(
        metric=fields["cv_metric"],
        scores=np.array(fields["cv_scores"]),
        mean=fields["cv_mean"],
        std=fields["cv_std"],
        held_out=evaluation_of(fields["cv_held_out"], held_out_text, labels),
        _text=text,
    )
