"""Hands a sapwood model's trees to TL2cgen, in float32 throughout, which suits it best."""

from pathlib import Path
from typing import Any

import numpy as np
import tl2cgen
import treelite
from treelite.model_builder import Metadata, ModelBuilder, PostProcessorFunc, TreeAnnotation

from .datasets import Array


def n_scores(model: dict[str, Any]) -> int:
    return len(model["base"] if model["kind"] == "boost" else model["trees"][0]["value"][0])


def _add_tree(builder: Any, tree: dict[str, Any]) -> None:
    builder.start_tree()
    for node, value in enumerate(tree["value"]):
        builder.start_node(node)
        if tree["children_left"][node] < 0:
            builder.leaf(value if len(value) > 1 else value[0])
        else:
            builder.numerical_test(
                tree["feature"][node],
                tree["threshold"][node],
                default_left=bool(tree["missing_go_to_left"][node]),
                opname="<=",
                left_child_key=tree["children_left"][node],
                right_child_key=tree["children_right"][node],
            )
        builder.end_node()
    builder.end_tree()


def to_treelite(model: dict[str, Any]) -> treelite.Model:
    """`model` is the output of `sapwood inspect --json`. The result gives raw scores."""
    trees, width, forest = model["trees"], n_scores(model), model["kind"] != "boost"
    leaf_width = width if forest else 1
    builder = ModelBuilder(
        threshold_type="float32",
        leaf_output_type="float32",
        metadata=Metadata(
            num_feature=len(model["features"]),
            task_type="kMultiClf" if width > 1 else "kRegressor",
            average_tree_output=forest,
            num_target=1,
            num_class=[width],
            leaf_vector_shape=(1, leaf_width),
        ),
        tree_annotation=TreeAnnotation(
            num_tree=len(trees),
            target_id=[0] * len(trees),
            class_id=[-1 if leaf_width > 1 else tree.get("output", 0) for tree in trees],
        ),
        postprocessor=PostProcessorFunc(name="identity_multiclass" if width > 1 else "identity"),
        base_scores=model.get("base", [0.0] * width),
    )
    for tree in trees:
        _add_tree(builder, tree)
    return builder.commit()


def write_sources(model: dict[str, Any], training_rows: Array, folder: Path) -> None:
    """Writes the folders `plain` and `quantize`, both with branches annotated from the training rows."""
    converted = to_treelite(model)
    annotation = folder / "annotation.json"
    tl2cgen.annotate_branch(converted, tl2cgen.DMatrix(np.ascontiguousarray(training_rows)), annotation, nthread=1)
    for name, quantize in (("plain", 0), ("quantize", 1)):
        tl2cgen.generate_c_code(converted, folder / name, {"annotate_in": str(annotation), "quantize": quantize})
