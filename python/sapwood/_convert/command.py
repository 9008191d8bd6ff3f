"""The program sapwood-convert, which `sapwood convert` runs. That command's help and docs/convert.md explain it."""

import argparse
import contextlib
import io
import json
import re
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

from .._labels import labels_of
from .._model import Model
from . import convert, renamed
from .saved import load_saved


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("sapwood-convert", description="See `sapwood convert --help`.", allow_abbrev=False)
    parser.add_argument("file")
    parser.add_argument("-o", "--output", required=True)
    parser.add_argument("--data")
    parser.add_argument("--target")
    parser.add_argument("--feature", action="append")
    parser.add_argument("--class", action="append", dest="classes")
    parser.add_argument("--allow-pickle", action="store_true")
    parser.add_argument("--json", action="store_true")
    return parser


def _for_the_command(message: object) -> str:
    """The package's messages name Python's arguments."""
    text = str(message).replace("pass allow_pickle=True", "add --allow-pickle")
    text = re.sub(r"pass the training data( frame)? as X", "give the training table with --data", text)
    return re.sub(r"(?<![\w'/.])X(?=[ :,]|$)", "--data", text)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02X}", text)


def _converted(given: argparse.Namespace) -> Model:
    data = sys.stdin.buffer.read() if given.file == "-" else Path(given.file).read_bytes()
    source = load_saved(data, given.file, given.allow_pickle)
    # They are spelled as in a table, where 1 and 2 are numbers.
    classes = given.classes and labels_of(given.classes, are_text=False).tolist()
    if given.data is None:
        return convert(source, features=given.feature, classes=classes, target=given.target)

    from .training_data import labels_in, read_training_data

    X, y = read_training_data(given.data, given.target, source)
    model = convert(source, X)
    if classes is None and y is not None and len(model.classes):
        classes = labels_in(y, model, X)
    return renamed(model, given.feature, classes, None if y is None else y.name)


def _summary(model: Model, notes: list[str]) -> dict[str, Any]:
    """With the keys of `sapwood train --json`."""
    return {
        "kind": model.kind,
        "task": model.task,
        "features": model.features,
        "categorical": list(model.categories),
        "targets": model.targets,
        "classes": model._file.description.classes,
        "notes": notes,
        "model_bytes": len(model.to_bytes()),
        "trees": model.n_trees,
    }


def _run(given: argparse.Namespace) -> None:
    # LightGBM logs to standard output, which is for results.
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(sys.stderr):
        warnings.simplefilter("always", UserWarning)
        model = _converted(given)
    notes = [_for_the_command(warning.message) for warning in caught if issubclass(warning.category, UserWarning)]
    if given.output == "-":
        sys.stdout.buffer.write(model.to_bytes())
    else:
        model.save(given.output)
    for note in notes:
        print("sapwood:", _printable(note), file=sys.stderr)
    text = json.dumps(_summary(model, notes), ensure_ascii=False) if given.json else _printable(model.summary())
    print(text, file=sys.stderr if given.output == "-" else sys.stdout)


def main() -> int:
    """Returns the exit status."""
    given = _parser().parse_args()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(given)
    except OSError as error:
        print(_printable(f"sapwood: cannot read {error.filename}: {error.strerror}"), file=sys.stderr)
        return 1
    except (ValueError, ImportError) as error:
        print("sapwood:", _printable(_for_the_command(error)), file=sys.stderr)
        return 1
    return 0
