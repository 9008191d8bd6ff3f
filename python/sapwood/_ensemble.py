"""What ensembles share: warm starts, the record of each fit, and handing out their trees as estimators."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, ClassVar, cast

import numpy as np
from sklearn.base import is_classifier

from . import _core
from ._decision_trees import DecisionTree, Member
from ._estimator import Estimator, Examples
from ._fitted_tree import FittedTree
from ._model import Model
from ._notices import warn
from ._settings import SettingValue, settings_of
from ._tree import Tree

#: The parameters that an ensemble passes on to its trees.
_OF_TREES = (
    *("criterion", "max_depth", "max_leaf_nodes", "min_samples_split", "min_samples_leaf", "min_weight_fraction_leaf"),
    *("min_impurity_decrease", "max_features", "ccp_alpha", "max_bins", "monotonic_cst", "voting"),
)
#: The attributes that take as long as a fit, or more memory than the model, to work out.
_COSTLY = {"estimators_", "estimators_samples_", "estimators_features_", "train_score_"}
_COSTLY |= {"oob_scores_", "oob_score_", "oob_improvement_"}


@dataclass(kw_only=True, eq=False)
class Run:
    """One call of `fit` that added trees. Warm starts make several, whose data and parameters may differ."""

    #: The position of its first tree in the model.
    start: int
    #: In Python's form, and in the library's, with the seed.
    parameters: dict[str, Any]
    settings: dict[str, SettingValue]
    #: What the kind of ensemble keeps of the training rows.
    rows: Any
    #: Those of its trees that have been asked for.
    members: list[DecisionTree] = field(default_factory=list)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"members": []}

    @property
    def seed(self) -> int:
        return cast(int, self.settings["seed"])


class Ensemble(Estimator):
    _tree_type: ClassVar[type[DecisionTree]]
    _runs: list[Run]

    @property
    def estimator_(self) -> DecisionTree:
        self._fitted()
        return self._tree_type(**self._tree_parameters(self._runs[-1]))

    @property
    def estimators_(self) -> Any:
        return self._members()

    def __len__(self) -> int:
        """The trees, or boosting's stages."""
        return self._fitted()._file.n_stages

    def __bool__(self) -> bool:
        """True even with no trees, or before a fit."""
        return True

    def __getitem__(self, index: int | slice) -> Any:
        return self.estimators_[index]

    def __iter__(self) -> Iterator[Any]:
        yield from self.estimators_

    def __dir__(self) -> list[str]:
        """scikit-learn's reads every attribute, to see whether it is there."""
        costly = _COSTLY.intersection(dir(type(self)))
        listed = costly if hasattr(self, "model_") and not hasattr(self, "_is_on_display") else set()
        return [*listed, *(name for name in object.__dir__(self) if name not in costly and hasattr(self, name))]

    def _get_fitted_attr_html(self, *args: Any, **kwargs: Any) -> Any:
        """For a notebook, scikit-learn reads all that `dir` lists. It gets a twin without the costly ones."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"_is_on_display": True}
        return super(Ensemble, twin)._get_fitted_attr_html(*args, **kwargs)

    def _spans(self) -> list[tuple[Run, range]]:
        """Each run, with the positions of its trees."""
        total = self._fitted().n_trees
        ends = [*(run.start for run in self._runs[1:]), total]
        return [(run, range(run.start, end)) for run, end in zip(self._runs, ends, strict=True)]

    def _members(self) -> list[DecisionTree]:
        file = self._fitted()._file
        members = []
        for run, positions in self._spans():
            if new := positions[len(run.members) :]:
                run.members = run.members + self._make_members(run, new, _core.tree_numbers(file))
            members += run.members[: len(positions)]
        return members

    def _make_members(self, run: Run, positions: range, numbers: list[int]) -> list[DecisionTree]:
        file = self.model_._file
        parameters = self._tree_parameters(run)
        members = []
        for position, arrays in zip(positions, _core.trees(file, positions.start, positions.stop), strict=True):
            member = self._member(run, Tree(**arrays), numbers[position])
            seed = _core.seed_of_lone_tree(run.seed, numbers[position], position % (file.n_trees // file.n_stages))
            own: dict[str, Any] = {"random_state": seed}
            if any(member.categories):
                own["categorical_features"] = [at for at, names in enumerate(member.categories) if names]
            members.append(self._tree_type._of_member(member, parameters | own))
        return members

    def _member(self, run: Run, tree: Tree, number: int) -> Member:
        model = self.model_
        labels = model.classes if is_classifier(self._tree_type()) else np.empty(0)
        return Member(
            tree=FittedTree.of(tree, len(model.features), len(labels) > 0),
            features=model.features,
            categories=model._categories,
            labels=labels,
            classes=labels,
        )

    def _tree_parameters(self, run: Run) -> dict[str, Any]:
        return {name: value for name, value in run.parameters.items() if name in _OF_TREES}

    def _kept_rows(self, examples: Examples, validation: _core.Rows | None) -> Any:
        """What later questions about this fit need of its rows."""
        return None

    def _train(
        self, examples: Examples, validation: _core.Rows | None = None, after_stage: Callable[[], Any] | None = None
    ) -> None:
        """`after_stage` is called with the stages so far in place. A true answer ends the training."""
        parameters = self._parameters()
        earlier = self.model_._file if getattr(self, "warm_start", False) and hasattr(self, "model_") else None
        if earlier is not None:
            total = parameters["n_estimators"]
            if not isinstance(total, Integral) or int(total) < earlier.n_stages:
                raise _core.Error(f"with warm_start, n_estimators must be at least the {earlier.n_stages} so far")
            if total == earlier.n_stages:
                warn("warm_start adds no trees unless n_estimators rises")
                return
            parameters["n_estimators"] = int(total) - earlier.n_stages
        settings = settings_of(parameters, self.random_state, examples.description, examples.classes)
        runs: list[Run] = [] if earlier is None else list(self._runs)
        count, start = len(runs) + 1, 0 if earlier is None else earlier.n_trees

        def keep(model: Model) -> None:
            if len(runs) < count:
                rows = self._kept_rows(examples, validation)
                runs.append(Run(start=start, parameters=parameters, settings=settings, rows=rows))
            self.model_, self._runs = model, runs

        def show_stage(file: _core.ModelFile) -> bool:
            keep(Model(file, examples.classes))
            return after_stage is not None and bool(after_stage())

        keep(self._trained(examples, settings, validation, earlier, None if after_stage is None else show_stage))
