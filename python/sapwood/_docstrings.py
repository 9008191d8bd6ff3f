"""The numpydoc sections of the estimators' docstrings, from one line of text for each parameter and attribute."""

import inspect
import textwrap
from collections.abc import Callable
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

#: By name: the type, a colon, and what it is.
_PARAMETERS = {
    "window": 'int or str: Its length, in samples or as a duration like "2.5s" or "500ms".',
    "hop": "int, str or None: From one window's start to the next, in the same way. None is half a window.",
    "rate": "float or None: Samples a second. None goes by the time.",
    "channels": "sequence of str or None: The columns to use. None is all that hold numbers and have no other role.",
    "flash": 'int, str or None: The most that the predictor may take, in bytes or like "32K". None is no budget.',
    "ram": "int, str or None: With `flash`, a bound on the predictor's state and stack.",
    "max_instructions": "int or None: With `flash`, a bound on one prediction, and for windows one hop of pushes.",
    "cpu": "str or path: With `flash`, what the predictor is compiled for, by name or as a description file.",
    "input": 'str: The type of the features in firmware: "float", "int32", "int16", "uint16", "int8" or "uint8".',
    "layout": '{"auto", "table", "if-else"}: With `flash`, the form of the generated trees. "auto" is the table.',
    "confidence": "bool: Whether the budget covers a classifier's NAME_predict_confidence too.",
    "metric": "str or None: What the search scores: accuracy, balanced_accuracy, f1, log_loss, r2 or mae. None is "
    "accuracy, or R2.",
    "kind": "str or None: As the command's ``--model``. None is a forest, or with `flash` the best kind found.",
    "fixed": "dict or None: The trees' parameters, by scikit-learn's names. A search keeps them.",
    "false_alarms": "float, str or None: The part of new normal rows or windows that may raise an alarm, like "
    '0.01 or "1%".',
    "normal": "label: With `false_alarms`, the class that is no alarm.",
    "n_estimators": "int: The trees, or boosting's stages.",
    "estimator": "decision tree or None: Sapwood's or scikit-learn's tree, whose parameters say how each one grows.",
    "criterion": "str: What a cut lowers: gini or entropy for classes, and squared_error, absolute_error or poisson "
    "for values.",
    "splitter": '{"best", "random"}: Whether a node tries every cut of a feature, or one at random.',
    "max_depth": "int or None: The most levels of splits.",
    "max_leaf_nodes": "int or None: The most leaves in a tree. The leaf that gains most is then split first.",
    "min_samples_split": "int or float: The fewest rows in a node that splits, as a count or a fraction of all.",
    "min_samples_leaf": "int or float: The fewest rows in a leaf, as a count or a fraction of all.",
    "min_weight_fraction_leaf": "float: The least part of a tree's weight in a leaf.",
    "min_impurity_decrease": "float: The least fall in impurity, times the node's part of the weight, for a split.",
    "max_features": 'int, float, {"sqrt", "log2"} or None: The features that a node draws: a count, a fraction, a '
    "function of their number, or all.",
    "ccp_alpha": "float: Prunes the subtrees whose splits gain no more than this each.",
    "max_bins": "int or None: Cuts only between at most this many groups of a feature's values. None tries every cut.",
    "monotonic_cst": "sequence, dict or None: For each feature, or by name, 1 if the prediction may only rise with it, "
    "-1 if it may only fall, and otherwise 0. It needs one output, or two classes, of which it is for the second.",
    "class_weight": 'dict, "balanced" or None: Multiplies the weights of each class\'s rows. Forests also take '
    '"balanced_subsample", which balances each tree\'s own draw.',
    "voting": '{"soft", "hard"}: Whether a leaf keeps its class fractions, or only its heaviest class.',
    "leaf_bits": "int or None: The precision of a leaf. None is 16 bits, or float32 in regression.",
    "bootstrap": "bool: Whether each tree draws its rows with replacement.",
    "max_samples": "int, float or None: The draws of a bootstrap, as a count or a multiple of the rows.",
    "oob_score": "bool or callable: Whether to predict each row with the trees that left it out, and score that: by "
    "accuracy or R2, or by ``oob_score(y_true, y_predicted)``. It needs `bootstrap`.",
    "first_tree": "int: The number of the first tree, to train a forest in parts that `merge` joins.",
    "warm_start": "bool: Whether `fit` keeps the trees so far, and adds more up to `n_estimators`.",
    "learning_rate": "float: Shrinks each stage.",
    "subsample": "float: The part of the rows that each stage draws, without replacement.",
    "init": "None: Only None: boosting starts from the best constant.",
    "alpha": "float: The quantile of the huber and quantile losses.",
    "second_order": "bool: Whether cuts are scored with the loss's curvature, as in LightGBM and XGBoost.",
    "l2_regularization": "float: Is added to each leaf's curvature, and implies second-order gains.",
    "n_iter_no_change": "int or None: Stops after this many stages with no better validation loss, and keeps the "
    "stages up to the best.",
    "validation_fraction": "float: The part of the rows that is held out for that, unless `fit` gets `X_val`.",
    "tol": "float: The relative fall in validation loss that counts as better.",
    "contamination": 'float or "auto": The part of the training rows to call outliers. With "auto", they are those '
    "whose anomaly score is over 0.5.",
    "sparse_output": "bool: Whether `transform` gives a sparse matrix.",
    "categorical_features": 'sequence or "from_dtype": Columns to treat as categories besides those of a categorical '
    "or text type: names, positions or a mask.",
    "random_state": "int, RandomState or None: Keys every random draw. A whole number is the command's ``--seed``.",
    "n_jobs": "int or None: Threads. None is what joblib is configured for, or else all cores; -1 is all cores, and -2 "
    "all but one. No result depends on it.",
    "memory": 'int, str or None: A cap on the workspace, in bytes or like "64M". None is half of the spare memory. No '
    "result depends on it.",
    "verbose": "int: 0 shows one line of progress in a terminal or notebook once a fit has taken 2 s; 1 logs to "
    "standard error, with at most a line for each tenth and one at the end; -1 shows nothing.",
}

