"""A test that is marked with a page gets it as `page`, and must use every example on it."""

import pytest
from manual_page import ROOT, Page


@pytest.fixture
def page(request, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    opened = Page(request.node.get_closest_marker("page").args[0])
    yield opened
    assert opened.left == [], "these examples were not run"
