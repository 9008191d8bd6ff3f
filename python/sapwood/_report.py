"""A model for people and programs: as a page, a drawing, or a dictionary."""

import json
import os
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from . import _core
from ._evaluation import normal_text
from ._examples import examples_for
from ._files import FilePath, encoded, paths_in, refuse_overwriting
from ._notices import collected_notes, warn
from ._threads import threads_for

if TYPE_CHECKING:
    from ._model import Model


def _tree_number(model: "Model", tree: int) -> int:
    if not isinstance(tree, Integral) or not 0 <= tree < model.n_trees:
        raise _core.Error(f"tree is {tree!r}, but the model has {model.n_trees}, counted from 0")
    return int(tree)


def write_report(model: "Model", path: FilePath, X: Any, y: Any, sample_weight: Any, tree: int, normal: Any) -> None:
    if X is None and (y is not None or sample_weight is not None or normal is not None):
        raise _core.Error("y, sample_weight and normal go with X")
    refuse_overwriting(path, X)
    drawn = 0 if tree == 0 else _tree_number(model, tree)
    with collected_notes() as notes:
        data = None if X is None else examples_for(model, X, y, sample_weight, normal=normal).data
    names = [os.fsencode(given).decode(errors="replace") for given in paths_in(X)] or ["the data given"]
    page, on_windows = _core.report(
        model._file, data, names, notes, drawn, normal_text(model, normal), threads_for(None)
    )
    for note in on_windows:
        warn(note)
    _core.write_file(encoded(path), page)


def dot_of(model: "Model", tree: int) -> str:
    return _core.tree_dot(model._file, _tree_number(model, tree))


def dictionary_of(model: "Model") -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        _core.write_json(model._file, encoded(path))
        return dict(json.loads(path.read_bytes()))
