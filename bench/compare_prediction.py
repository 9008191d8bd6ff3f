"""Times the generated `vector` layout beside TL2cgen on the same trees, and prints Markdown.

Example: scripts/bench prediction
"""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from comparison import datasets, report, tl2cgen_peer
from comparison.command import Sapwood, add_common_options
from comparison.datasets import Array, Data

SETS = ["housing", "satellite", "spam"]
KINDS = {
    "boost": ["--model", "boost", "--n-estimators", "100", "--max-depth", "6"],
    "forest": ["--model", "forest", "--n-estimators", "30", "--max-depth", "10"],
}
# Test rows, drawn at random: millions of branches, which no branch predictor can learn.
N_ROWS = 8192
BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Result:
    name: str
    score: float
    # Nanoseconds a row.
    plain: float
    quantize: float
    one_row: float
    batch: float
    # Rows that differ from the runtime's answers: ours by any bit, the peer's by a label or by 1e-5 of the value.
    mismatches: int
    peer_mismatches: int

    @property
    def speedups(self) -> tuple[float, float]:
        peer = min(self.plain, self.quantize)
        return peer / self.one_row, peer / self.batch


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_common_options(parser)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="default: all")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="default: both")
    parser.add_argument("--compiler", default="gcc -O2 -march=native", help="for both sides; default: %(default)s")
    parser.add_argument("--repeats", type=int, default=7, help="default: 7")
    parser.add_argument("--cache", type=Path, default=BENCH.parent / "build" / "tl2cgen", help="for the compiled peer")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def build_peer(model_json: str, data: Data, arguments: argparse.Namespace) -> list[Path]:
    """Returns object files, which are kept because they take minutes to compile."""
    key = hashlib.sha256((model_json + arguments.compiler + version("tl2cgen")).encode()).hexdigest()[:16]
    folder: Path = arguments.cache.resolve() / key
    objects = [folder / "plain.o", folder / "quantize.o"]
    if not all(path.exists() for path in objects):
        folder.mkdir(parents=True, exist_ok=True)
        tl2cgen_peer.write_sources(json.loads(model_json), data.x_train, folder)
        for path in objects:
            part, entry = path.with_suffix(".part"), f"{path.stem}_predict"
            sources = sorted((folder / path.stem).glob("*.c"))
            subprocess.run([*shlex.split(arguments.compiler), "-r", "-nostdlib", *sources, "-o", part], check=True)
            subprocess.run(["objcopy", f"--redefine-sym=predict={entry}", "-G", entry, part], check=True)
            part.rename(path)
    return objects


def build_driver(sapwood: Sapwood, peer: list[Path], classify: bool, scratch: Path, compiler: str) -> Path:
    sapwood.generate(scratch / "model.c", ["--layout", "vector"])
    sources = [BENCH / "prediction" / "driver.cpp", scratch / "model.c", *peer]
    flags = ["-DCLASSIFY" if classify else "-UCLASSIFY", "-lstdc++", "-lm"]
    subprocess.run([*shlex.split(compiler), *sources, *flags, "-o", scratch / "driver"], check=True)
    return scratch / "driver"


def run_driver(driver: Path, rows: Array, n_scores: int, repeats: int) -> tuple[Array, Array]:
    """Returns each entrant's median nanoseconds a row, and its answers."""
    command = [str(argument) for argument in (driver, *rows.shape, n_scores, repeats)]
    output = subprocess.run(command, input=rows.tobytes(), stdout=subprocess.PIPE, check=True).stdout
    runs = np.frombuffer(output).reshape(repeats, -1, 1 + len(rows))
    return np.median(runs[:, :, 0], axis=0) * 1e9 / len(rows), runs[-1, :, 1:]


def compare(sapwood: Sapwood, data: Data, kind: str, scratch: Path, arguments: argparse.Namespace) -> Result:
    sapwood.train(data, KINDS[kind])
    drawn = np.random.default_rng(0).integers(len(data.x_test), size=N_ROWS)
    expected = sapwood.predict(data, "test")[drawn, 0].astype(np.float32)
    model_json = sapwood.inspect()
    driver = build_driver(sapwood, build_peer(model_json, data, arguments), data.classify, scratch, arguments.compiler)
    n_scores = tl2cgen_peer.n_scores(json.loads(model_json))
    (plain, quantize, one_row, batch), answers = run_driver(driver, data.x_test[drawn], n_scores, arguments.repeats)
    ours = int((answers[2:] != expected).any(axis=0).sum())
    peers = int((~np.isclose(answers[:2], expected, rtol=1e-5)).any(axis=0).sum())
    return Result(f"{data.name}, {kind}", sapwood.score(data), plain, quantize, one_row, batch, ours, peers)


def markdown(results: list[Result]) -> str:
    header = ["Model (test score)", "TL2cgen: ns", "with `quantize`", "one row: ns", "batch: ns"]
    header += ["one row: times faster", "batch: times faster", "mismatches (TL2cgen's)"]
    rows = [
        [
            f"{each.name} ({each.score:.3f})",
            *(f"{time:,.0f}" for time in (each.plain, each.quantize, each.one_row, each.batch)),
            *(f"{ratio:.1f}" for ratio in each.speedups),
            f"{each.mismatches} ({each.peer_mismatches})",
        ]
        for each in results
    ]
    means = [f"**{geometric_mean(each.speedups[i] for each in results):.1f}**" for i in (0, 1)]
    return report.table(header, [*rows, ["geometric mean", "", "", "", "", *means, ""]])


def main() -> None:
    arguments = parse_arguments()
    found = {name: data for name in arguments.sets if (data := datasets.load(name, arguments.data))}
    if not found:
        raise SystemExit(f"none of the data sets is in {arguments.data}")
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        sapwood = Sapwood(arguments.sapwood, Path(scratch))
        for data in found.values():
            for kind in arguments.kinds:
                print(f"{data.name}, {kind}", file=sys.stderr)
                results.append(compare(sapwood, data, kind, Path(scratch), arguments))
        facts = report.environment(sapwood.version(), [], [])
    del facts["kernel"]
    compiler = subprocess.check_output([*shlex.split(arguments.compiler), "--version"], text=True).splitlines()[0]
    facts |= {"TL2cgen": version("tl2cgen"), "compiler": compiler, "command": f"`{arguments.compiler}`"}
    print(markdown(results), report.footer(facts, [name for name in arguments.sets if name not in found]), sep="\n\n")
    if any(each.mismatches for each in results):
        raise SystemExit("the generated code differs from the runtime")


if __name__ == "__main__":
    main()
