"""Estimators that train on raw recordings, and choose the features that they compute from each window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted
from typing_extensions import Self

from . import _core
from ._budget import Metric, Searched, budget_of, require_supervised
from ._docstrings import documented
from ._estimator import of_model
from ._files import FilePath
from ._model import Model, model_from
from ._notices import note_labels, warn
from ._predictor import Layout
from ._progress import progress
from ._rates import Alarming, Recalling
from ._recordings import Recordings, Samples, cut_for_model, for_training
from ._settings import RandomState, SettingValue, settings_of
from ._summary import Summarised
from ._table import describe
from ._threads import threads_for
from ._tree import Array


@dataclass(kw_only=True, repr=False, eq=False)
class _Windowed(Summarised):
    _task: ClassVar[str] = "none"

    window: int | str = field(default=128, kw_only=False)
    hop: int | str | None = None
    rate: float | None = None
    channels: Sequence[str] | None = None
    fixed: Mapping[str, Any] | None = None
    random_state: RandomState = 0
    n_jobs: int | None = None
    memory: int | str | None = None
    verbose: int = 0

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        recording: Any = None,
        groups: Any = None,
        time: Any = None,
        validation: Recordings | None = None,
    ) -> Self:
        """The arguments are those of Recordings, or X is one. Warns of whatever is left out or assumed.

        A search chooses by `validation` if it is given, and boosting stops early by it.
        """
        given = Recordings(X, y, sample_weight, recording=recording, groups=groups, time=time)
        self.model_ = self._train(*self._cut(given), validation)
        return self

    def _cut(self, given: Recordings) -> tuple[_core.Timeline, _core.Description, Array]:
        """The recordings in the library's form, their names, and the classes."""
        if isinstance(given.X, Recordings):
            given = replace(given.X, **{name: v for name, v in vars(given).items() if v is not None and name != "X"})
        self._job()  # so that wrong parameters do not wait for the data
        samples = Samples(for_training(given, self._task, self.channels))
        classes = self._add_targets(samples)
        samples.add_training_channels(self.channels)
        lengths = ("" if value is None else str(value) for value in (self.window, self.hop, self.rate))
        timeline = _core.cut_for_training(samples.log, *lengths)
        for note in timeline.notes:
            warn(note)
        description = describe([], [], outputs=len(samples.targets), targets=samples.target_names, classes=classes)
        samples.describe_columns(description, timeline.columns)
        return timeline, description, classes

    def _train(
        self, timeline: _core.Timeline, description: _core.Description, classes: Array, validation: Recordings | None
    ) -> Model:
        kind, budget = self._job()
        fixed = {"memory": self.memory, **(self.fixed or {})}
        alarms = self._alarm_settings(description, classes)
        held_out = None
        if validation is not None:
            if budget is None and kind != "boost" and not alarms:
                raise _core.Error('validation is for flash, false_alarms, or the early stopping of kind="boost"')
            if budget is None and kind == "boost" and fixed.get("n_iter_no_change") is None:
                fixed["n_iter_no_change"] = 10
            held_out, seen = cut_for_model(
                validation, description, timeline.window, classes, targets=_core.Targets.open
            )
            if seen.unknown_labels:
                raise _core.Error(f"validation has the label {seen.unknown_labels[0]!r}, which y lacks")
        settings = settings_of(fixed, self.random_state, description, classes) | alarms
        threads = threads_for(self.n_jobs)
        with progress(self.verbose, kind if budget is None else "search", len(classes)) as report:
            result = _core.fit_windows(
                timeline, description, budget, kind, settings, threads, held_out, report, self._metric()
            )
        return model_from(result, classes)

    windows = of_model(Model.windows)
    save = of_model(Model.save)
    generate = of_model(Model.generate)
    verify = of_model(Model.verify)
    report = of_model(Model.report)
    evaluate = of_model(Model.evaluate)
    to_dot = of_model(Model.to_dot)

    def _fitted(self) -> Model:
        check_is_fitted(self, "model_")
        return self.model_

    def _job(self) -> tuple[str | None, _core.Budget | None]:
        """The kind of model, and any budget."""
        raise NotImplementedError

    def _metric(self) -> Metric | None:
        return None

    def _alarm_settings(self, description: _core.Description, classes: Array) -> dict[str, SettingValue]:
        return {}

    def _add_targets(self, samples: Samples) -> Array:
        """Returns the classes."""
        samples.targets, samples.target_names = [], []
        return np.empty(0)


@dataclass(kw_only=True, repr=False, eq=False)
class _Supervised(_Windowed, Searched):
    kind: str | None = None
    flash: int | str | None = None
    ram: int | str | None = None
    max_instructions: int | None = None
    cpu: FilePath = "cortex-m4"
    layout: Layout = "auto"
    confidence: bool = False
    metric: Metric | None = None

    predict = of_model(Model.predict)
    score = of_model(Model.score)

    def _job(self) -> tuple[str | None, _core.Budget | None]:
        require_supervised(self.kind, "WindowIsolationForest or WindowEmbedding")
        return self.kind, budget_of(self)

    def _metric(self) -> Metric | None:
        return self.metric

    def _require_targets(self, samples: Samples) -> None:
        if not samples.targets:
            raise _core.Error(f"{type(self).__name__} needs y: a column's name, or a value for each sample")


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class WindowClassifier(Recalling, _Supervised, ClassifierMixin):
    """Labels each window of some recordings. A window's label in training is the commonest among its samples."""

    _task = "classify"

    normal: Any = None
    false_alarms: float | str | None = None

    predict_proba = of_model(Model.predict_proba)
    predict_confidence = of_model(Model.predict_confidence)

    @property
    def classes_(self) -> Array:
        return self._fitted().classes

    def _add_targets(self, samples: Samples) -> Array:
        self._require_targets(samples)
        classes = samples.add_labels(None)
        if len(classes) == 0:
            raise _core.Error("no sample has a label")
        if classes.dtype.kind == "f" and (classes != np.floor(classes)).any():
            raise _core.Error("y has fractions, which are no labels; use WindowRegressor")
        note_labels(classes)
        return classes


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class WindowRegressor(_Supervised, RegressorMixin):
    """Predicts the mean of y over each window of some recordings."""

    _task = "regress"

    def _add_targets(self, samples: Samples) -> Array:
        self._require_targets(samples)
        samples.add_outputs()
        return np.empty(0)


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class WindowIsolationForest(Alarming, _Windowed, Searched):
    """Finds the windows that are unlike those of its training recordings."""

    false_alarms: float | str | None = None
    flash: int | str | None = None
    ram: int | str | None = None
    max_instructions: int | None = None
    cpu: FilePath = "cortex-m4"
    layout: Layout = "auto"

    predict = of_model(Model.predict)
    score_samples = of_model(Model.score_samples)
    decision_function = of_model(Model.decision_function)

    def _job(self) -> tuple[str, _core.Budget | None]:
        return "isolation", budget_of(self)


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class WindowEmbedding(_Windowed):
    """Makes one-hot columns of each window, through random trees."""

    transform = of_model(Model.transform)

    def _job(self) -> tuple[str, None]:
        return "embedding", None
