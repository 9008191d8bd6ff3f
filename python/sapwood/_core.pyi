"""The extension module, which python/src defines. Tables are two-dimensional, and paths are encoded."""

import enum
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray
from typing_extensions import Self

from ._progress import Report
from ._settings import SettingValue
from ._tree import Tree

_Array: TypeAlias = NDArray[Any]
_Report: TypeAlias = Report | None

version: str

class Error(ValueError): ...

class Answer(enum.Enum):
    labels = 0
    probabilities = 1
    scores = 2
    values = 3
    leaves = 4
    columns = 5
    confidences = 6

class Link(enum.Enum):
    identity = 0
    mean = 1
    median = 2
    share = 3
    samme = 4
    sigmoid = 5
    sigmoid_twice = 6
    softmax = 7
    anomaly = 8
    one_hot = 9
    exp = 10
    logistic = 11

class Targets(enum.Enum):
    unused = 0
    scored = 1
    open = 3

class ForeignFile(enum.Enum):
    unknown = 0
    xgboost = 1
    lightgbm = 2
    dump = 3
    pickle = 4
    compressed = 5

class Input: ...

class RecordingColumns:
    channels: list[str]
    recording: str
    group: str
    time: str
    rate: float
    ignored: list[str]

class Description:
    features: list[str]
    categories: list[list[str]]
    targets: list[str]
    classes: list[str]
    classes_are_text: bool
    ranges_known: bool
    # How the training file was saved. Python only passes it on.
    form: tuple[Any, ...]
    recordings: RecordingColumns | None
    def with_targets(self, targets: Sequence[str], classes: Sequence[str], /) -> Description: ...
    def measure_ranges(self, rows: _Array, /) -> None: ...

class ModelFile:
    description: Description
    kind: str
    task: str
    n_trees: int
    n_stages: int
    n_columns: int
    anomaly_threshold: float
    parameters: dict[str, str]
    # The flash bytes, the chosen candidate's position, and the candidates.
    budget: tuple[int, int, list[tuple[str, str, int, int, int, float]]] | None
    fingerprint: int
    is_stripped: bool
    def stripped(self) -> ModelFile: ...
    def renamed(self, names: Description, /) -> ModelFile: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: bytes, /) -> None: ...
    def generate(
        self,
        path: bytes,
        name: str | None,
        layout: str,
        input: str | None,
        cpu: str | None,
        rows: _Array | None,
        smoothing: int,
    ) -> str: ...
    def verify(
        self,
        rows: _Array | Timeline,
        cpu: str | None,
        layout: str,
        input: str | None,
        cc: str,
        cflags: str,
        needs_cycles: bool,
        smoothing: int,
    ) -> dict[str, Any]: ...

class Stages:
    def __init__(self, file: ModelFile, rows: _Array, answer: Answer, /) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> _Array: ...

class Rows:
    def __init__(
        self, description: Description, features: _Array, targets: _Array | None, weights: _Array | None
    ) -> None: ...

class TrainingResult:
    file: ModelFile
    notes: list[str]
    rows: int
    kernel: str
    seconds: float
    workspace_bytes: int

class Draws:
    def __init__(self, rows: Rows, kind: str, settings: dict[str, SettingValue], /) -> None: ...
    def counts(self, number: int, /) -> _Array: ...

class StageLosses:
    def __init__(self, rows: Rows, settings: dict[str, SettingValue], /) -> None: ...
    def measure(self, file: ModelFile, first: int, end: int, threads: int, /) -> _Array: ...

class Budget:
    confidence: bool

class Log:
    n_classes: int
    has_names: bool
    after_blanks: list[int]
    after_restarts: list[int]
    group_names: list[str]
    def add_column(self, name: str, values: _Array, is_chosen: bool, is_date: bool, /) -> None: ...
    def set_time(self, name: str, values: _Array, is_date: bool, /) -> None: ...
    def add_target(self, values: _Array, /) -> None: ...
    def set_weights(self, values: _Array, /) -> None: ...

class Timeline:
    columns: RecordingColumns
    notes: list[str]
    # The length and the hop, which is 0 for half the length.
    window: tuple[int, int]
    trained_windows: list[int]
    def samples(self) -> _Array: ...

class CrossValidator:
    n_folds: int
    # The numbers of the rows to train on, and of those held out.
    def fold(self, number: int, /) -> tuple[_Array, _Array]: ...
    def score(self, number: int, file: ModelFile, features: _Array | None) -> None: ...
    # The text, the JSON, and the text for the held-out rows together.
    def summary(self, noun: str, /) -> tuple[str, str, str]: ...

def folds_of_rows(
    rows: Rows,
    groups: Sequence[int],
    group_names: Sequence[str],
    count: int,
    metric: str | None,
    settings: dict[str, SettingValue],
    threads: int,
) -> CrossValidator: ...
def folds_of_windows(
    timeline: Timeline,
    description: Description,
    count: int,
    metric: str | None,
    settings: dict[str, SettingValue],
    threads: int,
) -> CrossValidator: ...

