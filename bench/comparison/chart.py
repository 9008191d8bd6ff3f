"""The training benchmarks' charts, as SVG."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

GREEN = "#3a7d44"


def _save(figure: Figure, path: Path) -> None:
    """The same figures give the same file, whose text stays text."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "sapwood"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})


def draw_ratios(groups: Mapping[str, Mapping[str, float]], path: Path) -> None:
    """`groups` maps a heading to each data set's ratio."""
    heights = [len(bars) + 1 for bars in groups.values()]
    figure = Figure(figsize=(8, 0.2 * sum(heights) + 0.3 * len(heights)), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (heading, bars) in zip(panels, groups.items(), strict=True):
        axes.bar_label(axes.barh(list(bars), list(bars.values()), color=GREEN), fmt="{:.1f}\u00d7", padding=3)
        axes.set_title(heading, loc="left", fontsize="medium", fontweight="bold")
        axes.invert_yaxis()
        axes.xaxis.set_visible(False)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    _save(figure, path)


def draw_curves(curves: Mapping[str, Sequence[tuple[int, float]]], tables: Mapping[str, int], path: Path) -> None:
    """For each data set, `curves` has pairs of a workspace's bytes and a ratio, and `tables` the table's bytes."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        (line,) = axes.plot([size / 1024 for size, _ in points], [ratio for _, ratio in points], "o-", label=name)
        axes.axvline(tables[name] / 1024, color=line.get_color(), linestyle=":", label=f"{name}: the table's size")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="Workspace, KiB", ylabel="Times faster than scikit-learn", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    _save(figure, path)
