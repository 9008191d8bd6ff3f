"""For `scripts/try-installs windows`: $SAPWOOD_EXE does under Wine what Linux's command, $SAPWOOD, does."""

import gzip
import json
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
DATA = HERE.parents[1] / "data"
LINUX, WINDOWS = [os.environ["SAPWOOD"]], ["wine", os.environ["SAPWOOD_EXE"]]
TABLE, MODEL, TARGET = "données 数据/größe.csv", "données 数据/modèle 🌲.sapwood", "sol é土"
TRAIN = ["train", TABLE, "--target", TARGET, "-o", MODEL]
SMALL = [*TRAIN, "--n-estimators", "3", "--max-depth", "5"]


def run(system, folder, *words, input=b"", status=0, **variables):
    result = subprocess.run([*system, *words], cwd=folder, input=input, capture_output=True, env=os.environ | variables)
    assert result.returncode == status, result.stderr.decode()
    return result.stdout if status == 0 else result.stderr.decode()


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", autouse=True)
def wine(tmp_path_factory):
    """A Wine whose PATH has stand-ins for the tools, and whose temporary folder has a name that is not ASCII."""
    top = tmp_path_factory.mktemp("wine")
    for name in ("windows", "linux", "tempé 临时"):
        (top / name).mkdir()
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", HERE / "stand_in.c", "-o", top / "stand_in.exe"], check=True)
    for tool in ("gcc", "size", "nm", "objdump"):
        (top / "linux" / tool).symlink_to(shutil.which(f"x86_64-w64-mingw32-{tool}"))
        shutil.copy(top / "stand_in.exe", top / "windows" / f"{tool}.exe")
        shutil.copy(top / "stand_in.exe", top / "windows" / f"arm-none-eabi-{tool}.exe")
    shutil.copy(top / "stand_in.exe", top / "windows" / "qemu-system-arm.exe")
    os.environ.setdefault("WINEPREFIX", str(top / "prefix"))
    os.environ.update(WINEDEBUG="-all", LC_ALL="C.UTF-8", WINEPATH=f"Z:{top}/windows", LINUX_TOOLS=f"{top}/linux")
    os.environ["WINETMP"] = f"Z:{top}/tempé 临时"
    Path(os.environ["WINEPREFIX"]).mkdir(exist_ok=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent=20"], **quiet)
    subprocess.run(["wine", "reg", "add", r"HKCU\Environment", "/f", "/v", "TMP", "/d", os.environ["WINETMP"]], **quiet)
    return top


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "windows"
    header, *rows = (DATA / "satellite.csv").read_text().splitlines()
    names = [TARGET if name == "soil" else f"é{i}" for i, name in enumerate(header.split(","))]
    (folder / TABLE).parent.mkdir(parents=True)
    (folder / TABLE).write_bytes("\r\n".join([",".join(names), *rows[::3]]).encode())
    return folder


def check_same(folder, *commands, **options):
    """Runs the commands on both systems, and compares all the files, and the last one's output."""
    twin = shutil.copytree(folder, folder.with_name("linux"))
    for words in commands:
        printed = run(WINDOWS, folder, *words, **options), run(LINUX, twin, *words, **options)
    assert printed[0] == printed[1]
    ours, theirs = files_in(folder), files_in(twin)
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


@pytest.mark.parametrize(
    "options",
    [
        "--model tree",
        "--model forest --n-estimators 8 --threads 2",
        "--model extra-trees --n-estimators 8",
        "--model boost --n-estimators 10",
        "--model adaboost --n-estimators 10",
        "--model boost --n-estimators 20 --target é3 --task regress",
        "--model forest --n-estimators 4 --target é3 --task regress --memory 200K",
        "--flash 2K --cpu cortex-m4 --input uint8",
    ],
)
def test_models_headers_and_predictions_are_the_same(folder, options):
    train = [*TRAIN[:2], *TRAIN[4:]] if "--target" in options else TRAIN
    generate = ["generate", MODEL, "-o", "données 数据/prédicteur.c", "--name", "soil"]
    check_same(folder, [*train, *options.split()], generate, ["predict", MODEL, TABLE])


@pytest.mark.parametrize("kernel", ["scalar", "sse2", "avx2"])
def test_every_kernel_trains_the_same(folder, kernel):
    check_same(folder, SMALL, ["predict", MODEL, TABLE, "--proba"], SAPWOOD_KERNEL=kernel)


def test_a_folder_of_recordings_gives_the_same(folder):
    header, *rows = (line.split(",") for line in (DATA / "shoulder" / "new.csv").read_text().splitlines())
    kept = [i for i, name in enumerate(header) if name not in ("exercise", "run", "person")]
    for row in rows:
        file = folder / "gestes é" / f"类{row[header.index('exercise')]}" / f"ü{row[header.index('run')]}.csv"
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as lines:
            lines.writelines(
                ",".join(line[i] for i in kept) + "\n" for line in ([row] if lines.tell() else [header, row])
            )
    train = ["train", "gestes é", "--window", "100", "--n-estimators", "3", "-o", MODEL]
    check_same(folder, train, ["generate", MODEL, "-o", "-"])


def test_the_report_is_the_same(folder):
    check_same(folder, SMALL, ["report", MODEL, TABLE, "-o", "é.html"], ["eval", MODEL, TABLE, "--json"])


def test_the_standard_streams_are_binary(folder):
    run(LINUX, folder, *SMALL)
    model, table = (folder / MODEL).read_bytes(), (folder / TABLE).read_bytes()
    assert run(WINDOWS, folder, "strip", "-", "-o", "-", input=model) == run(LINUX, folder, "strip", MODEL, "-o", "-")
    check_same(folder, ["predict", MODEL, "-"], input=gzip.compress(table))


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-16", "é🌲"),
        ("UTF-16BE", "é"),
        ("utf-32", "é🌲"),
        ("windows-1252", "€é"),
        ("iso-8859-2", "ł"),
        ("shift_jis", "土ｱ"),
        ("gbk", "土"),
    ],
)
def test_encodings_are_read_the_same(folder, encoding, label):
    (folder / "text.csv").write_bytes(("x,y\n" + f"1,{label}\n2,b\n" * 20000).encode(encoding))
    train = ["train", "text.csv", "--target", "y", "--model", "tree", "--encoding", encoding, "-o", MODEL]
    check_same(folder, train, ["generate", MODEL, "-o", "-"])


