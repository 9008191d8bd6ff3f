"""What holds for every page: its examples have a test, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from manual_page import ROOT, examples_of

PAGES = sorted(str(path.relative_to(ROOT)) for where in (".", "data", "docs") for path in (ROOT / where).glob("*.md"))


def prose_of(path):
    return re.sub(r"^ *```.*?^ *```$", "", path.read_text(), flags=re.M | re.S)


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", prose_of(path), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_page_with_examples_has_a_test():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    assert [name for name in PAGES if examples_of(name) and f'mark.page("{name}")' not in tests] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [name for name in PAGES if name != "README.md" and f"]({name})" not in readme] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_a_file_and_a_heading(name):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(ROOT / name)):
        target = (ROOT / name).parent / file if file else ROOT / name
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"