_ATTRIBUTES = {
    "model_": "Model: What was trained, as `save` writes it.",
    "n_features_in_": "int: The features that `fit` saw.",
    "feature_names_in_": "ndarray of shape (n_features,): Their names, if X had text for all of them.",
    "feature_importances_": "ndarray of shape (n_features,): Each feature's share of the fall in impurity.",
    "classes_": "ndarray of shape (n_classes,): The labels, in the order of `predict_proba`'s columns.",
    "n_classes_": "int: Their number.",
    "n_outputs_": "int: The columns of y.",
    "max_features_": "int: The features that a node draws.",
    "tree_": "FittedTree: The nodes, with the arrays and methods of scikit-learn's `tree_`.",
    "estimator_": "decision tree: An unfitted tree with the parameters of the trees.",
    "estimators_": "list of decision trees: The trees, as fitted estimators. The ensemble does not depend on them.",
    "estimators_samples_": "list of ndarray: For each tree, the rows that it drew, with repeats, in rising order.",
    "estimators_features_": "list of ndarray: For each tree, the columns that it takes.",
    "estimator_weights_": "ndarray of shape (n_estimators_,): Each tree's weight in the vote or the median.",
    "n_estimators_": "int: The stages kept, which are fewer than `n_estimators` if training stopped early.",
    "n_trees_per_iteration_": "int: The trees in a stage: one, or with more than two classes one for each.",
    "oob_score_": "float: With `oob_score`, the score over the rows that some tree left out.",
    "oob_decision_function_": "ndarray of shape (n_samples, n_classes): With `oob_score`, each training row's "
    "probabilities from the trees that left it out. NaN if none did.",
    "oob_prediction_": "ndarray of shape (n_samples,) or (n_samples, n_outputs): With `oob_score`, each training row's "
    "prediction from the trees that left it out. NaN if none did.",
    "train_score_": "ndarray of shape (n_estimators_,): The loss after each stage, on the rows that it drew.",
    "oob_scores_": "ndarray of shape (n_estimators_,): With `subsample` below 1, the same on the rows left out.",
    "oob_improvement_": "ndarray of shape (n_estimators_,): How far each of those is below the one before.",
    "max_samples_": "int: The rows that a tree draws.",
    "flash_bytes_": "int: After a search, an upper bound on the predictor's flash.",
    "validation_score_": "float: After a search, the chosen model's score on held-out data.",
    "candidates_": "list of Candidate: After a search, the models that it scored.",
    "false_alarms_": "float: With `false_alarms`, the part of held-out normal rows or windows that raises an alarm.",
    "recall_": "float or None: The same, of the other held-out ones. None if there were none.",
    "offset_": "float: `decision_function` is `score_samples` less this.",
}


def _entry(name: str, text: str, default: str = "") -> str:
    kind, _, meaning = text.partition(": ")
    return f"{name} : {kind}{default}\n" + textwrap.fill(meaning, 88, initial_indent="    ", subsequent_indent="    ")


def documented(**own: str) -> Callable[[_Class], _Class]:
    """Adds the sections to a class's docstring. `own` has the texts that are particular to it.

    Its attributes are its properties whose names end in an underscore, and those that it lists in `_attributes`.
    """

    def add_sections(cls: _Class) -> _Class:
        texts = _PARAMETERS | _ATTRIBUTES | own
        given = inspect.signature(cls).parameters
        # What may be passed by position comes first, and the rest as in the table.
        order = {name: at for at, name in enumerate(own | _PARAMETERS)}
        names = sorted(given, key=lambda name: (given[name].kind, order[name]))
        parameters = [_entry(name, texts[name], f", default={given[name].default!r}") for name in names]
        held = {"model_", *getattr(cls, "_attributes", ())}
        if "window" not in given:
            held |= {"n_features_in_", "feature_names_in_"}
        held.update(name for name in dir(cls) if name.endswith("_") and not name.startswith("_"))
        attributes = [_entry(name, texts[name]) for name in sorted(held, key=list(texts).index)]
        sections = ["", "Parameters", "-" * 10, *parameters, "", "Attributes", "-" * 10, *attributes, ""]
        cls.__doc__ = "\n".join([inspect.cleandoc(cls.__doc__ or ""), *sections])
        return cls

    return add_sections
