"""A rate of false alarms: how an estimator asks for one, and what it then knows of its threshold."""

from collections.abc import Callable

from . import _core
from ._model import Model
from ._settings import SettingValue
from ._tree import Array


class Alarming:
    """For the estimators that take `false_alarms`, on rows or on windows."""

    false_alarms: float | str | None
    _fitted: Callable[[], Model]

    @property
    def false_alarms_(self) -> float:
        return self._held_out_alarms()[0]

    def _held_out_alarms(self) -> tuple[float, float | None]:
        """The parts of the held-out normal rows, and of any others, that raise an alarm."""
        if (record := _core.held_out_alarms(self._fitted()._file)) is None:
            raise AttributeError("the model was trained without false_alarms, so no rows were held out for a threshold")
        return record

    def _alarm_settings(self, description: _core.Description, classes: Array) -> dict[str, SettingValue]:
        """What goes to the library beside the model's parameters."""
        normal = getattr(self, "normal", None)
        if self.false_alarms is None:
            if normal is not None:
                raise _core.Error("normal goes with false_alarms")
            return {}
        if not len(classes):
            return {"false_alarms": str(self.false_alarms)}
        if normal not in (labels := classes.tolist()):
            raise _core.Error(
                f"false_alarms needs normal to be one of the classes, {labels[:10]}, but it is {normal!r}"
            )
        return {"false_alarms": str(self.false_alarms), "normal": description.classes[labels.index(normal)]}


class Recalling(Alarming):
    """For the classifiers among them."""

    @property
    def recall_(self) -> float | None:
        return self._held_out_alarms()[1]
