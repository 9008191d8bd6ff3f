"""Reads one of sapwood's own estimators at the end of a Pipeline."""

from dataclasses import dataclass
from typing import Any

from .. import _core
from .._table import Table
from .._tree import Tree
from .foreign import Foreign


@dataclass(kw_only=True)
class _Own(Foreign):
    """Only the splits' tests change, so nothing is rounded, and the link is not needed."""

    file: _core.ModelFile
    link: _core.Link = _core.Link.identity

    def _file(self, description: _core.Description, trees: list[Tree]) -> _core.ModelFile:
        return _core.with_tests(self.file, description, trees)

    def tolerance(self) -> float:
        return 0


def read_own(estimator: Any, _table: Table | None) -> Foreign:
    model = estimator.model_
    return _Own(
        file=model._file,
        kind=model.kind,
        trees=model.trees,
        n_features=len(model.features),
        outputs=len(model._file.description.targets),
        classes=model.classes,
        names=getattr(estimator, "feature_names_in_", None),
        labels={feature: names for feature, names in enumerate(model._categories) if names},
    )
