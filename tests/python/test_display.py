"""Summaries, progress and docstrings."""

import inspect
import io
import itertools
import re
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone

import sapwood
from sapwood import _progress

X = pd.DataFrame({"<script>a</script>": np.arange(90.0), "b": np.arange(90) % 7})
Y = np.repeat(["<b>", "&", "c"], 30)


@pytest.mark.parametrize(
    "estimator",
    [sapwood.DecisionTreeClassifier(), sapwood.BudgetClassifier("1K", kind="tree"), sapwood.WindowClassifier(8)],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_notebook_shows_the_model_with_names_as_text(estimator):
    estimator = clone(estimator)
    assert "Predicts" not in estimator._repr_html_()
    model = estimator.fit(X, Y).model_
    table = model._repr_html_()
    assert "&lt;script&gt;a" in table and "&amp;, &lt;b&gt;, c" in table and "<script>" not in table
    assert estimator._repr_html_().endswith(table) and estimator._repr_mimebundle_()["text/html"].endswith(table)
    assert re.fullmatch(r"<sapwood.Model: \w+, \d+ trees?, .*3 classes.*>", repr(model))
    with sklearn.config_context(display="text"):
        assert not hasattr(estimator, "_repr_html_") and "text/html" not in estimator._repr_mimebundle_()


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


def shown(monkeypatch, stream, verbose, kind, seconds):
    """The output of a fit of 30 trees in 3 classes, each third of which takes `seconds`."""
    now = [0]
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(_progress, "monotonic", lambda: now[0])
    with _progress.progress(verbose, kind, 3) as report:
        for done in (9, 21, 30) if report else ():
            now[0] += seconds
            report(done, 30)
    return stream.getvalue()


def test_progress(monkeypatch):
    for stream in Terminal, Notebook:
        lines = shown(monkeypatch, stream(), 0, "boost", 1).split("\r")
        assert lines == ["", "sapwood: 7 of 10 stages, 2 s", "sapwood: 10 of 10 stages, 3 s", " " * 29, ""]
        assert shown(monkeypatch, stream(), 0, "boost", 0.1) == shown(monkeypatch, stream(), -1, "boost", 9) == ""
    assert shown(monkeypatch, io.StringIO(), 0, "forest", 9) == ""
    assert shown(monkeypatch, io.StringIO(), 1, "forest", 0).startswith("sapwood: 9 of 30 trees, 0 s\n")


@pytest.mark.parametrize("verbose", [None, "yes", 0.5])
def test_verbose_is_a_whole_number(verbose):
    with pytest.raises(sapwood.Error, match=f"verbose is {verbose!r}, but must be a whole number"):
        sapwood.DecisionTreeClassifier(verbose=verbose).fit(X, Y)


@pytest.mark.parametrize("verbose", [1, 2, True, np.True_])
def test_even_a_quick_fit_logs_its_end(verbose, capsys):
    sapwood.DecisionTreeClassifier(verbose=verbose).fit(X, Y)
    assert re.search(r"sapwood: done in [\d.]+ s\n$", capsys.readouterr().err)


def test_a_fit_reports(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(_progress, "monotonic", itertools.count(step=5).__next__)
    sapwood.BudgetClassifier("1K", kind="tree").fit(X, Y)
    assert " candidates, about " in sys.stderr.getvalue() and sys.stderr.getvalue().endswith(" \r")


def parameters_of(function):
    return {name for name in inspect.signature(function).parameters if name != "self" and not name.startswith("_")}


@pytest.mark.parametrize("name", sorted(set(sapwood.__all__) - {"Error", "Model", "__version__"}))
def test_every_parameter_is_documented(name):
    public = getattr(sapwood, name)
    entries = re.findall(r"^(?:\*\*(\w+)|(\w+(?:, \w+)*) : .*)\n {4}\S", inspect.getdoc(public), re.MULTILINE)
    documented = {word for entry in entries for word in "".join(entry).split(", ")}
    assert parameters_of(public) <= documented


@pytest.mark.parametrize(
    "name", [name for name in dir(sapwood.Model) if not name.startswith("_") and name != "training"]
)
def test_every_member_of_a_model_is_documented(name):
    member = getattr(sapwood.Model, name)
    assert member.__doc__
    if callable(member):
        assert parameters_of(member) - {"X"} <= set(re.findall(r"`(\w+)`", member.__doc__))
