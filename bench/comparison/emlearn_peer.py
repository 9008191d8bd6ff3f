"""Gives sapwood's trees to emlearn, and measures the C that it writes."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import emlearn
import numpy as np

from .datasets import Array

# The predeclaration makes emlearn's function part of `predict`, so that the adapter costs it no call.
SOURCE = """#include <stdint.h>
static inline __attribute__((always_inline)) int32_t peer_predict(const {type} *, int32_t);
{code}
int32_t predict(const void *row) {{ return peer_predict(row, {features}); }}
"""


@dataclass(frozen=True)
class Export:
    method: str
    input: str
    soft: bool = False
    # With predict_proba in the file each tree has two callers, so GCC keeps it a function: smaller, and slower.
    proba: bool = False


class RandomForestClassifier:
    """The attributes that emlearn reads from scikit-learn's class, which it knows by name."""

    def __init__(self, model: dict[str, Any], integers: bool) -> None:
        shape = {"n_features_in_": len(model["features"]), "n_classes_": len(model["classes"])}
        self.estimators_ = [SimpleNamespace(tree_=_tree(tree, integers), **shape) for tree in model["trees"]]


def _tree(arrays: dict[str, Any], integers: bool) -> SimpleNamespace:
    threshold = np.array(arrays["threshold"], dtype=float)
    count = len(threshold)
    return SimpleNamespace(
        node_count=count,
        children_left=arrays["children_left"],
        children_right=arrays["children_right"],
        feature=arrays["feature"],
        # emlearn tests x < t, where the trees mean x <= t. For whole numbers, these thresholds make the two agree.
        threshold=np.floor(threshold) + (1 if integers else 0.5),
        value=np.array(arrays["value"]).reshape(count, 1, -1),
    )


def measure(tool: Path, scratch: Path, model: dict[str, Any], export: Export, cpu: str, rows: Array) -> dict[str, Any]:
    """Returns the figures of `sapwood verify`, and the class numbers as `labels`. The rows are whole numbers."""
    integers = export.input != "float"
    c_type = f"{export.input}_t" if integers else "float"
    forest = RandomForestClassifier(model, integers)
    converted = emlearn.trees.Wrapper(forest, export.method, dtype=c_type, leaf_bits=8 if export.soft else 0)
    source, rows_file = scratch / "peer.c", scratch / "rows.bin"
    code = converted.save(name="peer", include_proba=export.proba)
    source.write_text(SOURCE.format(type=c_type, code=code, features=rows.shape[1]))
    typed = rows.astype(export.input if integers else np.float32)
    typed.tofile(rows_file)
    command: list[str | Path] = [tool, cpu, source, rows_file, str(typed[0].nbytes), f"-I{emlearn.includedir}"]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))
