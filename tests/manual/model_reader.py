"""A second reader of model files, which follows docs/model-format.md and calls the functions that the page defines."""

import math
import struct
from types import SimpleNamespace

LINKS = ["identity", "mean", "median", "share", "samme", "sigmoid", "sigmoid_twice", "softmax", "anomaly", "one_hot"]
LINKS += ["exp", "logistic"]
VALUES, SCORE = 1, 3  # leaf types


def as_float(word):
    return struct.unpack("<f", struct.pack("<I", word))[0]


def as_signed(word):
    return word - (word >> 31 << 32)


def sections_of(data):
    sections = {}
    while data:
        tag, size = struct.unpack_from("<4sI", data)
        sections.setdefault(tag.decode(), data[8 : 8 + size])
        data = data[8 + size + -size % 4 :]
    return sections


def optional_sections(file):
    return sections_of(file[24 + struct.unpack_from("<I", file, 8)[0] :])


class Reader:
    """`spec` has the page's functions."""

    def __init__(self, file, spec):
        self.spec = spec
        magic, version, core_bytes, core_sum, section_bytes, section_sum = struct.unpack_from("<4s5I", file)
        self.rest, optional = file[24 : 24 + core_bytes], file[24 + core_bytes :]
        assert (magic, section_bytes) == (b"SAPW", len(optional))
        assert (core_sum, section_sum) == (spec.checksum(self.rest), spec.checksum(optional))

        _, self.task, self.leaf_type, link, self.bits, self.flags, self.outputs, _, n_trees, _ = self.take("6BHIIf")
        self.link = LINKS[link]
        assert version == (2 if self.flags > 1 or self.link in ("exp", "logistic") else 1)
        self.base = self.take(f"{1 if self.link.startswith('sigmoid') else self.outputs}I")
        self.offsets = self.take(f"{self.outputs}d") if self.flags & 1 else [0] * self.outputs
        self.required = sections_of(self.take(f"{self.take('I')[0]}s")[0]) if self.flags & 4 else {}
        self.trees = [self.take_tree() for _ in range(n_trees)]
        assert self.rest == b""

    def take(self, layout):
        values = struct.unpack_from(f"<{layout}", self.rest)
        self.rest = self.rest[struct.calcsize(f"<{layout}") :]
        return values

    def take_tree(self):
        n_splits, pool_words, root_leaf, output, weight, _ = self.take("6I")
        splits = [self.take("4I") for _ in range(n_splits)]
        pool = self.take(f"{pool_words}I")
        return SimpleNamespace(splits=splits, pool=pool, root_leaf=root_leaf, output=output, weight=weight)

    def leaf(self, tree, row):
        """Returns its node and its word."""
        at = 0
        while tree.splits:
            threshold, word, *children = tree.splits[at]
            x, goes_left = self.spec.f32(row[word % 2**24]), word >> 26 & 1
            if word >> 27 & 1 and x in range(256):
                goes_left = tree.pool[threshold + int(x) // 32] >> int(x) % 32 & 1
            elif not word >> 27 & 1 and not math.isnan(x):
                goes_left = x <= as_float(threshold)
            side = 0 if goes_left else 1
            if word >> (24 + side) & 1:
                return 2 * at + 1 + side, children[side]
            at = children[side]
        return 0, tree.root_leaf

    def leaves(self, row):
        return [(tree, self.leaf(tree, row)[1]) for tree in self.trees]

    def value(self, row, output):
        spec, total = self.spec, as_float(self.base[output])
        leaves = [as_float(t.pool[w + output] if self.leaf_type == VALUES else w) for t, w in self.leaves(row)]
        if self.link == "median":
            weights = [tree.weight for tree in self.trees]
            below = {leaf: sum(w for x, w in zip(leaves, weights, strict=True) if x <= leaf) for leaf in leaves}
            return min(leaf for leaf in leaves if 2 * below[leaf] >= sum(weights)) + self.offsets[output]
        if self.flags & 2:
            total = spec.compensated_sum(total, leaves)
        else:
            for leaf in leaves:
                total = spec.f32(total + leaf)
        links = {"mean": lambda s: spec.f32(s / len(leaves)), "exp": spec.exp, "logistic": spec.logistic}
        return links.get(self.link, float)(total) + self.offsets[output]

    def sums(self, row):
        """In integers. The sigmoid links get one for each class."""
        sums = [0] if self.link == "anomaly" else [as_signed(word) for word in self.base]
        for tree, word in self.leaves(row):
            if self.leaf_type == SCORE:
                sums[tree.output] += as_signed(word)
            elif word >> 31:
                at = word % 2**31
                for pair in tree.pool[at + 1 : at + 1 + tree.pool[at]]:
                    sums[pair % 2**16] += pair >> 16
            else:
                sums[word] += tree.weight
        return {"sigmoid": [0, sums[0]], "sigmoid_twice": [0, 2 * sums[0]]}.get(self.link, sums)

    def link_label(self, sums):
        return int(sums[1] >= 0) if self.link.startswith("sigmoid") else sums.index(max(sums))

    def label(self, row):
        if "OPER" in self.required:
            return self.spec.label_at(self.sums(row), *struct.unpack("<qI", self.required["OPER"]))
        return self.link_label(self.sums(row))

    def calibration(self):
        ceiling, shift, *scales = struct.unpack(f"<{2 + self.outputs}H", self.required["CALI"])
        return ceiling, shift, scales

    def probabilities(self, row):
        spec, sums, k = self.spec, self.sums(row), self.outputs
        if "CALI" in self.required:
            return spec.calibrated_probabilities(sums, self.link_label(sums), *self.calibration())
        if self.link == "share":
            return [spec.quotient(each, sum(sums), 0) for each in sums]
        gaps = [max(sums) - each for each in sums]
        if self.link == "samme":
            return spec.softmax([(gap << 24) // sum(sums) * k // (k - 1) ** 2 for gap in gaps], 24)
        return spec.softmax(gaps, self.bits)

    def scores(self, row):
        quotient, sums, k = self.spec.quotient, self.sums(row), self.outputs
        if self.link == "samme" and k == 2:
            return [quotient(sums[1] - sums[0], sum(sums), -1)]
        if self.link == "samme":
            return [quotient(each * k - sum(sums), sum(sums) * (k - 1), 0) for each in sums]
        sums = {"sigmoid": sums[1:], "sigmoid_twice": [sums[1] // 2]}.get(self.link, sums)
        return [quotient(each, 1, self.bits) for each in sums]

    def confidence(self, row):
        spec, sums, label, k = self.spec, self.sums(row), self.label(row), self.outputs
        if "CALI" in self.required:
            ceiling, shift, scales = self.calibration()
            return spec.softmax_percent(sums, label, scales[self.link_label(sums)], shift, ceiling)
        if self.link == "share":
            return spec.percent(sums[label], sum(sums))
        if self.link == "samme":
            top, d = spec.top, sum(sums) * (k - 1) ** 2
            scale = (k << (31 - top(k))) // (d << (63 - top(d)) >> 48) // 2
            return spec.softmax_percent(sums, label, scale, top(d) - top(k) + 3, 81920)
        return spec.softmax_percent(sums, label, 4096, self.bits, 81920)

    def anomaly(self, row):
        """Returns the score, and whether the row is an outlier."""
        (total,), n = self.sums(row), len(self.trees)
        y = (total << (32 - self.bits)) // n
        return self.spec.quotient(self.spec.power(y), 1, (y >> 32) + 31), total < n * as_signed(self.base[0])

    def columns(self, row):
        counts = [len(tree.splits) + 1 for tree in self.trees]
        return [sum(counts[:i]) + word for i, (_, word) in enumerate(self.leaves(row))]
