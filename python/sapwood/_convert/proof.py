"""Asks the source for its own answers, and refuses a converted model that gives others."""

import copy
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_matrix

from .._core import Answer, Error, Link
from .._model import Model
from .._tree import Array
from .categories import names_of
from .cutoff import Cutoff
from .foreign import Foreign
from .inputs import Inputs
from .nodes import Nodes
from .probes import Probes
from .thresholds import too_fine_message
from .xgboost_models import matrix_for

#: Beyond this a probe counts as infinite: a scaler might make it so.
_HUGE = 1e30

#: What the answers are called, the source's, the converted model's, and where they agree.
Comparison: TypeAlias = tuple[str, Array, Array, Array]


class Proof:
    def __init__(self, source: Any, foreign: Foreign, inputs: Inputs, cutoff: Cutoff | None) -> None:
        self._source, self._foreign, self._inputs, self._cutoff = source, foreign, inputs, cutoff
        self._tolerance = foreign.tolerance()

    def on_probes(self, model: Model, nodes: Nodes) -> Model:
        """Returns the model, with any cutoff."""
        rows = self._acceptable(Probes(nodes, self._inputs).rows)
        model = self._with_cutoff(model, self._as_given(rows), rows)
        if difference := self._difference(model, self._as_given(rows), rows, "rows made from its thresholds"):
            raise Error(
                f"{difference}. Its predictions are not those of its trees as sapwood reads them: it may override a "
                "method, or use a feature or a release of its library, or of Treelite, that sapwood does not know"
            )
        return model

    def on_rows(self, model: Model, X: Any, rows: Array, too_fine: set[int]) -> Model:
        """`rows` is X as the model reads it. `too_fine` has the features that float32 is known to be too coarse for."""
        model = self._with_cutoff(model, X, rows)
        if difference := self._difference(model, X, rows, "rows of X"):
            cause = "X has values that it reads in another way, such as a category that is a fraction or negative"
            raise Error(f"{difference}: {too_fine_message(model.features[min(too_fine)]) if too_fine else cause}")
        return model

    def _with_cutoff(self, model: Model, X: Any, rows: Array) -> Model:
        """Answers that lie on the cutoff may round to its other side, so it moves by that much if more labels agree."""
        if (cutoff := self._cutoff) is None:
            return model
        theirs = np.asarray(self._ask("predict", X)).ravel()
        moved = [replace(cutoff, value=cutoff.value + step * self._rounding()) for step in (0, -0.5, 0.5, -1, 1)]
        models = [own.applied_to(model) for own in moved]
        best = int(np.argmax([np.sum(own._answer(rows, Answer.labels) == theirs) for own in models]))
        self._cutoff = moved[best]
        return models[best]

    def _rounding(self) -> float:
        """How far a probability or a score may be from the source's, which may have rounded it to float32."""
        assert self._cutoff is not None
        return float(np.max(self._tolerance)) + 2.0**-22 * max(abs(self._cutoff.value), 1)

    def _acceptable(self, rows: Array) -> Array:
        """Puts 0 in place of the infinite and the missing values that the source would raise an error for."""
        numeric = [feature for feature, names in enumerate(self._inputs.categories) if not names]
        if not self._takes(np.inf, numeric):
            rows[np.abs(rows) > _HUGE] = 0
        everything = list(range(rows.shape[1]))
        if self._takes(np.nan, everything):
            return rows
        nan = np.array([np.nan])
        imputed = {column.feature for column in self._inputs.columns if not np.isnan(column(nan)[0])}
        complete = [feature for feature in everything if feature not in imputed]
        complete = complete if self._takes(np.nan, list(imputed)) else everything
        rows[:, complete] = np.where(np.isnan(rows[:, complete]), 0, rows[:, complete])
        return rows

    def _takes(self, value: float, features: list[int]) -> bool:
        row = np.zeros((1, len(self._inputs.categories)), np.float32)
        row[0, features] = value
        with suppress(Error):
            self._ask("transform" if self._foreign.kind == "embedding" else "predict", self._as_given(row))
            return True
        return False

    def _as_given(self, rows: Array) -> Any:
        """The rows in the form that the source was trained on."""
        inputs = self._inputs
        numbers: Array = rows.astype(inputs.precision)
        if not inputs.labels and (inputs.names is None or find_spec("pandas") is None):
            return numbers
        import pandas

        frame = pandas.DataFrame(numbers, columns=inputs.names)
        for feature, labels in inputs.labels.items():
            theirs = {name: number for number, name in enumerate(names_of(labels, feature))}
            # A missing value is the last entry here, and -1 to pandas.
            codes = np.array([*(theirs[name] for name in inputs.categories[feature]), -1])
            chosen = codes[np.nan_to_num(rows[:, feature], nan=-1).astype(int)]
            frame.isetitem(feature, pandas.Categorical.from_codes(chosen, pandas.Index(list(labels))))
        return frame

    def _ask(self, method: str, X: Any) -> Any:
        try:
            # A Pipeline's step with copy=False writes into what it is given.
            return getattr(self._source, method)(matrix_for(self._source, copy.deepcopy(X)))
        except Exception as error:
            raise Error(f"its {method} fails, so its answers cannot be compared: {error}") from None

    def _difference(self, model: Model, X: Any, rows: Array, what: str) -> str | None:
        """The first kind of answer that differs, in words."""
        if model.kind == "embedding":
            theirs, ours = csr_matrix(self._ask("transform", X)), model._one_hot(rows)
            wrong = (theirs != ours).getnnz(axis=1) > 0 if theirs.shape == ours.shape else np.ones(len(rows), bool)
            return f"the columns differ on {wrong.sum()} of {len(rows)} {what}" if wrong.any() else None
        compare: Callable[[Model, Any, Array], list[Comparison]] = self._values
        if model.kind == "isolation" or len(model.classes):
            compare = self._outliers if model.kind == "isolation" else self._classes
        for name, theirs, ours, agree in compare(model, X, rows):
            if len(wrong := np.flatnonzero(~agree.reshape(len(rows), -1).all(axis=1))):
                example = f"{theirs[wrong[0]]} became {ours[wrong[0]]}"
                return f"the {name} differ on {len(wrong)} of {len(rows)} {what} ({example})"
        return None

    def _close(self, name: str, theirs: Any, ours: Array) -> Comparison:
        theirs = _shaped(name, theirs, ours)
        tolerance = self._tolerance
        if self._foreign.link in (Link.exp, Link.logistic):
            tolerance = tolerance * ours + np.finfo(np.float32).tiny
        return name, theirs, ours, np.abs(theirs.astype(np.float64) - ours) <= tolerance

    def _values(self, model: Model, X: Any, rows: Array) -> list[Comparison]:
        return [self._close("values", self._ask("predict", X), model._answer(rows, Answer.values))]

    def _outliers(self, model: Model, X: Any, rows: Array) -> list[Comparison]:
        margins, labels = model._decisions(rows), model._answer(rows, Answer.labels)
        theirs = _shaped("labels", self._ask("predict", X), labels)
        return [
            self._close("scores", self._ask("decision_function", X), margins),
            ("labels", theirs, labels, (theirs == labels) | (np.abs(margins) <= self._tolerance)),
        ]

    def _classes(self, model: Model, X: Any, rows: Array) -> list[Comparison]:
        probabilities = model._answer(rows, Answer.probabilities)
        answers = np.asarray(self._ask("predict", X))
        # A Booster has one method, which gives each class's probability, or the second's of two, or else labels.
        if not hasattr(self._source, "fit") and answers.size != len(rows):
            return [self._close("probabilities", answers, probabilities)]
        if not hasattr(self._source, "fit") and len(self._foreign.base) == 1:
            return [self._close("probabilities", answers, probabilities[:, 1])]

        # Where two classes all but tie, rounding may choose either.
        labels = model._answer(rows, Answer.labels)
        answers = _shaped("labels", answers, labels)
        leading = probabilities >= probabilities.max(axis=1, keepdims=True) - 2 * self._tolerance
        numbers = {label: number for number, label in enumerate(model.classes.tolist())}
        chosen = np.array([numbers.get(label, -1) for label in answers.tolist()])
        agree = (chosen >= 0) & leading[np.arange(len(rows)), chosen]
        if self._cutoff is not None:
            agree = (answers == labels) | (self._cutoff.distances(model, rows) <= 2 * self._rounding())
        elif model.normal is not None:
            agree = answers == labels
        found = [("labels", answers, labels, agree)]
        if hasattr(self._source, "predict_proba"):
            found.append(self._close("probabilities", self._ask("predict_proba", X), probabilities))
        if self._foreign.same_scores and hasattr(self._source, "decision_function"):
            found.append(self._close("scores", self._ask("decision_function", X), model._decisions(rows)))
        return found


def _shaped(name: str, theirs: Any, ours: Array) -> Array:
    if np.size(theirs) != ours.size:
        raise Error(f"its {name} have the shape {np.shape(theirs)}, where its trees give {ours.shape}")
    return np.asarray(theirs).reshape(ours.shape)
