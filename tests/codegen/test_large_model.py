"""In the default layout, a large model is within any compiler's means."""

import json
import random
import subprocess


def test_500_trees_of_depth_10_compile_within_a_minute_and_1_gib(tmp_path):
    def shell(script):
        result = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    dice = random.Random(0)
    rows = (",".join(f"{dice.random():.6f}" for _ in range(5)) for _ in range(3000))
    (tmp_path / "noise.csv").write_text("\n".join(["a,b,c,d,y", *rows]))
    options = "--target y --model extra-trees --n-estimators 500 --max-depth 10 --max-features 1"
    summary = json.loads(shell(f'"$SAPWOOD" train noise.csv {options} -o large.sapwood --json'))
    assert summary["nodes"] > 300_000
    shell('"$SAPWOOD" generate large.sapwood -o large.c')
    shell("ulimit -t 60 -v 1048576; cc -O2 -c large.c")
