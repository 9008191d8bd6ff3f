"""The few lines that stand for a model in a terminal or a notebook."""

from collections.abc import Callable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator

if TYPE_CHECKING:
    from ._model import Model

_MOST_NAMES = 8
_LONGEST_NAME = 40


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def _short(name: object) -> str:
    text = str(name)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def _listed(names: Sequence[Any]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(map(_short, names[:_MOST_NAMES])) + (f" and {rest:,} more" if rest > 0 else "")


def one_line(model: "Model") -> str:
    parts = [model.kind, _count(model.n_trees, "tree"), _count(len(model.features), "feature")]
    if model.channels is not None:
        parts[-1] += f" from {_count(model.window or 0, 'sample')} of {_count(len(model.channels), 'channel')}"
    if len(model.classes):
        parts.append(_count(len(model.classes), "class"))
    elif model.task == "regress":
        parts.append(_count(len(model.targets), "output"))
    if (budget := model._file.budget) is not None:
        parts.append(f"at most {_count(budget[0], 'byte')} of flash")
    return f"<sapwood.Model: {', '.join(parts)}>"


def _facts(model: "Model") -> dict[str, str]:
    facts = {"Model": f"{model.kind}, {_count(model.n_trees, 'tree')}"}
    if model.targets:
        facts["Predicts"] = _listed(model.targets)
    if len(model.classes):
        facts["Classes"] = _listed(model.classes.tolist())
    if model.channels is not None:
        facts["Channels"] = _listed(model.channels)
        facts["Window"] = f"{model.window} samples, every {model.hop}" + (
            f", at {model.rate:g} Hz" if model.rate else ""
        )
    facts["Features"] = _listed(model.features)
    if (shares := model.feature_importances) is not None and shares.any():
        leading = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] > 0]
        facts["Most important"] = ", ".join(f"{_short(model.features[at])} ({shares[at]:.0%})" for at in leading)
    if (budget := model._file.budget) is not None:
        facts["Flash"] = f"at most {_count(budget[0], 'byte')}"
    facts["File"] = _count(len(model.to_bytes()), "byte")
    return facts


def html_table(model: "Model") -> str:
    # MathJax, which notebooks run on their outputs, would take the text between two dollar signs for a formula.
    rows = "".join(
        f'<tr><th style="text-align:left">{label}</th><td style="text-align:left">{escape(text)}</td></tr>'
        for label, text in _facts(model).items()
    )
    return f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'


class Summarised(BaseEstimator):
    """In a notebook, a fitted estimator shows its model below scikit-learn's diagram of its parameters."""

    @property
    def _repr_html_(self) -> Callable[[], str]:
        diagram = super()._repr_html_  # raises AttributeError under display="text"
        return lambda: str(diagram()) + self._model_html()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**kwargs)
        if "text/html" in bundle:
            bundle["text/html"] += self._model_html()
        return bundle

    def _model_html(self) -> str:
        return html_table(self.model_) if hasattr(self, "model_") else ""