def test_a_file_is_replaced_whole_or_not_at_all(folder):
    (folder / MODEL).write_bytes(b"old")
    before = files_in(folder)
    assert "no sé" in run(WINDOWS, folder, *TRAIN[:3], "no sé", *TRAIN[4:], status=1)
    assert "is an input" in run(
        WINDOWS, folder, *TRAIN[:4], "-o", TABLE.replace("/", "\\").replace("gr", "GR"), status=2
    )
    assert "cannot write nulle part/é" in run(WINDOWS, folder, *TRAIN[:4], "-o", "nulle part/é", status=1)
    run(WINDOWS, folder, *SMALL, "-o", "NUL")
    assert files_in(folder) == before
    check_same(folder, SMALL, ["generate", MODEL, "-o", "-"])


def test_a_console_shows_any_character(folder):
    screen, terminal = pty.openpty()
    subprocess.run([*WINDOWS, "inspect", "é土.sapwood"], cwd=folder, stdin=terminal, stdout=terminal, stderr=terminal)
    assert "é土.sapwood" in os.read(screen, 4096).decode()


@pytest.mark.parametrize("options", ["--layout vector", "--layout table", "--cpu cortex-m4"])
def test_verify_runs_its_tools(folder, wine, options):
    run(LINUX, folder, *SMALL)
    result = json.loads(run(WINDOWS, folder, "verify", MODEL, TABLE, "--json", *options.split()))
    assert (result["rows"], result["mismatches"]) == (2145, 0)
    assert result["flash_bytes"] > 0
    assert list((wine / "tempé 临时").iterdir()) == []


@pytest.mark.parametrize("end", ["time limit", "Ctrl-C"])
def test_no_tool_or_file_outlives_the_command(folder, wine, end):
    run(LINUX, folder, *SMALL)
    variables = {"HANG": f"Z:{folder}/held", "SAPWOOD_TOOL_SECONDS": "10" if end == "time limit" else "600"}
    command = subprocess.Popen([*WINDOWS, "verify", MODEL, TABLE], cwd=folder, env=os.environ | variables)
    while not (folder / "held").exists():
        assert command.poll() is None
        time.sleep(0.1)
    assert len(list((wine / "tempé 临时").iterdir())) == 1
    if end == "Ctrl-C":
        command.send_signal(signal.SIGINT)
    assert command.wait(timeout=60) != 0
    assert list((wine / "tempé 临时").iterdir()) == []
    # Windows deletes no file that a program still has open.
    subprocess.run(["wine", "cmd", "/c", "del", "held"], cwd=folder, check=True)
    assert not (folder / "held").exists()
