"""Two jobs on a Dask cluster: a parameter search, and one forest trained in parts. Here the cluster is local."""

from typing import Any

import joblib
from dask.distributed import Client, LocalCluster
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV

import sapwood


def search(X: Any, y: Any) -> GridSearchCV:
    """Each fit is a task. joblib sends them to the client that is open."""
    grid = {"max_depth": [4, None], "max_features": ["sqrt", 0.3]}
    with joblib.parallel_config(backend="dask"):
        return GridSearchCV(sapwood.RandomForestClassifier(30, random_state=0), grid, cv=3, n_jobs=-1).fit(X, y)


def train_in_parts(client: Client, forest: Any, X: Any, y: Any, trees_a_part: int) -> sapwood.Model:
    """Every worker gets all rows, and a range of tree numbers. The forest needs a whole number for its random_state."""
    data = client.scatter([X, y], broadcast=True)
    parts = []
    for first in range(0, forest.n_estimators, trees_a_part):
        part = clone(forest).set_params(first_tree=first, n_estimators=min(trees_a_part, forest.n_estimators - first))
        parts.append(client.submit(part.fit, *data))
    return sapwood.merge(client.gather(parts))


def main() -> None:
    X, y = load_digits(return_X_y=True)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        best = search(X, y).best_params_
        print("best parameters:", best)
        forest = sapwood.RandomForestClassifier(100, random_state=0, **best)
        merged = train_in_parts(client, forest, X, y, trees_a_part=25)
    print("same bytes as a single run:", merged.to_bytes() == forest.fit(X, y).model_.to_bytes())


if __name__ == "__main__":
    main()
