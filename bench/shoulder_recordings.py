"""Writes shoulder-train.csv.gz and shoulder-test.csv.gz in the current folder, from the named seglearn wheel."""

import sys
import zipfile

import numpy as np
import pandas as pd

TEST_SUBJECTS = [3, 6, 9]


def main(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive, archive.open("seglearn/data/watch_dataset.npy") as file:
        data = np.load(file, allow_pickle=True).item()
    recordings = []
    for samples, exercise, subject, right in zip(data["X"], data["y"], data["subject"], data["side"], strict=True):
        label = data["y_labels"][exercise]
        name = f"s{subject:02}_{label}_{'R' if right else 'L'}"
        accelerometer = {"ax": samples[:, 0], "ay": samples[:, 1], "az": samples[:, 2]}
        recordings.append(pd.DataFrame({"recording": name, "subject": subject, "label": label, **accelerometer}))
    table = pd.concat(recordings).sort_values("subject", kind="stable").round(6)
    test = table["subject"].isin(TEST_SUBJECTS)
    table[~test].to_csv("shoulder-train.csv.gz", index=False)
    table[test].to_csv("shoulder-test.csv.gz", index=False)


if __name__ == "__main__":
    main(sys.argv[1])
