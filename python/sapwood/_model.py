"""A trained model, wherever it came from: its answers, its file and its generated predictor."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_matrix, issparse

from . import _core
from ._core import Answer
from ._evaluation import Evaluation, evaluate
from ._examples import examples_for
from ._files import Dataset, encoded, paths_in, read, refuse_overwriting
from ._files import FilePath as FilePath
from ._labels import labels_of
from ._names import find_columns
from ._notices import warn
from ._progress import progress
from ._recordings import Recordings, Windows, cut_for_model, windows_of
from ._report import dictionary_of, dot_of, write_report
from ._settings import settings_of
from ._summary import html_table, one_line
from ._table import Table
from ._threads import threads_for
from ._to_sklearn import counterpart_of
from ._tree import Array, Tree

Layout: TypeAlias = Literal["auto", "if-else", "table", "vector"]
Input: TypeAlias = Literal["float", "int32", "int16", "uint16", "int8", "uint8"]

#: Prediction returns to Python, where Ctrl-C is noticed, after about this many walks of a tree.
_WALKS_AT_ONCE = 20_000_000
_WALKS_FOR_ONE_THREAD = 10_000


@dataclass(frozen=True, kw_only=True)
class Verification:
    """What `verify` compared and measured. All after `function_flash_bytes` is known on microcontrollers only.

    Attributes
    ----------
    cpu, machine, layout : str
        What the predictor was compiled for, what ran it, and its layout.
    rows, mismatches : int
        The rows or windows that were compared, and those that differed.
    flash_bytes : int
        The predictor's code and constants.
    function_flash_bytes : dict
        By generated function: first `predict` alone, and then what each of the others adds to it.
    ram_bytes, stack_bytes : int or None
        Static data, state and stack together; and the stack alone.
    instructions_mean, instructions_max, cycles_mean, cycles_max : number or None
        For one prediction, and for windows one hop of pushes.
    cycles_are : str or None
        "counted" by a simulator, or "estimated" from the instructions that ran, for memory with no wait states.
    microseconds_mean, microseconds_max : float or None
        The cycles at the clock rate `mhz`.
    """

    cpu: str
    machine: str
    layout: str
    rows: int
    mismatches: int
    flash_bytes: int
    function_flash_bytes: dict[str, int]
    ram_bytes: int | None = None
    stack_bytes: int | None = None
    instructions_mean: float | None = None
    instructions_max: int | None = None
    cycles_mean: float | None = None
    cycles_max: int | None = None
    cycles_are: str | None = None
    microseconds_mean: float | None = None
    microseconds_max: float | None = None


class Model:
    """What `load`, `convert` and `merge` return, and a fitted estimator's `model_`. It never changes.

    A method's X is a data frame, an array, or a file's path. Columns are found by name as the command
    finds them, and others are ignored. An array's are taken in order.
    A model that was trained on recordings takes raw samples, or Recordings, and answers for each window.
    """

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

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_bytes(), self.classes)

    def __repr__(self) -> str:
        return one_line(self)

    def _repr_html_(self) -> str:
        return html_table(self)

    @property
    def kind(self) -> str:
        """As the command's `--model`, such as forest or boost."""
        return self._file.kind

    @property
    def task(self) -> str:
        """One of classify, regress and none."""
        return self._file.task

    @property
    def normal(self) -> Any:
        """The class that raises no alarm, if a classifier has a threshold for alarms. Otherwise None."""
        number = _core.normal_of(self._file)
        return None if number is None else self.classes.tolist()[number]

    @property
    def targets(self) -> list[str]:
        """The names of the columns that it predicts."""
        return self._file.description.targets

    @property
    def n_trees(self) -> int:
        """A stage of boosting has one, or with more than two classes one for each."""
        return self._file.n_trees

    @property
    def categories(self) -> dict[str, list[str]]:
        """By feature. Generated code takes a category's position in its list."""
        return {name: list(names) for name, names in zip(self.features, self._categories, strict=True) if names}

    @property
    def parameters(self) -> dict[str, str]:
        """How it was trained, as text that the command accepts. Empty for a converted model."""
        return self._file.parameters

    @property
    def fingerprint(self) -> int | None:
        """Stands for the features and the classes or targets, so that firmware can refuse a model made for others."""
        return self._file.fingerprint or None

    @cached_property
    def trees(self) -> list[Tree]:
        """Each tree's arrays."""
        return [Tree(**arrays) for arrays in _core.trees(self._file)]

    @property
    def feature_importances(self) -> Array | None:
        """None if the model has no node statistics."""
        return _core.feature_importances(self._file)

    def predict(self, X: Any, *, stages: int | None = None, smooth: int | None = None) -> Array:
        """Labels, regression values, or an isolation forest's -1 for an outlier and 1 for the rest.

        With `stages`, only so many of the first trees or boosting stages count.
        With `smooth`, a window's label is the commonest of the last so many in its recording.
        """
        if smooth is None:
            return self._answer(self._rows(X), self._main_answer, stages=stages)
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
        rows = self._rows(X)
        percents = self._answer(rows, Answer.confidences)
        return self._answer(rows, Answer.labels), percents

    def predict_proba(self, X: Any, *, stages: int | None = None) -> Array:
        """A column for each of `classes`. `stages` is as in `predict`."""
        return self._answer(self._rows(X), Answer.probabilities, stages=stages)

    def decision_function(self, X: Any, *, stages: int | None = None) -> Array:
        """A boosted or AdaBoost classifier's scores. For an isolation forest, what is below 0 for an outlier.

        `stages` is as in `predict`.
        """
        return self._decisions(self._rows(X), stages=stages)

    def score_samples(self, X: Any) -> Array:
        """Minus an isolation forest's anomaly score, as in scikit-learn: lower is stranger."""
        if self.kind != "isolation":
            raise _core.Error(f"score_samples needs an isolation forest, and the model's kind is {self.kind}")
        return -self._answer(self._rows(X), Answer.scores).astype(np.float64)

    def apply(self, X: Any) -> Array:
        """For each row and tree, the node number of the leaf that the row reaches."""
        return self._answer(self._rows(X), Answer.leaves)

    def transform(self, X: Any) -> csr_matrix:
        """An embedding's one-hot columns, one for each leaf."""
        return self._one_hot(self._rows(X))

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

    def score(self, X: Any, y: Any = None) -> float:
        """Accuracy or R2, over rows or windows. `y` has the targets or names them, by default as in training."""
        if self.task == "none":
            raise _core.Error(f"this model ({self.kind}) has no target to be scored against")
        score, notes = _core.score(self._file, examples_for(self, X, y).data, threads_for(None))
        for note in notes:
            warn(note)
        return score

    def continued(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        n_jobs: int | None = None,
        verbose: int = 0,
        **parameters: Any,
    ) -> "Model":
        """A forest or boosted model with `n_estimators` more trees or stages, as `sapwood train --continue` makes.

        `y` and `sample_weight` have values or name columns. `parameters` override those that the model was trained
        with. `n_jobs` and `verbose` are as for the estimators.
        """
        examples = examples_for(self, X, y, sample_weight)
        if examples.has_unknown_labels:
            raise _core.Error("y has a label that the model lacks, and more trees cannot add a class")
        seeded = "random_state" in parameters
        settings = settings_of(parameters, parameters.pop("random_state", 0), self._file.description, self.classes)
        if not seeded:
            del settings["seed"]
        with progress(verbose, self.kind, len(self.classes)) as report:
            file, notes = _core.continue_training(self._file, examples.data, settings, threads_for(n_jobs), report)
        for note in notes:
            warn(note)
        return Model(file, self.classes)

    def summary(self) -> str:
        """What `sapwood inspect` prints: the model's size and parameters, and each feature's importance and range."""
        return _core.overview(self._file).rstrip("\n")

    def inspect(self) -> dict[str, Any]:
        """Everything about the model and its trees, as `sapwood inspect --json` gives it."""
        return dictionary_of(self)

    def to_dot(self, tree: int = 0) -> str:
        """One `tree`, counted from 0, in Graphviz's DOT language."""
        return dot_of(self, tree)

    def report(
        self,
        path: FilePath,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        tree: int = 0,
        normal: Any = None,
    ) -> None:
        """Writes the page of `sapwood report` to `path`, as one HTML file that draws the `tree` of that number.

        With X it also scores the model, so give data that it was not trained on. `y` and `sample_weight` have values
        or name columns; y defaults to the columns that training used. `normal` is the label that should raise no alarm.
        """
        write_report(self, path, X, y, sample_weight, tree, normal)

    def evaluate(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, groups: Any = None, normal: Any = None
    ) -> Evaluation:
        """All that `sapwood eval` gives: scores, the baseline, each class's figures and the confusion matrix.

        `y`, `sample_weight` and `groups` have values or name columns; y defaults to the columns that training used.
        Each of the `groups` is also scored apart. Any label but `normal` is an alarm; an isolation forest needs it.
        """
        return evaluate(self, X, y, sample_weight, groups, normal)

    def strip(self) -> "Model":
        """The model with only what a device needs. It has no names, and its classes are numbered from 0."""
        return Model(self._file.stripped())

    def to_sklearn(self) -> Any:
        """The same trees as scikit-learn's estimator, for `plot_tree`, `export_text`, `export_graphviz` and SHAP."""
        is_named = self.features != _core.default_description(len(self.features), 0).features
        return counterpart_of(self, np.array(self.features) if is_named else None, self.parameters)

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        return self._file.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> "Model":
        """The model whose file holds `data`."""
        return Model(_core.from_bytes(bytes(data), "the bytes"))

    def save(self, path: FilePath) -> None:
        """Writes to `path` the file that `load` and the command read. It appears whole or not at all."""
        self._file.save(encoded(path))

    def generate(
        self,
        path: FilePath,
        *,
        name: str | None = None,
        layout: Layout = "auto",
        input: Input | None = None,
        cpu: FilePath | None = None,
        test_vectors: Any = None,
        smooth: int | None = None,
    ) -> str:
        """Writes `path`, which is NAME.h, or NAME.c or NAME.cpp with a small NAME.h. Returns the `layout` that it used.

        `name` is the prefix of the generated names, and defaults to NAME.
        `input` defaults to what the model was budgeted for, or else float. `test_vectors` are rows for a self-test.
        With `cpu`, the "auto" layout is the fastest for that CPU, unless the model has a budget.
        `smooth` adds NAME_smooth, which gives the commonest label of the last so many windows.
        """
        refuse_overwriting(path, test_vectors)
        rows = None
        if test_vectors is not None:
            rows = self._rows(test_vectors) if self.window is None else self._timeline(test_vectors).samples()
            if len(rows) == 0:
                raise _core.Error("test_vectors has no rows")
        cpu = None if cpu is None else os.fspath(cpu)
        used = self._file.generate(encoded(path), name, layout, input, cpu, rows, self._smoothing(smooth))
        if input not in (None, "float") and not self._file.description.ranges_known:
            warn(
                f"the model does not record its training values, so nothing shows that {input} holds them; "
                "pass the training data to convert as X"
            )
        return used

    def verify(
        self,
        X: Any,
        *,
        cpu: FilePath | None = None,
        layout: Layout = "auto",
        input: Input | None = None,
        cc: FilePath = "",
        cflags: str = "",
        mhz: float | None = None,
        smooth: int | None = None,
    ) -> Verification:
        """Compiles the predictor for `cpu` and runs every row on it. Raises Error if any bit differs from the model's.

        `cpu` defaults to what the model was budgeted for, or else this machine. It may be a description's .json file.
        `layout`, `input` and `smooth` are as in `generate`.
        `cc` and `cflags` are your own compiler and flags. With the clock rate `mhz`, cycles become microseconds too.
        """
        if mhz is not None and not 0 < mhz < float("inf"):
            raise _core.Error(f"mhz must be a number above 0, not {mhz}")
        cpu = None if cpu is None else os.fspath(cpu)
        data = self._rows(X) if self.window is None else self._timeline(X)
        fields = self._file.verify(
            data, cpu, layout, input, os.fspath(cc), cflags, mhz is not None, self._smoothing(smooth)
        )
        if first_mismatch := fields.pop("first_mismatch"):
            raise _core.Error(f"the predictor differs from the model on {fields['mismatches']} rows: {first_mismatch}")
        if reason := fields.pop("why_no_cycles", None):
            warn(f"cycles are not known: {reason}")
        elif mhz is not None:
            fields["microseconds_mean"] = fields["cycles_mean"] / mhz
            fields["microseconds_max"] = fields["cycles_max"] / mhz
        return Verification(**fields)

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

    def _rows(self, X: Any) -> Array:
        if self.window is not None:
            return windows_of(self._file, X, self.classes, threads_for(None)).features
        if issparse(X) and self.kind == "boost" and not self.parameters:
            raise _core.Error(
                "what a sparse matrix leaves out is missing to XGBoost and 0 to other libraries, so make X dense: "
                "with NaN in those cells if the model is XGBoost's, and otherwise with 0"
            )
        if paths_in(X):
            fields = read(_core.model_table, X, {}, self._file, self._file.description, _core.Targets.unused)
            return np.asarray(fields["features"].T)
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
            raise _core.Error(f"this model ({self.kind}, task {self._file.task}) gives no {answer.name}")
        step = max(_WALKS_AT_ONCE // max(self.n_trees, 1), 1)
        # Counting the cores takes longer than predicting a few rows.
        threads = threads_for(n_jobs) if len(rows) * self.n_trees > _WALKS_FOR_ONE_THREAD else 1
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

    def _decisions(self, rows: Array, n_jobs: int | None = None, stages: int | None = None) -> Array:
        scores = self._answer(rows, Answer.scores, n_jobs, stages)
        if self.kind != "isolation":
            return scores
        margins = self._file.anomaly_threshold - scores.astype(np.float64)
        # A score may round to the threshold. The label, which comes from exact sums, then gives the sign.
        if len(level := np.flatnonzero(margins == 0)):
            margins[level[self._answer(rows[level], Answer.labels, stages=stages) < 0]] = -np.finfo(np.float32).tiny
        return margins

    def _one_hot(self, rows: Array, n_jobs: int | None = None) -> csr_matrix:
        columns = self._answer(rows, Answer.columns, n_jobs)
        starts = np.arange(len(rows) + 1) * self.n_trees
        return csr_matrix((np.ones(columns.size), columns.ravel(), starts), shape=(len(rows), self._file.n_columns))


def _unpickle(data: bytes, classes: Array) -> Model:
    return Model(_core.from_bytes(data, "the pickled model"), classes)


def load(path: FilePath) -> Model:
    """Reads a model file, whether Python, the command or a device wrote it.

    Parameters
    ----------
    path : path
        For a file of XGBoost or LightGBM, or a pickle, use `convert`.
    """
    data, name = Path(path).read_bytes(), os.fsencode(path).decode(errors="replace")
    try:
        return Model(_core.from_bytes(data, name))
    except _core.Error as error:
        message = str(error).replace("`sapwood convert FILE -o MODEL`", "sapwood.convert(path)")
        raise _core.Error(
            message.replace(
                "`sapwood convert FILE -o MODEL --allow-pickle`", "sapwood.convert(path, allow_pickle=True)"
            )
        ) from None


def model_of(given: Any) -> Model:
    """`given` is a Model, or a fitted estimator of this package."""
    if isinstance(given, Model):
        return given
    if not hasattr(given, "_fitted"):
        raise _core.Error(
            f"a {type(given).__name__} is neither a Model nor one of sapwood's estimators; see load and convert"
        )
    model: Model = given._fitted()
    return model


def merge(parts: Iterable[Any]) -> Model:
    """One forest with the trees of all parts.

    Parameters
    ----------
    parts : Models or fitted estimators
        Those of one run, told apart by `first_tree`, give that run's bytes.
    """
    models = [model_of(part) for part in parts]
    files = [_core.from_bytes(model.to_bytes(), f"part {number}") for number, model in enumerate(models)]
    return Model(_core.merge(files), models[0].classes)
