"""A trained model, wherever it came from, and all that can be done with it. The work is in other modules."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from . import _core
from ._answers import Answering
from ._evaluation import Evaluation, evaluate
from ._examples import examples_for
from ._files import FilePath, encoded
from ._notices import warn
from ._predictor import Input, Layout, Verification, generate, verify
from ._progress import progress
from ._report import dictionary_of, dot_of, write_report
from ._settings import settings_of
from ._summary import html_table, one_line
from ._threads import threads_for
from ._to_sklearn import counterpart_of
from ._tree import Array, Tree


@dataclass(frozen=True, kw_only=True)
class Training:
    """What one fit took, as in the summary of `sapwood train`.

    Attributes
    ----------
    rows : int
        The rows or windows that it was trained on.
    kernel : str
        The instruction set that it used.
    seconds : float
        Of the whole job, with any search.
    workspace_bytes : int
        The working memory of the final model's training.
    """

    rows: int
    kernel: str
    seconds: float
    workspace_bytes: int


class Model(Answering):
    """What `load`, `convert` and `merge` return, and a fitted estimator's `model_`. It never changes.

    A method's X is a data frame, an array, or a file's path. Columns are found by name as the command
    finds them, and others are ignored. An array's are taken in order.
    A model that was trained on recordings takes raw samples, or Recordings, and answers for each window.
    """

    #: What the fit took. None unless this very object comes from one, since files and pickles do not keep it.
    training: Training | None = None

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

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, *, smooth: int | None = None) -> float:
        """Accuracy or R2, over rows or windows. `y`, `sample_weight` and `smooth` are as in `evaluate`."""
        if self.task == "none":
            raise _core.Error(f"this model ({self.kind}) has no target to be scored against")
        scores = self.evaluate(X, y, sample_weight, smooth=smooth)
        return cast(float, scores.accuracy if self.task == "classify" else scores.r2)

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
            result = _core.continue_training(self._file, examples.data, settings, threads_for(n_jobs), report)
        return model_from(result, self.classes)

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
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        normal: Any = None,
        smooth: int | None = None,
    ) -> Evaluation:
        """All that `sapwood eval` gives: scores, the baseline, each class's figures and the confusion matrix.

        `y`, `sample_weight` and `groups` have values or name columns; y defaults to the columns that training used.
        Each of the `groups` is also scored apart. Any label but `normal` is an alarm; an isolation forest needs it.
        With `smooth`, the labels are those of `predict` with it; probabilities stay each window's own.
        """
        return evaluate(self, X, y, sample_weight, groups, normal, smooth)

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
        return generate(self, path, name, layout, input, cpu, test_vectors, smooth)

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
        return verify(self, X, cpu, layout, input, cc, cflags, mhz, smooth)


def model_from(result: _core.TrainingResult, classes: Array) -> Model:
    """What a fit has made. Each of its notes is a warning."""
    for note in result.notes:
        warn(note)
    model = Model(result.file, classes)
    model.training = Training(
        rows=result.rows, kernel=result.kernel, seconds=result.seconds, workspace_bytes=result.workspace_bytes
    )
    return model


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
