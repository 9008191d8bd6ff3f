"""The pages on the command, training, evaluation and alarms."""

import json
import re
from pathlib import Path

import pytest
from manual_page import COMMAND, ROOT, Page

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
NO_MISMATCH = re.compile(r"^mismatches +0$", re.M)


def sections_of_the_command_page():
    introduction, *sections = re.split(r"^## ", (ROOT / "docs/command.md").read_text(), flags=re.M)
    return {"": introduction} | dict(section.split("\n", 1) for section in sections)


@pytest.fixture(scope="module")
def options_in_help():
    """By subcommand, where "" is the command itself."""
    shell = Page("docs/command.md").shell
    subcommands = re.findall(r"^  (\w+)  ", shell(f"{COMMAND} --help"), re.M)
    declared = re.compile(r"^  (?:-\w,)?(--[\w-]+)", re.M)
    return {name: set(declared.findall(shell(f"{COMMAND} {name} --help"))) for name in ["", *subcommands]}


def test_each_subcommand_has_a_section_that_names_its_options(options_in_help):
    sections = sections_of_the_command_page()
    sections["plan"] += sections["train"].partition("### Parameters")[2]
    assert sections.keys() - {"Conventions"} == options_in_help.keys()
    for name, options in options_in_help.items():
        named = OPTION.findall(sections[""].partition("|")[0] + sections["Conventions"] + sections[name])
        assert options - set(named) == set(), name


def test_the_shared_options_are_taken_by_the_subcommands_listed(options_in_help):
    for option in ("--json", "--threads"):
        row = re.search(rf"^\| `{option}.*?\|(.*?)\|", sections_of_the_command_page()["Conventions"], re.M)
        assert set(re.findall(r"\w+", row[1])) == {name for name in options_in_help if option in options_in_help[name]}


# The other pages also name the options of compilers and scripts.
PAGES_ON_THE_COMMAND = [
    *("command", "estimators", "evaluation", "report", "alarms", "flash-budget", "budget-search", "tutorial"),
    *("recordings", "window-features", "windows", "layouts", "model-description", "convert", "python", "python-files"),
]


@pytest.mark.parametrize("name", PAGES_ON_THE_COMMAND)
def test_each_option_that_a_page_names_exists(name, options_in_help):
    named = OPTION.findall((ROOT / f"docs/{name}.md").read_text())
    assert set(named) - set().union(*options_in_help.values()) == set()


def inspect(page, model):
    return json.loads(page.shell(f"sapwood inspect {model} --json"))


@pytest.mark.page("docs/command.md")
def test_command(page):
    page.run_shell("train")
    page.run_shell("--continue")
    assert len(inspect(page, "soil30.sapwood")["trees"]) == 30

    page.run_shell("predict")
    header, *rows = Path("probabilities.csv").read_text().splitlines()
    assert (header.split(","), len(rows)) == (inspect(page, "soil.sapwood")["classes"], 6435)

    assert "max_depth=8" in page.run_shell("inspect")
    assert Path("tree.dot").read_text().startswith("digraph")
    page.run_shell("generate")
    assert "soil_predict" in Path("soil.h").read_text()
    assert NO_MISMATCH.search(page.run_shell("verify"))

    page.run_shell("merge")
    page.shell("sapwood train data/satellite.csv --target soil --n-estimators 20 -o one.sapwood")
    assert Path("all.sapwood").read_bytes() == Path("one.sapwood").read_bytes()
    page.shows(page.run_shell("plan"))


@pytest.mark.page("docs/estimators.md")
def test_estimators(page):
    assert "boost: 60 trees" in page.run_shell()


@pytest.mark.page("docs/evaluation.md")
def test_evaluation(page):
    page.shows(page.run_shell("eval"))
    page.shows(page.run_shell("--cv"))
    assert "cross-validation, on 178 held-out rows" in page.run_python()
    assert page.names["evaluation"].accuracy > 2 * page.names["evaluation"].baseline_accuracy


@pytest.mark.page("docs/report.md")
def test_report(page):
    page.run_shell()
    html = Path("shoulder.html").read_text()
    assert ("Confusion matrix" in html, "<script" in html) == (True, False)


@pytest.mark.page("docs/flash-budget.md")
def test_flash_budget(page):
    printed = page.run_shell("--flash")
    page.shows(printed)
    assert NO_MISMATCH.search(printed)
    assert int(re.search(r"^flash +(\d+) bytes, for", printed, re.M)[1]) <= 1024
    page.names_benchmarks("budgets")


@pytest.mark.page("docs/alarms.md")
def test_alarms(page):
    page.shows(page.run_shell("--normal"))
    scores = dict(re.findall(r"^(recall|false alarms) +([\d.]+)%", page.run_shell("isolation"), re.M))
    assert float(scores["recall"]) > 50
    assert float(scores["false alarms"]) < 3

    page.run_python()
    assert 0.03 < page.names["model"].false_alarms_ <= 0.05
    assert 0.005 < page.names["detector"].false_alarms_ <= 0.01
    page.names_benchmarks("alarms")


@pytest.mark.page("docs/scores.md")
def test_scores(page):
    page.names_benchmarks("scores")
    page.names_benchmarks("scores --kinds")
