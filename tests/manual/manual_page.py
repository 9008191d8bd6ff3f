"""Runs the fenced examples of one page of the manual, as they stand there."""

import contextlib
import io
import os
import re
import subprocess
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = Path(os.environ["SAPWOOD"]).resolve()
COMPILERS = {"c": ["cc", "-std=c99"], "cpp": ["c++", "-std=c++17"]}


def examples_of(name):
    """Pairs of a language and a text. A block with no language is what a command prints."""
    fenced = re.findall(r"^( *)```(\w*)\n(.*?)^\1```$", (ROOT / name).read_text(), re.M | re.S)
    return [(language, textwrap.dedent(text)) for _, language, text in fenced]


class Page:
    """Works in the current folder, where `data` is the checkout's."""

    def __init__(self, name):
        self.left = examples_of(name)
        # What the page's Python examples have defined so far.
        self.names = {"__name__": "__main__"}

    def take(self, language, holding=""):
        """The first example in that language that has not been taken yet, and holds that text."""
        found = [each for each in self.left if each[0] == language and holding in each[1]]
        assert found, f"no ```{language} example with {holding!r} is left"
        self.left.remove(found[0])
        return found[0][1]

    def shell(self, script, stdin=None):
        """Returns the standard output. Any command that fails fails the test."""
        path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        environment = {**os.environ, "PATH": path}
        return subprocess.run(
            command, input=stdin, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def run_shell(self, holding=""):
        return self.shell(self.take("sh", holding))

    def run_python(self, holding=""):
        """Returns what it prints."""
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(self.take("python", holding), self.names)
        return printed.getvalue()

    def run_program(self, language, source, stdin=None):
        """Compiles C or C++ that was made from examples, links it with the runtime, and returns what it prints."""
        Path(f"example.{language}").write_text(source)
        runtime = [f"-I{ROOT}/runtime/include", COMMAND.parent / "runtime" / "libsapwood_runtime.a"]
        flags = ["-Wall", "-Werror", f"-I{ROOT}/examples/data"]
        subprocess.run([*COMPILERS[language], *flags, f"example.{language}", *runtime, "-o", "example"], check=True)
        return self.shell("./example", stdin)

    def shows(self, printed, holding=""):
        """Checks a block of output against what was printed. A line of three dots stands for any lines."""
        parts = re.split(r"^\.\.\.\n", self.take("", holding), flags=re.M)
        assert re.search("(.*\n)*".join(map(re.escape, parts)), printed), printed

    def is_in(self, file, language, holding=""):
        """For an example that another test runs from `file`: each of its lines stands there, but for comments."""
        text = " ".join((ROOT / file).read_text().split())
        for line in self.take(language, holding).splitlines():
            assert " ".join(re.sub(r"\s+(#|//) .*", "", line).split()) in text, f"{file} lacks: {line}"

    def names_benchmarks(self, holding=""):
        """The comparisons need their peers and take minutes, so only their names and options are checked."""
        for line in self.take("sh", f"scripts/bench {holding}").splitlines():
            script, name, *arguments = line.partition("#")[0].split()
            assert script == "scripts/bench"
            if name == "micro":
                sources, words = (ROOT / "bench").glob("*.cpp"), re.findall(r"--benchmark_filter=(\w+)", line)
            else:
                sources = [ROOT / "bench" / f"compare_{name}.py", *(ROOT / "bench" / "comparison").glob("*.py")]
                words = [argument for argument in arguments if re.fullmatch("[a-z-]+", argument)]
            text = "".join(source.read_text() for source in sources)
            assert [word for word in words if not re.search(f'["(]{word}', text)] == [], line
