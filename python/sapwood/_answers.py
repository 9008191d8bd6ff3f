"""What a model says about X: finding its rows or windows, and giving the library's numbers Python's shapes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeVar, cast

import numpy as np
from scipy.sparse import csr_matrix, issparse

from . import _core
from ._core import Answer
from ._files import Dataset, paths_in, read, with_gaps
from ._labels import labels_of
from ._names import find_columns
from ._notices import warn
from ._recordings import Recordings, Windows, cut_for_model, windows_of
from ._table import Table
from ._threads import threads_for
from ._tree import Array

_T = TypeVar("_T")

#: Prediction returns to Python, where Ctrl-C is noticed, after about this many walks of a tree.
_WALKS_AT_ONCE = 20_000_000
_WALKS_FOR_ONE_THREAD = 10_000


class Answering:
    """The part of Model that predicts."""

    def __init__(self, file: _core.ModelFile, classes: Array | None = None) -> None:
        self._file = file
        description = file.description
        if classes is None:
            classes = labels_of(description.classes, description.classes_are_text)
        #: The labels, in the order of `predict_proba`'s columns. Empty unless the model is a classifier.
        self.classes: Array = classes
        self.features: list[str] = description.features
        self._categories = description.categories
        columns = description.recordings
        #: These four are None unless it takes recordings. `window` and `hop` count samples; `rate` may be unknown.
        self.channels: list[str] | None = columns.channels if columns else None
        self.rate: float | None = (columns.rate or None) if columns else None
        self.window: int | None = _core.window_of(file)[0] or None
        self.hop: int | None = _core.window_of(file)[1] or None

    def predict(self, X: Any, *, stages: int | None = None, smooth: int | None = None) -> Array:
        """Labels, regression values, or an isolation forest's -1 for an outlier and 1 for the rest.

        With `stages`, only so many of the first trees or boosting stages count.
        With `smooth`, a window's label is the commonest of the last so many in its recording.
        """
        if smooth is None:
            return self._ask(X, lambda rows: self._answer(rows, self._main_answer, stages=stages))
        length, timeline = self._smoothing(smooth), self._timeline(X)
        features, *_, notes = _core.windows(self._file, timeline, threads_for(None))
        for note in notes:
            warn(note)
        if features.size == 0:
            raise _core.Error(f"X has no whole window of {self.window} samples")
        labels = self._numbers(features.T, Answer.labels, stages=stages)
        return self._shaped(_core.smooth(self._file, labels[:, 0].tolist(), timeline, length), Answer.labels)

    def predict_confidence(self, X: Any) -> tuple[Array, Array]:
        """A classifier's labels, and their probabilities in whole percent: just what the generated predictor gives."""
        return self._ask(X, self._confidence)

    def predict_proba(self, X: Any, *, stages: int | None = None) -> Array:
        """A column for each of `classes`. `stages` is as in `predict`."""
        return self._ask(X, lambda rows: self._answer(rows, Answer.probabilities, stages=stages))

    def decision_function(self, X: Any, *, stages: int | None = None) -> Array:
        """A boosted or AdaBoost classifier's scores. For an isolation forest, what is below 0 for an outlier.

        `stages` is as in `predict`.
        """
        return self._ask(X, lambda rows: self._decisions(rows, stages=stages))

    def score_samples(self, X: Any) -> Array:
        """Minus an isolation forest's anomaly score, as in scikit-learn: lower is stranger."""
        if self._file.kind != "isolation":
            raise _core.Error(f"score_samples needs an isolation forest, and the model's kind is {self._file.kind}")
        return self._ask(X, self._normality)

    def apply(self, X: Any) -> Array:
        """For each row and tree, the node number of the leaf that the row reaches."""
        return self._ask(X, lambda rows: self._answer(rows, Answer.leaves))

    def transform(self, X: Any) -> csr_matrix:
        """An embedding's one-hot columns, one for each leaf."""
        return self._ask(X, self._one_hot)

    def windows(self, X: Any, y: Any = None) -> Windows:
        """The windows that the model sees in raw samples: their features and places, and with `y` their targets.

        y=True takes the labels or values from where training took them.
        """
        if self.window is None:
            raise _core.Error("the model takes rows of features, not recordings")
        given = X if isinstance(X, Recordings) else Recordings(X)
        given = given if y is None or y is True else replace(given, y=y)
        with_targets = y is True or given.y is not None
        return windows_of(self._file, given, self.classes, threads_for(None), with_targets=with_targets)

    @property
    def _main_answer(self) -> Answer:
        return Answer.values if self._file.task == "regress" else Answer.labels

    def _smoothing(self, smooth: int | None) -> int:
        if smooth is None:
            return 0
        if not (isinstance(smooth, Integral) and 1 <= smooth < 2**32):
            raise _core.Error(f"smooth is {smooth!r}, but must be a number of windows")
        _core.check_smoothing(self._file, int(smooth))
        return int(smooth)

    def _timeline(self, X: Any) -> _core.Timeline:
        return cut_for_model(X, self._file.description, _core.window_of(self._file), self.classes)[0]

    def _ask(self, X: Any, question: Callable[[Array], _T]) -> _T:
        """What `question` gives for the rows of X. A file's answers stay in step with its lines."""
        if self.window is not None or not paths_in(X):
            return question(self._rows(X))
        rows, gaps = self._read(X)
        return cast(_T, with_gaps(question(rows), gaps))

    def _read(self, path: Any) -> tuple[Array, list[int]]:
        """A table's rows, and for each line that was left out the number of rows above it."""
        fields = read(_core.model_table, path, {}, self._file, self._file.description, _core.Targets.unused)
        return fields["features"].T, fields["gaps"]

    def _rows(self, X: Any) -> Array:
        if self.window is not None:
            return windows_of(self._file, X, self.classes, threads_for(None)).features
        if issparse(X) and self._file.kind == "boost" and not self._file.parameters:
            raise _core.Error(
                "what a sparse matrix leaves out is missing to XGBoost and 0 to other libraries, so make X dense: "
                "with NaN in those cells if the model is XGBoost's, and otherwise with 0"
            )
        if paths_in(X):
            return self._read(X)[0]
        table = Table(X.X if isinstance(X, Dataset) else X)
        if (names := table.names) is not None:
            found = find_columns(self.features, names)
            if self._file.is_stripped:
                if not _core.is_for_columns(self._file.fingerprint, names):
                    raise _core.Error(
                        "the model is stripped, and was made for other columns than those of X, another order of "
                        "them, or categories. Use the model from before stripping, or pass an array"
                    )
            elif not (absent := [name for name, column in zip(self.features, found, strict=True) if column is None]):
                table = table.select(list(filter(None, found)))
            elif self.features != _core.default_description(len(self.features), 0).features:
                raise _core.Error(f"X lacks {len(absent)} of the model's columns, such as {absent[0]!r}")
        return table.encode(self._categories)

    def _answer(self, rows: Array, answer: Answer, n_jobs: int | None = None, stages: int | None = None) -> Array:
        return self._shaped(self._numbers(rows, answer, n_jobs, stages), answer)

    def _numbers(self, rows: Array, answer: Answer, n_jobs: int | None = None, stages: int | None = None) -> Array:
        if stages is not None and not (isinstance(stages, Integral) and 1 <= stages <= self._file.n_stages):
            raise _core.Error(f"stages is {stages!r}, but must be from 1 to the model's {self._file.n_stages}")
        if _core.width_of(self._file, answer) == 0:
            raise _core.Error(f"this model ({self._file.kind}, task {self._file.task}) gives no {answer.name}")
        step = max(_WALKS_AT_ONCE // max(self._file.n_trees, 1), 1)
        # Counting the cores takes longer than predicting a few rows.
        threads = threads_for(n_jobs) if len(rows) * self._file.n_trees > _WALKS_FOR_ONE_THREAD else 1
        parts = [
            _core.predict(self._file, rows[at : at + step], answer, threads, stages)
            for at in range(0, max(len(rows), 1), step)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _stages(self, rows: Array, answer: Answer) -> Iterator[Array]:
        return (self._shaped(numbers, answer) for numbers in _core.Stages(self._file, rows, answer))

    def _shaped(self, numbers: Array, answer: Answer) -> Array:
        if answer in (Answer.leaves, Answer.columns):
            return numbers.astype(np.intp)
        if answer == Answer.labels:
            return self.classes[numbers[:, 0]] if len(self.classes) else numbers[:, 0].astype(np.intp)
        return numbers[:, 0] if numbers.shape[1] == 1 and answer != Answer.probabilities else numbers

    def _confidence(self, rows: Array, n_jobs: int | None = None) -> tuple[Array, Array]:
        percents = self._answer(rows, Answer.confidences, n_jobs)
        return self._answer(rows, Answer.labels, n_jobs), percents

    def _normality(self, rows: Array, n_jobs: int | None = None) -> Array:
        return -self._answer(rows, Answer.scores, n_jobs).astype(np.float64)

    def _decisions(self, rows: Array, n_jobs: int | None = None, stages: int | None = None) -> Array:
        scores = self._answer(rows, Answer.scores, n_jobs, stages)
        if self._file.kind != "isolation":
            return scores
        margins = self._file.anomaly_threshold - scores.astype(np.float64)
        # A score may round to the threshold. The label, which comes from exact sums, then gives the sign.
        if len(level := np.flatnonzero(margins == 0)):
            margins[level[self._answer(rows[level], Answer.labels, stages=stages) < 0]] = -np.finfo(np.float32).tiny
        return margins

    def _one_hot(self, rows: Array, n_jobs: int | None = None) -> csr_matrix:
        columns = self._answer(rows, Answer.columns, n_jobs)
        starts = np.arange(len(rows) + 1) * self._file.n_trees
        return csr_matrix((np.ones(columns.size), columns.ravel(), starts), shape=(len(rows), self._file.n_columns))
