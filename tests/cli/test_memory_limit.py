"""The command within a limit on its memory. A sanitized build cannot start under such a limit."""

import json
import random
import subprocess

import pytest


def shell(folder, script, kibibytes="unlimited"):
    script = f'set -o pipefail; sapwood() {{ "$SAPWOOD" "$@"; }}; ulimit -v {kibibytes}; {script}'
    return subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True, check=False)


def output_of(folder, script, kibibytes="unlimited"):
    result = shell(folder, script, kibibytes)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def many_classes(tmp_path_factory):
    """A double for each of the 1,000 classes takes 160 MB for the rows, and about 200 MB for the nodes of a tree."""
    folder = tmp_path_factory.mktemp("many_classes")
    draw = random.Random(0)
    (folder / "t.csv").write_text("x,y\n" + "".join(f"{row},c{draw.randrange(1000)}\n" for row in range(20_000)))
    output_of(folder, "sapwood train t.csv --target y --model extra-trees --bootstrap --n-estimators 1 -o m")
    return folder


def test_a_table_beyond_the_memory_is_refused(tmp_path):
    result = shell(tmp_path, "(echo a,b,c,y; yes 1,2,3,p) | sapwood train - --target y -o model", 60_000)
    assert result.returncode == 1
    assert "not enough memory" in result.stderr
    assert "--max-depth" not in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_model_beyond_the_memory_is_refused(many_classes):
    script = "sapwood train t.csv --target y --model extra-trees --n-estimators 1000 --threads 1 -o big"
    result = shell(many_classes, script, 40_000)
    assert result.returncode == 1
    assert "not enough memory for the model; --n-estimators" in result.stderr


@pytest.mark.parametrize("command", ["report m t.csv --threads 1 -o -", "inspect m --dot 0", "inspect m --json"])
def test_showing_a_model_takes_memory_in_proportion_to_it(many_classes, command):
    assert output_of(many_classes, f"sapwood {command} | tail -c 10", 80_000).endswith(("</html>\n", "\n}\n", "\n]}\n"))


def test_the_out_of_bag_score_keeps_to_the_cap(many_classes):
    train = "sapwood train t.csv --target y --model extra-trees --bootstrap --max-depth 8 --oob-score --json -o bag"
    free = json.loads(output_of(many_classes, train))
    capped = json.loads(output_of(many_classes, train + " --threads 1 --memory 2M", 80_000))
    assert capped["oob_score"] == free["oob_score"] > 0


def test_training_takes_a_smaller_workspace_where_the_fastest_does_not_fit(tmp_path):
    draw = random.Random(0)
    lines = [",".join(f"{draw.random():.6f}" for _ in range(21)) for _ in range(100_000)]
    (tmp_path / "t.csv").write_text("\n".join(lines) + "\n")
    train = "sapwood train t.csv --no-header --target 1 --n-estimators 8 --max-depth 1 --threads 8 --json -o "
    limit = 100_000
    assert json.loads(output_of(tmp_path, train + "free"))["workspace_bytes"] > 1024 * limit
    output_of(tmp_path, train + "limited", limit)
    assert (tmp_path / "limited").read_bytes() == (tmp_path / "free").read_bytes()