# The text, the JSON, and the notes on any windows.
def evaluate(
    file: ModelFile,
    data: Rows | Timeline,
    groups: Sequence[int],
    group_names: Sequence[str],
    by_group: bool,
    normal: str | None,
    smoothing: int,
    threads: int,
) -> tuple[str, str, list[str]]: ...
def description(
    features: Sequence[str], categories: Sequence[Sequence[str]], targets: Sequence[str], classes: Sequence[str], /
) -> Description: ...
def default_description(features: int, outputs: int, /) -> Description: ...
def is_for_columns(fingerprint: int, names: Sequence[str], /) -> bool: ...
def from_bytes(data: bytes, name: str, /) -> ModelFile: ...
def input(paths: Sequence[bytes], options: dict[str, Any], /) -> Input: ...
def training_table(input: Input, task: str | None) -> dict[str, Any]: ...
def model_table(input: Input, file: ModelFile, description: Description, targets: Targets, /) -> dict[str, Any]: ...
def training_log(input: Input, task: str | None) -> dict[str, Any]: ...
def model_log(input: Input, description: Description, targets: Targets, /) -> dict[str, Any]: ...
def find_names(wanted: Sequence[str], names: Sequence[str], /) -> list[int | None]: ...
def recognise_foreign(data: bytes, /) -> ForeignFile: ...
def report(
    file: ModelFile,
    data: Rows | Timeline | None,
    names: Sequence[str],
    notes: Sequence[str],
    tree: int,
    normal: str | None,
    threads: int,
) -> tuple[str, list[str]]: ...
def tree_dot(file: ModelFile, tree: int, /) -> str: ...
def overview(file: ModelFile, /) -> str: ...
def write_json(file: ModelFile, path: bytes, /) -> None: ...
def write_file(path: bytes, text: str, /) -> None: ...
def plan(
    kind: str,
    rows: int,
    features: int,
    outputs: int,
    classifies: bool,
    weighted: bool,
    categorical: bool,
    validation_rows: int,
    settings: dict[str, SettingValue],
    /,
) -> tuple[int, int, int]: ...
def continue_training(
    earlier: ModelFile, data: Rows | Timeline, settings: dict[str, SettingValue], threads: int, report: _Report
) -> TrainingResult: ...
def merge(parts: Sequence[ModelFile], /) -> ModelFile: ...
def check_smoothing(file: ModelFile, length: int, /) -> None: ...
def smooth(file: ModelFile, labels: list[int], timeline: Timeline, length: int, /) -> _Array: ...
def width_of(file: ModelFile, answer: Answer, /) -> int: ...
def predict(file: ModelFile, rows: _Array, answer: Answer, threads: int, stages: int | None = None) -> _Array: ...
def fit(
    rows: Rows,
    kind: str,
    settings: dict[str, SettingValue],
    threads: int,
    validation: Rows | None,
    continued: ModelFile | None,
    after_stage: Callable[[ModelFile], bool] | None,
    report: _Report,
) -> TrainingResult: ...
def budget(flash: str, cpu: str, input: str, layout: str, max_instructions: int, ram: str, /) -> Budget: ...
def with_cutoff(file: ModelFile, positive: int, value: float, is_probability: bool, /) -> ModelFile: ...
def normal_of(file: ModelFile, /) -> int | None: ...
def held_out_alarms(file: ModelFile, /) -> tuple[float, float | None] | None: ...
def search(
    rows: Rows,
    budget: Budget | None,
    kind: str | None,
    settings: dict[str, SettingValue],
    threads: int,
    validation: Rows | None,
    groups: Sequence[int],
    report: _Report,
    metric: str | None,
) -> TrainingResult: ...
def log(rows: int, recordings: Sequence[tuple[str, int, int]], are_files: bool, is_grouped: bool, /) -> Log: ...
def cut_for_training(log: Log, window: str, hop: str, rate: str, /) -> Timeline: ...
def cut_like(log: Log, columns: RecordingColumns, window: int, hop: int, /) -> Timeline: ...
def fit_windows(
    training: Timeline,
    description: Description,
    budget: Budget | None,
    kind: str | None,
    settings: dict[str, SettingValue],
    threads: int,
    validation: Timeline | None,
    report: _Report,
    metric: str | None,
) -> TrainingResult: ...
def window_of(file: ModelFile, /) -> tuple[int, int]: ...

# The features, targets, weights, recordings, first samples and notes.
def windows(
    file: ModelFile, timeline: Timeline, threads: int, /
) -> tuple[_Array, _Array, _Array, _Array, _Array, list[str]]: ...
def trees(file: ModelFile, first: int = 0, end: int = ...) -> list[dict[str, Any]]: ...
def tree_numbers(file: ModelFile, /) -> list[int]: ...
def link_of(file: ModelFile, /) -> Link: ...
def vote_totals(file: ModelFile, /) -> list[_Array]: ...
def base_of(file: ModelFile, /) -> list[float]: ...
def is_calibrated(file: ModelFile, /) -> bool: ...
def has_operating_point(file: ModelFile, /) -> bool: ...
def features_drawn(max_features: SettingValue, n_features: int, /) -> int: ...
def isolation_features(seed: int, max_features: SettingValue, n_features: int, number: int, /) -> _Array: ...
def seed_of_lone_tree(seed: int, number: int, output: int, /) -> int: ...

# For each row: whether some tree left it out, its probabilities or values, and a classifier's class number.
def out_of_bag(
    file: ModelFile, rows: _Array, draws: Sequence[Draws], threads: int, /
) -> tuple[_Array, _Array, _Array]: ...
def first_tree_depth(file: ModelFile, /) -> int: ...
def tree_weights(file: ModelFile, /) -> _Array: ...
def feature_importances(file: ModelFile, /) -> _Array | None: ...
def assemble(
    description: Description,
    kind: str,
    link: Link,
    base: Sequence[float],
    trees: list[Tree],
    tree_weights: Sequence[float],
    adds_in_float32: bool,
    /,
) -> ModelFile: ...
def with_tests(file: ModelFile, description: Description, trees: list[Tree], /) -> ModelFile: ...
