"""Past the memory available the command refuses. A sanitized build cannot start under such a limit."""

import subprocess


def test_a_table_beyond_the_memory_is_refused(tmp_path):
    script = 'ulimit -v 60000; (echo a,b,c,y; yes 1,2,3,p) | "$SAPWOOD" train - --target y -o model'
    result = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "not enough memory" in result.stderr
    assert not list(tmp_path.iterdir())
