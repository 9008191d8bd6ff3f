"""Where the environment variable CI is set, a test that is skipped fails."""

import os

import pytest

# Without it, scikit-learn skips its check of array inputs. SciPy reads it when it is imported.
os.environ.setdefault("SCIPY_ARRAY_API", "1")
# Other libraries' threads otherwise spin while they wait, which is very slow beside a compiler.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def fail_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI must run every test, but this one was not. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
