"""Decision trees and ensembles under scikit-learn's names, which compile to standalone C and C++."""

from ._alarms import AlarmClassifier, AnomalyDetector
from ._boosting import AdaBoostClassifier, AdaBoostRegressor, GradientBoostingClassifier, GradientBoostingRegressor
from ._budget import BudgetClassifier, BudgetRegressor, Candidate
from ._convert import convert
from ._core import Error
from ._core import version as __version__
from ._cross_validation import CrossValidation, cross_validate
from ._decision_trees import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier, ExtraTreeRegressor
from ._evaluation import Evaluation
from ._files import Dataset
from ._forests import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ._model import Model, Training, load, merge
from ._plan import Plan, plan
from ._predictor import Verification
from ._reading import read_recordings, read_table
from ._recordings import Recordings, Windows
from ._tree import Tree
from ._unsupervised import IsolationForest, RandomTreesEmbedding
from ._windows import WindowClassifier, WindowEmbedding, WindowIsolationForest, WindowRegressor

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "AlarmClassifier",
    "AnomalyDetector",
    "BudgetClassifier",
    "BudgetRegressor",
    "Candidate",
    "CrossValidation",
    "Dataset",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Error",
    "Evaluation",
    "ExtraTreeClassifier",
    "ExtraTreeRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "IsolationForest",
    "Model",
    "Plan",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RandomTreesEmbedding",
    "Recordings",
    "Training",
    "Tree",
    "Verification",
    "WindowClassifier",
    "WindowEmbedding",
    "WindowIsolationForest",
    "WindowRegressor",
    "Windows",
    "__version__",
    "convert",
    "cross_validate",
    "load",
    "merge",
    "plan",
    "read_recordings",
    "read_table",
]
