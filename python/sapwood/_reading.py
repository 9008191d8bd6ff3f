"""Reads files as the command does: to train on, or for a model that exists."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from typing_extensions import Unpack

from . import _core, _logs
from ._core import Error, Targets
from ._files import FORM, Dataset, FilePath, Names, TableOptions, classes_in, read, targets_in
from ._model import Model, model_of
from ._recordings import Recordings


def _checked(options: TableOptions) -> dict[str, Any]:
    if unknown := sorted(options.keys() - TableOptions.__annotations__.keys()):
        raise TypeError(
            f"there is no option {unknown[0]!r}; those on a file are {', '.join(TableOptions.__annotations__)}"
        )
    return dict(options)


def _wanted(model: Model, target: Names | bool, weight: str | None, for_training: dict[str, Any]) -> Targets:
    if given := [name for name, value in for_training.items() if value is not None]:
        raise Error(f"{given[0]} does not go with model, which has settled it")
    if target and model.task == "none":
        raise Error(f"this model ({model.kind}) has no target")
    if weight and not target:
        raise Error("weight goes with target")
    return Targets.scored if target else Targets.unused


def _frame(fields: dict[str, Any], is_named: bool) -> Any:
    import pandas

    description = fields["description"]
    frame = pandas.DataFrame(fields["features"].T, columns=description.features if is_named else None, copy=False)
    for at, categories in enumerate(description.categories):
        if categories:
            codes = np.nan_to_num(fields["features"][at], nan=-1).astype(np.int16)
            frame.isetitem(at, pandas.Categorical.from_codes(codes, categories))
    frame.attrs[FORM] = description.form
    return frame


def read_table(
    path: FilePath,
    target: Names | bool = None,
    *,
    model: Any = None,
    task: Literal["classify", "regress"] | None = None,
    weight: str | None = None,
    group: str | None = None,
    ignore: Names = None,
    categorical: Names = None,
    features: Names = None,
    **options: Unpack[TableOptions],
) -> Dataset:
    """Reads a table with the command's reader. Whatever is left out or assumed is a warning.

    Parameters
    ----------
    path : path
        Delimited text, plain or gzipped.
    target : str, list of str or True, optional
        The column to predict, or several outputs. With `model`, True is the columns that training used. Rows that
        have no target are left out.
    model : Model or fitted estimator, optional
        Reads this model's features, with its categories and labels. Without it, the table is read to train on.
    task : "classify" or "regress", optional
        Found from the target's values, where that is clear.
    weight, group : str, optional
        The columns of row weights, and of the groups that are held out together.
    ignore, categorical : str or list of str, optional
        Columns to leave out; columns whose numbers are categories.
    features : str or list of str, optional
        Columns to keep although they look like row numbers, identifiers or dates.
    **options
        How the file is saved, as the command's options: `header`, `separator`, `decimal`, `thousands`, `skip_rows`,
        `units_row`, `encoding`, `missing` and `skip_bad_rows`.
    """
    names = None if isinstance(target, bool) else target
    given = _checked(options) | {"target": names, "weight": weight, "group": group, "ignore": ignore}
    if model is None:
        if target is True or (task is not None and not names) or task not in (None, "classify", "regress"):
            raise Error('without model, target names a column, and task goes with it: "classify" or "regress"')
        several = not isinstance(names, str) and len(names or ()) > 1
        if several and task == "classify":
            raise Error("a classifier takes one target")
        chosen = "regress" if several else task if names else "none"
        fields = read(_core.training_table, path, given | {"categorical": categorical, "features": features}, chosen)
        classes, is_named = classes_in(fields["description"]), True
    else:
        model = model_of(model)
        if model.window is not None:
            raise Error("the model takes recordings; use read_recordings")
        wanted = _wanted(model, target, weight, {"task": task, "categorical": categorical, "features": features})
        fields = read(_core.model_table, path, given, model._file, model._file.description, wanted)
        classes, is_named = model.classes, not model._file.is_stripped
    y = targets_in(fields, classes)
    return Dataset(
        X=_frame(fields, is_named),
        y=y,
        sample_weight=fields["weights"] if len(fields["weights"]) else None,
        groups=np.array(fields["group_names"], dtype=object)[fields["groups"]] if group else None,
        task="none" if y is None else "classify" if len(classes) else "regress",
    )


def read_recordings(
    paths: FilePath | Sequence[FilePath],
    target: Names | bool = None,
    *,
    model: Any = None,
    task: Literal["classify", "regress"] | None = None,
    weight: str | None = None,
    recording: str | None = None,
    group: str | None = None,
    time: str | None = None,
    channels: Names = None,
    ignore: Names = None,
    **options: Unpack[TableOptions],
) -> Recordings:
    """Reads files and folders of raw samples with the command's reader. Whatever is left out or assumed is a warning.

    The samples are as they were logged. A fit or a model then deals with their gaps and missing values.

    Parameters
    ----------
    paths : path or list of paths
        Files and folders.
    target : str, list of str or bool, optional
        The column to predict. True finds the labels: in a column named like one, or else in the paths. False reads
        none. The default is True for training, and False with `model`.
    model : Model or fitted estimator, optional
        Reads this model's channels, and finds the other columns that its training used.
    task : "classify" or "regress", optional
        Found from the target's values, where that is clear.
    weight, recording, group, time : str, optional
        The columns of weights; of what tells recordings apart; of the groups that are held out together; of the time.
    channels, ignore : str or list of str, optional
        The channels, which are otherwise all other columns of numbers; columns to leave out.
    **options
        How the files are saved, as for `read_table`.
    """
    names = None if isinstance(target, bool) else target
    roles = {"target": names, "weight": weight, "recording": recording, "group": group, "time": time, "ignore": ignore}
    given = _checked(options) | roles
    if model is None:
        chosen = "none" if target is False else task
        return Recordings(**_logs.read_for_training(paths, given | {"channels": channels}, chosen))
    model = model_of(model)
    if model.window is None:
        raise Error("the model takes rows of features; use read_table")
    wanted = _wanted(model, target, weight, {"task": task, "channels": channels})
    return Recordings(**_logs.read_for_model(paths, given, model._file.description, model.classes, wanted))
