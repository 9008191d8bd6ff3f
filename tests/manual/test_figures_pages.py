"""The pages on speed and on limits."""

import re

import pytest


@pytest.mark.page("docs/benchmarks-training.md")
def test_training_speed(page):
    page.names_benchmarks("training")
    page.names_benchmarks("micro")


@pytest.mark.page("docs/benchmarks-prediction.md")
def test_prediction_speed(page):
    page.names_benchmarks("prediction")
    page.names_benchmarks("micro")


@pytest.mark.page("docs/limits.md")
def test_a_large_table_takes_less_memory_than_its_text(page):
    printed = page.shell("exec 2>&1\n" + page.take("sh") + "wc -c big.csv; rm big.csv")
    assert re.search(r"^rows +1000000$", printed, re.M)
    kibibytes = int(re.search(r"Maximum resident set size \(kbytes\): (\d+)", printed)[1])
    assert 1024 * kibibytes < int(printed.split()[-2])
