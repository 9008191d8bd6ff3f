"""Runs the command that the environment variable SAPWOOD names, with arguments that are split at spaces."""

import json
import os
import subprocess


def run(command):
    return subprocess.run([os.environ["SAPWOOD"], *command.split()], capture_output=True, text=True, check=False)


def sapwood(command):
    """Returns the standard output. The command must succeed."""
    result = run(command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def answer(command):
    return json.loads(sapwood(command + " --json"))
