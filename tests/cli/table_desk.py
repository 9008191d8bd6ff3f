"""A small table, and a folder in which to train on it and predict from it in many forms."""

import json
import os
import random
import subprocess
from pathlib import Path

SAPWOOD = Path(os.environ["SAPWOOD"]).resolve()
_random = random.Random(5)
ROWS = [
    (_random.randint(-900, 900) / 4, _random.randint(-900, 900), _random.choice(["eco", "full"])) for _ in range(40)
]
ROWS = [(*row, "running" if row[0] + row[1] > 0 else "resting") for row in ROWS]
HEADER = "x,z,mode,y\n"


def body(pattern="{0},{1},{2},{3}", rows=ROWS):
    """{4} is the row's number."""
    return "".join(pattern.format(*row, number) + "\n" for number, row in enumerate(rows, 1))


def with_inside(lines, header=HEADER):
    return header + body(rows=ROWS[:20]) + lines + body(rows=ROWS[20:])


CLEAN = HEADER + body()
LABELS = [row[3] for row in ROWS]
IN_RUNS = sorted(ROWS, key=lambda row: row[3])
SAMPLES = body("{0},{1},{3}", IN_RUNS)


class Desk:
    def __init__(self, folder):
        self.folder = folder

    def run(self, text, *arguments):
        (self.folder / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return subprocess.run([SAPWOOD, *arguments], cwd=self.folder, capture_output=True, text=True, check=False)

    def attempt(self, text, *options):
        target = () if "--target" in options else ("--target", "y")
        return self.run(text, "train", "t.csv", *target, "--model", "tree", "--json", "-o", "m", *options)

    def train(self, text, *options):
        """Returns the notes."""
        result = self.attempt(text, *options)
        assert result.returncode == 0, result.stderr
        return "\n".join(json.loads(result.stdout)["notes"])

    def refusal(self, text, *options):
        result = self.attempt(text, *options)
        assert result.returncode == 1, result.stdout
        return result.stderr

    def model(self, text, *options):
        self.train(text, *options)
        return (self.folder / "m").read_bytes()

    def description(self):
        data = (self.folder / "m").read_bytes()
        return json.JSONDecoder().raw_decode(data[data.index(b'{"classes"') :].decode(errors="replace"))[0]

    def features(self):
        return [feature["name"] for feature in self.description()["features"]]

    def predict(self, text, *options):
        result = self.run(text, "predict", "m", "t.csv", *options)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()[1:]
