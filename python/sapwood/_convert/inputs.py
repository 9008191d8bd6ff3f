"""The features that a converted model takes, and how the source's trees see them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from .._tree import Array

#: Maps each value of a column by itself, and never reverses the order of two numbers.
Function: TypeAlias = Callable[[Array], Array]


@dataclass(frozen=True)
class Column:
    """A column that the source's trees test: one of the features, after a Pipeline's scalers and imputers."""

    feature: int
    functions: tuple[Function, ...] = ()
    is_scaled: bool = False

    def then(self, function: Function, *, scales: bool = False) -> "Column":
        return Column(self.feature, (*self.functions, function), self.is_scaled or scales)

    def __call__(self, values: Array) -> Array:
        for function in self.functions:
            values = function(values)
        return values


@dataclass(kw_only=True)
class Inputs:
    columns: list[Column]
    names: Sequence[str] | None
    #: For each feature, its categories' names in byte order. A numeric feature has none.
    categories: list[list[str]]
    #: By feature: the categories as the source knows them, in its order.
    labels: dict[int, Sequence[Any]] = field(default_factory=dict)
    #: The type in which numbers are given to the source, and so in which its scalers compute.
    precision: type
    #: X as the converted model reads it, in float32.
    rows: Array | None = None
