"""Decision trees and ensembles under scikit-learn's names, which compile to standalone C and C++."""

from ._boosting import AdaBoostClassifier, AdaBoostRegressor, GradientBoostingClassifier, GradientBoostingRegressor
from ._budget import BudgetClassifier, BudgetRegressor, Candidate
from ._convert import convert
from ._core import Error
from ._core import version as __version__
from ._forests import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ._model import Model, Verification, load, merge
from ._tree import Tree
from ._unsupervised import IsolationForest, RandomTreesEmbedding

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "BudgetClassifier",
    "BudgetRegressor",
    "Candidate",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Error",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "IsolationForest",
    "Model",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RandomTreesEmbedding",
    "Tree",
    "Verification",
    "__version__",
    "convert",
    "load",
    "merge",
]
