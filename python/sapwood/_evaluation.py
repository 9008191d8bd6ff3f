"""A model's scores on some data, as the command's `eval` gives them."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._examples import examples_for
from ._labels import text_of
from ._notices import warn
from ._recordings import Recordings, coded
from ._threads import threads_for
from ._tree import Array

if TYPE_CHECKING:
    from ._model import Model


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Evaluation:
    """Scores, which print as the command's `eval` does. Those that do not apply are None.

    Attributes
    ----------
    rows : int
        The rows or windows that were scored.
    accuracy, balanced_accuracy, f1, log_loss, r2, rmse, mae : float
        As in scikit-learn. Of two classes, `f1` is that of `positive`; of more, their mean.
    baseline_accuracy, baseline_rmse, baseline_mae : float
        The score of always saying `baseline_label`, or the mean.
    baseline_label, positive, normal : label
        The commonest class; of two classes, the one to be found; the one that raises no alarm.
    auc : float
        The area under the ROC curve, with two classes or a normal one.
    recall, false_alarms : float
        The share of the other rows, and of the normal ones, that raise an alarm.
    per_class : list of dict
        `label`, `rows`, `recall`, `precision` and `f1`. Labels that the model lacks come last, as None.
    confusion : array
        A row for each actual class and a column for each predicted one, in that order. None beyond 1,000 classes.
    mistakes : list of dict
        `actual`, `predicted` and `rows`, the commonest first.
    per_group : list of dict
        `group`, which is its name as text, `rows` and the scores.
    """

    rows: int
    accuracy: float | None = None
    balanced_accuracy: float | None = None
    f1: float | None = None
    log_loss: float | None = None
    r2: float | None = None
    rmse: float | None = None
    mae: float | None = None
    baseline_accuracy: float | None = None
    baseline_rmse: float | None = None
    baseline_mae: float | None = None
    baseline_label: Any = None
    positive: Any = None
    normal: Any = None
    auc: float | None = None
    recall: float | None = None
    false_alarms: float | None = None
    per_class: list[dict[str, Any]] | None = None
    confusion: Array | None = None
    mistakes: list[dict[str, Any]] | None = None
    per_group: list[dict[str, Any]] | None = None
    _text: str = ""

    def __repr__(self) -> str:
        return self._text.rstrip()


def evaluation_of(fields: dict[str, Any], text: str, labels: dict[str, Any]) -> Evaluation:
    """`fields` are the library's JSON, in which labels are text. `labels` has the value for each text."""
    for holder in [fields, *fields.get("per_class", []), *fields.get("mistakes", [])]:
        for key in holder.keys() & {"baseline_label", "positive", "normal", "label", "actual", "predicted"}:
            holder[key] = labels.get(holder[key], holder[key])
    if fields.get("confusion") is not None:
        fields["confusion"] = np.array(fields["confusion"])
    return Evaluation(**fields, _text=text)


def numbered_groups(groups: Array | None) -> tuple[list[int], list[str]]:
    """A number for each row, and a name for each number."""
    if groups is None:
        return [], []
    names, numbers = coded(groups)
    if np.isnan(numbers).any():
        raise _core.Error(f"groups is missing for row {np.flatnonzero(np.isnan(numbers))[0]}")
    return numbers.astype(int).tolist(), [text_of(name) for name in names.tolist()]


def normal_text(model: "Model", normal: Any) -> str | None:
    """As the model's file spells that label."""
    if normal is None:
        return None
    spellings = dict(zip(map(text_of, model.classes.tolist()), model._file.description.classes, strict=True))
    return spellings.get(text_of(normal), text_of(normal))


def evaluate(
    model: "Model", X: Any, y: Any, sample_weight: Any, groups: Any, normal: Any, smooth: int | None
) -> Evaluation:
    if model.kind == "embedding":
        raise _core.Error("an embedding has no answers to be scored")
    if model.task == "none" and normal is None:
        raise _core.Error("an isolation forest is scored against labels: give them as y, and the normal one as normal=")
    length = model._smoothing(smooth)
    examples = examples_for(model, X, y, sample_weight, groups, normal=normal)
    by_group = groups is not None or (isinstance(X, Recordings) and X.groups is not None)
    numbers, names = numbered_groups(examples.groups)
    text, found, notes = _core.evaluate(
        model._file, examples.data, numbers, names, by_group, normal_text(model, normal), length, threads_for(None)
    )
    for note in notes:
        warn(note)
    labels = dict(zip(model._file.description.classes, model.classes.tolist(), strict=True))
    return evaluation_of(json.loads(found), text, labels or {text_of(normal): normal})
