"""Prints each model kind's test score beside scikit-learn's, at their defaults, as Markdown.

Example: scripts/bench scores --kinds forest boost
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import mean, stdev

import numpy as np
from sklearn import ensemble, tree
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.parallel import Parallel, delayed

from comparison import datasets, report
from comparison.command import Sapwood, add_common_options
from comparison.datasets import Array, Data

SUPERVISED = {
    "tree": (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor),
    "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
    "extra-trees": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
    "boost": (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor),
    "adaboost": (ensemble.AdaBoostClassifier, ensemble.AdaBoostRegressor),
}
# The data sets that each kind is compared on by default. scikit-learn needs minutes to boost on some of the others.
KINDS = {
    "tree": ["letter", "satellite", "shuttle", "spam", "housing", "diamonds"],
    "forest": ["letter", "satellite", "shuttle", "spam", "housing"],
    "extra-trees": ["satellite", "spam", "housing"],
    "boost": ["satellite", "spam", "housing"],
    "adaboost": ["satellite", "spam", "housing"],
    "embedding": ["satellite", "housing"],
    "isolation": ["satellite", "shuttle", "spam"],
}
METHOD = """Mean ± standard deviation of {seeds} seeds. Scores are test accuracy or R2.
An embedding's is that of a ridge model on its one-hot leaves.
An isolation forest's is the area under the ROC curve for finding the rarest class."""


def embedding_score(data: Data, train_leaves: Array, test_leaves: Array) -> float:
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), RidgeClassifier() if data.classify else Ridge())
    return float(model.fit(train_leaves, data.y_train).score(test_leaves, data.y_test))


def isolation_score(data: Data, anomaly_scores: Array) -> float:
    labels, counts = np.unique(data.y_test, return_counts=True)
    return float(roc_auc_score(data.y_test == labels[counts.argmin()], anomaly_scores))


def scikit_learn_score(kind: str, data: Data, seed: int) -> float:
    if kind == "embedding":
        model = ensemble.RandomTreesEmbedding(random_state=seed).fit(data.x_train)
        return embedding_score(data, model.apply(data.x_train), model.apply(data.x_test))
    if kind == "isolation":
        model = ensemble.IsolationForest(random_state=seed).fit(data.x_train)
        return isolation_score(data, -model.score_samples(data.x_test))
    model = SUPERVISED[kind][0 if data.classify else 1](random_state=seed)
    return float(model.fit(data.x_train, data.y_train).score(data.x_test, data.y_test))


def sapwood_score(command: Sapwood, kind: str, data: Data) -> float:
    """Of the model that `command` trained last."""
    if kind == "embedding":
        return embedding_score(data, *(command.predict(data, part, "--leaves") for part in ("train", "test")))
    if kind == "isolation":
        return isolation_score(data, command.predict(data, "test", "--scores")[:, 0])
    return command.score(data)


def compare(command: Sapwood, kind: str, data: Data, seeds: int, kernels: set[str]) -> list[str]:
    print(f"{kind}: {data.name}", file=sys.stderr)
    ours = []
    for seed in range(seeds):
        kernels.add(command.train(data, ["--model", kind, "--seed", str(seed)], kind in SUPERVISED)["kernel"])
        ours.append(sapwood_score(command, kind, data))
    theirs = Parallel(n_jobs=-1)(delayed(scikit_learn_score)(kind, data, seed) for seed in range(seeds))
    spreads = [f"{mean(scores):.4f} ± {stdev(scores):.4f}" for scores in (ours, theirs)]
    return [f"{kind}, {data.name}", *spreads, f"{mean(ours) - mean(theirs):+.4f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS), help="default: all")
    parser.add_argument("--sets", nargs="+", choices=list(datasets.TARGETS), help="default: a few for each kind")
    parser.add_argument("--seeds", type=int, default=5, help="default: 5")
    arguments = parser.parse_args()
    if arguments.seeds < 2:
        parser.error("a spread needs at least 2 seeds")

    pairs = [(kind, name) for kind in arguments.kinds for name in arguments.sets or KINDS[kind]]
    loaded = {name: datasets.load(name, arguments.data) for name in sorted({name for _, name in pairs})}
    kernels: set[str] = set()
    with tempfile.TemporaryDirectory() as scratch:
        command = Sapwood(arguments.sapwood, Path(scratch))
        rows = [
            compare(command, kind, data, arguments.seeds, kernels)
            for kind, name in pairs
            if (data := loaded[name]) and (data.classify or kind != "isolation")
        ]
        facts = report.environment(command.version(), kernels, ["scikit-learn"])
    print(report.table(["Kind, data", "sapwood", "scikit-learn", "Difference"], rows), end="\n\n")
    print(METHOD.format(seeds=arguments.seeds))
    print(report.footer(facts, [name for name, data in loaded.items() if data is None]))


if __name__ == "__main__":
    main()
