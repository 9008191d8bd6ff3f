"""Markdown tables, and a description of the machine that the figures come from."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path

PACKAGES = {
    "scikit-learn": "scikit-learn",
    "onedal": "scikit-learn-intelex",
    "snapml": "snapml",
    "lightgbm": "lightgbm",
    "xgboost": "xgboost",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column holds names, the others figures."""
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def environment(sapwood_version: str, kernels: Iterable[str], peers: Iterable[str]) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    # xgboost-cpu is XGBoost without its GPU libraries.
    installed = {each.name.replace("_", "-").removesuffix("-cpu"): each.version for each in distributions()}
    return {
        "CPU": model[1] if model else platform.machine(),
        "cores": str(len(os.sched_getaffinity(0))),
        "sapwood": sapwood_version,
        "kernel": ", ".join(sorted(set(kernels))),
        **{PACKAGES[peer]: installed[PACKAGES[peer]] for peer in sorted(set(peers))},
    }


def footer(facts: dict[str, str], missing: Sequence[str]) -> str:
    text = "; ".join(f"{name}: {value}" for name, value in facts.items()) + "."
    return text + (f"\n\nData sets not found: {', '.join(missing)}." if missing else "")
