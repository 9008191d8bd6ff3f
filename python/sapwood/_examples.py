"""Data with its targets, for a model that exists: to score it, to report on it, or to continue it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils.validation import _check_sample_weight

from . import _core
from ._core import Error, Targets
from ._files import Dataset, paths_in, read
from ._labels import class_numbers, text_of
from ._names import names_columns, require_name
from ._notices import warn
from ._recordings import Recordings, array_of, coded, cut_for_model, numbers_in
from ._table import Table, readable
from ._tree import Array

if TYPE_CHECKING:
    from ._model import Model


@dataclass(frozen=True, kw_only=True)
class ModelExamples:
    data: _core.Rows | _core.Timeline
    #: A value for each of the Rows. A Timeline holds its own.
    groups: Array | None = None
    #: Whether some label is none of the classes. It then has the number after their last.
    has_unknown_labels: bool = False


def _column(X: Any, given: Any, role: str) -> Array:
    """`given` is a column's name, or has the values."""
    if not isinstance(given, str):
        return np.atleast_1d(array_of(given))
    return array_of(X[require_name(given, Table(X).names or [], f"X has no column {given!r} for {role}")])


def _targets(X: Any, y: Any, description: _core.Description, classes: Array) -> tuple[Array, list[object]]:
    """A column of numbers for each target, with NaN where there is none; and the labels that are not classes."""
    if y is None and Table(X).names is None:
        raise Error("X has no named columns to find the targets among; pass them as y")
    if y is None or names_columns(y, Table(X).names or []):
        values = np.column_stack([_column(X, name, "y") for name in y or description.targets])
    else:
        values = _column(X, y, "y")
    values = values.reshape(len(values), -1)
    if values.shape[1] != len(description.targets):
        raise Error(f"the model has {len(description.targets)} targets, and y has {values.shape[1]}")
    if not len(classes):
        return numbers_in(values, "y"), []
    numbers, unknown = class_numbers(*coded(values[:, 0]), classes)
    return numbers[:, np.newaxis], unknown


def _from_table(
    model: "Model", given: Recordings, description: _core.Description, classes: Array, wanted: Targets
) -> ModelExamples:
    X, features = given.X, model._rows(given.X)
    weights = groups = targets = None
    unknown: list[object] = []
    if given.sample_weight is not None:
        weights = _column(X, given.sample_weight, "sample_weight")
        weights = _check_sample_weight(weights, features, dtype=np.float64, ensure_non_negative=True)[:, np.newaxis]
    if given.groups is not None:
        groups = _column(X, given.groups, "groups")
    if wanted != Targets.unused:
        targets, unknown = _targets(X, given.y, description, classes)
    for role, values in [("y", targets), ("groups", groups)]:
        if values is not None and len(values) != len(features):
            raise Error(f"{role} has {len(values)} rows, but X has {len(features)}")
    if unknown and wanted == Targets.scored:
        warn(f"{unknown[0]!r} is not one of the model's classes; such rows count as wrong")
    if targets is not None and not (kept := ~np.isnan(targets).any(axis=1)).all():
        if not kept.any():
            raise Error("no row has a target")
        warn(f"left out {len(features) - kept.sum()} of {len(features)} rows, which have no target")
        features, targets = features[kept], targets[kept]
        weights, groups = (None if values is None else values[kept] for values in (weights, groups))
    if targets is not None and np.isinf(targets).any():
        raise Error("y has an infinite value")
    return _examples(description, features, targets, weights, groups)


def _from_file(model: "Model", given: Recordings, description: _core.Description, wanted: Targets) -> ModelExamples:
    roles = {"y": given.y, "sample_weight": given.sample_weight, "groups": given.groups}
    fields = read(_core.model_table, given.X, roles, model._file, description, wanted)
    if fields["features"].size == 0:
        raise Error(f"{given.X} has no rows")
    return _examples(
        description,
        fields["features"].T,
        fields["targets"].T if len(fields["targets"]) else None,
        fields["weights"][:, np.newaxis] if len(fields["weights"]) else None,
        np.array(fields["group_names"], dtype=object)[fields["groups"]] if len(fields["groups"]) else None,
    )


def _examples(
    description: _core.Description, features: Array, targets: Array | None, weights: Array | None, groups: Array | None
) -> ModelExamples:
    n_classes = len(description.classes)
    rows = _core.Rows(description, features, *(None if part is None else readable(part) for part in (targets, weights)))
    unknown = n_classes != 0 and targets is not None and bool((targets == n_classes).any())
    return ModelExamples(data=rows, groups=groups, has_unknown_labels=unknown)


def examples_for(
    model: "Model", X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None, *, normal: Any = None
) -> ModelExamples:
    """X is what the model predicts from, or what a reader gave. The others are as in Recordings.

    y defaults to the columns that training used. For a model that has no target, the label `normal` makes y count:
    that label is class 0, and all others are 1.
    """
    given = X if isinstance(X, Recordings) else Recordings(X)
    if isinstance(X, Dataset):
        given = Recordings(X.X, X.y, X.sample_weight, groups=X.groups)
    overrides = {"y": y, "sample_weight": sample_weight, "groups": groups}
    given = replace(given, **{name: value for name, value in overrides.items() if value is not None})
    description, classes = model._file.description, model.classes
    targets, labels, wanted = description.targets, description.classes, Targets.scored
    if model.task == "none" and normal is None:
        wanted = Targets.unused
    elif model.task == "none":
        targets = [given.y if isinstance(given.y, str) else "label"]
        labels, classes, wanted = [text_of(normal)], np.array([normal]), Targets.open
    description = description.with_targets(targets, labels)
    if model.window is not None:
        timeline, samples = cut_for_model(given, description, _core.window_of(model._file), classes, targets=wanted)
        return ModelExamples(data=timeline, has_unknown_labels=bool(samples.unknown_labels))
    if paths_in(given.X):
        return _from_file(model, given, description, wanted)
    return _from_table(model, given, description, classes, wanted)
