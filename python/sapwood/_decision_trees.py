"""Single trees: those that are fitted alone, and those that an ensemble hands out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, cast
from weakref import WeakKeyDictionary

from scipy.sparse import csr_matrix
from sklearn.base import MultiOutputMixin, clone, is_classifier
from sklearn.utils import Bunch
from sklearn.utils.metadata_routing import UNUSED

from . import _core
from ._docstrings import documented
from ._estimator import Classifier, Estimator, Examples, Regressor, SupervisedGrowth
from ._fitted_tree import FittedTree, paths_to
from ._model import Model
from ._pruning import pruning_path
from ._settings import features_drawn
from ._table import describe
from ._to_sklearn import counterpart_of
from ._tree import Array

#: Kept apart from the estimators, so that reading `tree_` changes none and adds nothing to a pickle.
_TREES: WeakKeyDictionary[Model, FittedTree] = WeakKeyDictionary()


@dataclass(kw_only=True, eq=False)
class Member:
    """One of an ensemble's trees, with the names that it takes to make a model of it."""

    tree: FittedTree
    features: list[str]
    categories: list[list[str]]
    #: The ensemble's labels, and what the tree answers with in their place. Both are empty in regression.
    labels: Array
    classes: Array

    def model(self) -> Model:
        description = describe(self.features, self.categories, outputs=self.tree.n_outputs, classes=self.labels)
        link = _core.Link.share if len(self.classes) else _core.Link.mean
        return Model(_core.assemble(description, "tree", link, [], [self.tree], [], False), self.classes)


@dataclass(kw_only=True, repr=False, eq=False)
class Constrained(SupervisedGrowth):
    monotonic_cst: Sequence[int] | Array | Mapping[str, int] | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class Voter(Classifier):
    criterion: str = "gini"
    class_weight: Mapping[Any, float] | str | None = None
    voting: Literal["soft", "hard"] = "soft"


@dataclass(kw_only=True, repr=False, eq=False)
class Mean(MultiOutputMixin, Regressor):
    criterion: str = "squared_error"


@dataclass(kw_only=True, repr=False, eq=False)
class DecisionTree(Constrained, Estimator):
    """`check_input` is taken for the sake of code that was written for scikit-learn. Rows are always checked."""

    _kind = "tree"
    _attributes = ("max_features_", "n_outputs_")
    __metadata_request__predict: ClassVar = {"check_input": UNUSED}
    __metadata_request__predict_proba: ClassVar = {"check_input": UNUSED}

    #: Set in a tree that an ensemble has handed out, until it is fitted anew.
    _member = cast(Member | None, None)

    splitter: Literal["best", "random"] = "best"

    @classmethod
    def _of_member(cls, member: Member, parameters: Mapping[str, Any]) -> "DecisionTree":
        estimator = cls(**parameters)
        estimator._member = member
        estimator.n_features_in_ = member.tree.n_features
        estimator.n_outputs_ = member.tree.n_outputs
        estimator.max_features_ = features_drawn(estimator.max_features, member.tree.n_features)
        return estimator

    @cached_property
    def model_(self) -> Model:  # type: ignore[override]
        """`fit` sets it. An ensemble's tree makes its own when that is first needed, since it repeats every name."""
        if self._member is None:
            raise AttributeError("model_ is set by fit")
        return self._member.model()

    @property
    def tree_(self) -> FittedTree:
        if self._member:
            return self._member.tree
        if (model := self._fitted()) not in _TREES:
            _TREES[model] = FittedTree.of(model.trees[0], len(model.features), is_classifier(self))
        return _TREES[model]

    def get_depth(self) -> int:
        """The most splits on a path from the root."""
        return self.tree_.max_depth if self._member else _core.first_tree_depth(self._fitted()._file)

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves

    def predict(self, X: Any, check_input: bool = True) -> Array:
        return self._answer(X, self._fitted()._main_answer)

    def apply(self, X: Any, check_input: bool = True) -> Array:
        """For each row, the node of `tree_` that it reaches."""
        return self._ask(X, self._leaves)

    def decision_path(self, X: Any, check_input: bool = True) -> csr_matrix:
        """A sparse row for each of X's, with a 1 for each node of `tree_` that it goes through."""
        return self._ask(X, lambda rows: paths_to(self.tree_, self._leaves(rows)))

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """Grows a whole tree, and gives the `ccp_alphas` at which it shrinks and its leaves' `impurities` at each."""
        whole = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight)
        return pruning_path(whole.model_.trees[0])

    def to_sklearn(self) -> Any:
        """The same tree as scikit-learn's estimator, for `plot_tree`, `export_text`, `export_graphviz` and SHAP."""
        parameters = self._fitted().parameters or {name: str(value) for name, value in self.get_params().items()}
        return counterpart_of(self.model_, getattr(self, "feature_names_in_", None), parameters, [self.tree_])

    def _leaves(self, rows: Array) -> Array:
        # A member's `tree_` keeps the ensemble's node numbers, and its own model need not.
        if self._member:
            return self.tree_.apply(rows)
        return self.model_._answer(rows, _core.Answer.leaves, self.n_jobs)[:, 0]

    def _rows(self, X: Any) -> Array:
        # An ensemble's tree takes its data frames and their arrays alike.
        return self.model_._rows(X) if self._member else super()._rows(X)

    def _train(self, examples: Examples) -> None:
        super()._train(examples)
        self._member = None
        self.max_features_ = features_drawn(self.max_features, self.n_features_in_)


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class DecisionTreeClassifier(Voter, DecisionTree):
    """One classification tree."""

    predict = DecisionTree.predict

    def predict_proba(self, X: Any, check_input: bool = True) -> Array:
        """A column for each of `classes_`, in float32: the very bits that generated code gives."""
        return super().predict_proba(X)


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class DecisionTreeRegressor(Mean, DecisionTree):
    """One regression tree, with one output or several."""

    predict = DecisionTree.predict


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreeClassifier(DecisionTreeClassifier):
    """One classification tree whose thresholds are drawn at random."""

    splitter: Literal["best", "random"] = "random"
    max_features: float | str | None = "sqrt"


@documented()
@dataclass(kw_only=True, repr=False, eq=False)
class ExtraTreeRegressor(DecisionTreeRegressor):
    """One regression tree whose thresholds are drawn at random."""

    splitter: Literal["best", "random"] = "random"
    max_features: float | str | None = 1.0
