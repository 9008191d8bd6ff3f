"""Logs and spreadsheets as people have them: each gives the clean file's model, or a question."""

import gzip
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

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


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


ARFF = "% fans\n@RELATION fans\n@attribute x real\n@attribute 'z' real\n"
ARFF += "@attribute mode {eco, full}\n@attribute y {a, b}\n@data\n"
FORMS = {
    "title": ("Fan log\n\n" + CLEAN, "1 line above"),
    "padded title": ("Fan log,,,\n,,,\nby Ann,3 May,,\n" + CLEAN, "2 lines above"),
    "title of the table's width": ("Logger,v2,site,north\n" + CLEAN, "1 line above"),
    "settings above": ("".join(f"key {i},{i}\n" for i in range(60)) + CLEAN, "60 lines above"),
    "title with commas over semicolons": (
        "Fan, north\nAnn, Bob\n" + CLEAN.replace(",", ";").replace(".", ","),
        "above",
    ),
    "noise from the port": (b"\xfe\x00\x93\xff\n" + CLEAN.encode(), "1 line above"),
    "stale rows before the header": ("7,eco,resting\n3.5,1,eco,resting\nready\n" + CLEAN, "3 lines above"),
    "units": (HEADER + "mg,rpm,,\n" + body(), "below the header"),
    "units for all": (HEADER + "[mg],[1/min],[-],[-]\n" + body(), "below the header"),
    "long names below": (HEADER + "Sideways,Upward,Mode of use,State\n" + body(), "below the header"),
    "groups above": ("motion,motion,setting,setting\n" + CLEAN, "above"),
    "a name on either line": ("motion,,mode,y\nx,z,,\n" + body(), ""),
    "total in a column of numbers": (CLEAN + "Summe:,12,,\n", "it is a total"),
    "repeated header": (with_inside(HEADER * 5), "5 repeated headers"),
    "joined files with marks": (with_inside("\ufeff" + HEADER, "\ufeff" + HEADER), "1 repeated header"),
    "reset": (with_inside("12.5,3\nFan logger, v2\n" + HEADER), "2 stray lines, the first on line 22"),
    "status of the table's width": (with_inside("battery,low,please,charge\n"), "line 22"),
    "lines run together": (with_inside("1.5,2,eco,res3.5,4,eco,resting\n"), "line 22"),
    "cut inside quotes": (with_inside('1.5,2,"ec\n'), "quote"),
    "cut last line": (CLEAN + "41.", "line 42"),
    "cut label": (CLEAN + "1.5,2,eco,run", "'run' is the start of another"),
    "cut inside a letter": (CLEAN.encode() + "1.5,2,eco,стоп".encode()[:-1], "cut short"),
    "cut line runs into the header": (with_inside("1.5,2,e" + HEADER), "1 stray line"),
    "label cut by a reset": (with_inside("1.5,2,eco,run\nFan logger\n"), "line 22: its label"),
    "message with one comma too": (with_inside("Booting,,please,wait\n"), "line 22"),
    "no line end": (CLEAN[:-1], "the last line, 41, has no line end"),
    "erased flash": (CLEAN + "\0" * 600, ""),
    "serial monitor": (
        "".join(f"09:15:02.{i:03} -> {line}\n" for i, line in enumerate(CLEAN.split())),
        "Serial Monitor",
    ),
    "utf-16": (CLEAN.replace(",", "\t").encode("utf-16"), "utf-16"),
    "utf-16, big end first": (("\ufeff" + CLEAN).encode("utf-16-be"), "utf-16"),
    "spaces, then a tab": ("x z mode\ty\n" + body('{0}   {1}  {2}\t"{3}"'), ""),
    "single quotes": ("'x','z','mode','y'\n" + body("{0},'{1}','{2}','{3}'"), ""),
    "arff": (ARFF + body("{0}, {1}, {2}, '{3}'"), ""),
    "row names from R": ('"x","z","mode","y"\n' + body('"{4}7",{0},{1},"{2}","{3}"'), "column 1"),
    "padding": ("x;z;mode;y;;,,\n" + body("{0};{1};{2};{3};;,") + ";;;;;,,\n", ""),
    "identifier": ("unit," + HEADER + body("5{4}36-KF{2},{0},{1},{2},{3}"), "'unit'"),
    "identifier in hexadecimal": ("unit," + HEADER + body("{4}{4:x}f{4:x},{0},{1},{2},{3}"), "'unit'"),
    "two gzip streams": (gzip.compress(CLEAN[:99].encode()) + gzip.compress(CLEAN[99:].encode()) + b"\0\0", ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_messy_file_gives_the_clean_files_model(desk, form):
    text, note = FORMS[form]
    assert note in desk.train(text)
    assert desk.model(text) == desk.model(CLEAN)


def test_groups_tell_equal_names_apart(desk):
    desk.train("accel,,gyro,,\nx,z,x,z,y\n" + body("{0},{1},{1},{0},{3}"))
    assert desk.features() == ["accel_x", "accel_z", "gyro_x", "gyro_z"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_inside("oops\n" * 4), "4 lines of 45"),
        (with_inside("1.5,ERR,eco,resting\n"), "line 22, column 'z': 'ERR' is not a number"),
        (HEADER + "unknown,3,eco,resting\n" + body(), "line 2, column 'x'"),
        (with_inside("1.5,2,eco, quiet,resting\n"), "Put quotes"),
        (with_inside("1,500.5,2,eco,resting\n"), "Put quotes"),
        (with_inside("1.5,2,\udce9co,resting\n").encode(errors="surrogateescape"), "not UTF-8"),
        (with_inside("inf,2,eco,resting\n"), "infinite"),
    ],
)
def test_what_may_be_a_row_is_left_out_only_on_request(desk, text, cause):
    assert cause in desk.refusal(text)
    assert "left out" in desk.train(text, "--skip-bad-rows")
    assert desk.model(text, "--skip-bad-rows") == desk.model(CLEAN)


def test_one_line_in_a_hundred_may_be_stray(desk):
    assert "10 stray lines" in desk.train(HEADER + (body() * 3 + "tick\n") * 10)
    assert "--skip-bad-rows" in desk.refusal(HEADER + (body() * 2 + "tick\n") * 10)


def test_a_bad_label_among_numbered_classes_leaves_them_classes(desk):
    desk.train("x,y\n" + "".join(f"{i % 7},{i % 2}\n" for i in range(30)) + "3,oops\n", "--skip-bad-rows")
    assert desk.description()["classes"] == ["0", "1"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (body("{2},north,6,dry,{3}"), ("--target", "6"), "--no-header"),
        (body("{2},{3},n{1:.0e}"), ("--target", "2"), "--no-header"),
        ("x,z,y\n" + body("{4}0,{0},{1},{3}"), (), "has 3 cells, but the rows below it have 4"),
        ("x,y\n" + body("{0},{1}", ROWS[:8]) + CLEAN, (), "--skip-rows 9"),
        (body("{0},{3}") + "x,y\n" + body("{0},{3}"), (), "--skip-rows 40"),
        (gzip.compress(CLEAN.encode()) + b"1,2,eco,resting\n", (), "other data follows"),
        (with_inside("z,x,mode,y\n"), ("--skip-bad-rows",), "in another order"),
        (with_inside("z,w,mode,y\n"), (), "in another order"),
        (gzip.compress(CLEAN.encode())[:-5], (), "cut short"),
        ("x,y\n" + "".join(f"{i},{i % 26}\n" for i in range(260) if i % 26 not in (0, 7)), (), "--task"),
        ("load," + HEADER + body("{4},{0},{1},{2},{3}"), (), "--ignore; if it is a value that was swept, to --feature"),
        ("x,y\n" + body("{0} kg,{3}") + "3 lb,resting\n", (), "'3 lb' is not a number"),
    ],
)
def test_where_two_readings_remain_it_asks(desk, text, options, cause):
    assert cause in desk.refusal(text, *options)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *[(name, "{4}") for name in ("id", "No.", "entry_id", "PassengerId", "Nr", "序号")],
        *[(name, "{4}50") for name in ("millis", "Time (ms)", "timestamp", "Zeit [s]", "Time (UTC+1)")],
        *[
            (name, "17000{4:02}000")
            for name in ("created_at", "updatedAt", "logged_at_ms", "Recorded on", "last_modified")
        ],
        *[(name, "{4}50") for name in ("uptime", "up_time", "uptime_hours", "total_elapsed")],
        ("unix_time", "17000000{4:02}"),
        ("elapsed", "{4}.5 s"),
    ],
)
def test_row_numbers_and_clocks_are_left_out_unless_chosen(desk, name, cell):
    text = f"{name},{HEADER}" + body(cell + ",{0},{1},{2},{3}")
    assert f"left out '{name}'" in desk.train(text)
    assert desk.features() == ["x", "z", "mode"]
    desk.train(text, "--feature", name)
    assert desk.features() == [name, "x", "z", "mode"]


@pytest.mark.parametrize(
    "date",
    [
        *(
            "2024-03-{}",
            "{}.03.2024",
            "3/{}/24",
            "{} Mar 2024",
            '"March {}, 2024"',
            "{}-Mar",
            "{}. März 2024",
            "{} мая 2024",
            "{}-Okt-24",
            "2024年3月{}日",
        ),
        *("2024-03-{}T08:00:00Z", "08:{}", "8:{}:00 PM", "Mon Mar {} 08:00:00 2024", "202403{}_0800", "20{}-03"),
    ],
)
def test_dates_are_left_out(desk, date):
    rows = [(*row[:3], f"{row[3]},{date.format(10 + row[1] % 3)}") for row in ROWS]
    assert "'when': it holds dates" in desk.train("x,z,mode,y,when\n" + body(rows=rows))


def test_a_few_dates_are_left_out_though_one_is_unknown(desk):
    assert "'day': it holds dates" in desk.train("day,x,y\n" + body("2024-03-01,{0},{3}") + "NaT,1,resting\n")


def test_what_may_be_units_above_texts_is_named(desk):
    assert "--units-row" in desk.train(
        "a,b,mode,y\nA,B,setting,state\n" + "".join(f"p{i % 3},q{i % 5},m{i % 2},c{i % 4}\n" for i in range(60))
    )


def test_a_chosen_date_keeps_its_order(desk):
    desk.train(
        "day,y\n" + "".join(f"2024-03-{day},{'late' if day > 20 else 'early'}\n" for day in range(10, 30)),
        "--feature",
        "day",
    )
    assert desk.predict("day\n2023-12-31\n2024-04-02\n") == ["early", "late"]


def test_real_rows_and_features_stay(desk):
    desk.train("cooking_time,z,mode,y\n" + body(rows=sorted(ROWS)))
    assert desk.features() == ["cooking_time", "z", "mode"]
    for name in ("AT", "speed_at_start", "heat_created"):
        assert desk.train(f"{name},z,mode,y\n" + body(rows=sorted(ROWS))) == ""
    assert desk.train("machine_id,x,y\n" + "".join(f"{i // 10},{i % 7},c{i % 2}\n" for i in range(40))) == ""
    assert desk.train("time,z,mode,y\n" + body()) == ""
    assert desk.train("load,y\n" + body("{4},{3}")) == ""
    for value in ("1.2.1{}", "set {}", "16:{}", "{}G", "Mark {}", "Gen{} x4", "set_{}_rep_2"):
        assert desk.train("x,kind,y\n" + "".join(f"{i % 7},{value.format(i % 3)},c{i % 2}\n" for i in range(30))) == ""
        assert len(desk.description()["features"][1]["categories"]) == 3
    for label in ("total", "id", "y", "rare"):
        rare = f"{label},1.5,2,odd\n"
        for rows in (rare + body("{3},{0},{1},{2}"), body("{3},{0},{1},{2}") + rare):
            assert "left out" not in desk.train("y,x,z,mode\n" + rows)
            assert label in desk.description()["classes"]
    assert "left out" not in desk.train("mode,x,y\n" + body("{2},{0},{3}") + "average,1.5,resting\n")
    assert "left out" not in desk.train("mode,state,y\nodd,rare,new\n" + body("{2},{3},{3}"))
    assert "new" in desk.description()["classes"]
    assert desk.train("a,b,c,y\n" + "a,c,d,p\nb,a,d,q\n" * 5) == ""


@pytest.mark.parametrize("word", ["Total", "Yhteensä", ""])
def test_a_total_is_known_by_its_sums(desk, word):
    rows = "mode,x,z,y\n" + body("{2},{0},{1},{3}")
    total = f"{word},{sum(row[0] for row in ROWS)},{sum(row[1] for row in ROWS)},all\n"
    assert "1 total, on line 42" in desk.train(rows + total)
    assert desk.model(rows + total) == desk.model(rows + "Total:,1,2,all\nMean,3,4,all\n") == desk.model(rows)
    assert "1 total" in desk.train("x,z,y\n" + body("{0},{1},{3}") + total.split(",", 1)[1].replace("all", "Total"))


def test_a_sum_of_the_targets_alone_is_a_total(desk):
    rows = "mode,x,y\n" + body("{2},{0},{4}.5")
    assert desk.model(rows + "Sum,,840\n") == desk.model(rows)


def test_a_models_category_is_no_total(desk):
    desk.train("power,hpa,y\n" + "eco,1013.1,low\nfull,1013.2,low\nmax,1013.3,high\n" * 3)
    assert desk.predict("power,hpa\neco,1013.1\nfull,1013.2\nmax,1013.3\n") == ["low", "low", "high"]


def test_words_above_numbers_are_rows_in_columns_of_categories(desk):
    rows = "off,off,idle\n" + "1,2,busy\n2,1,busy\n" * 4
    assert desk.train("a,b,y\n" + rows, "--categorical", "a", "--categorical", "b") == ""
    assert desk.predict("a,b,y\n" + rows) == ["idle"] + ["busy"] * 8
    assert desk.train(rows, "--no-header", "--target", "3", "--categorical", "1", "--categorical", "2") == ""


def test_a_lone_feature_may_have_decimal_commas(desk):
    desk.train("x;y\n1,25;low\n1,75;high\n")
    assert desk.predict("x\n1,3\n1,7\n") == ["low", "high"]


def test_spellings_that_say_more_than_the_value_stay_apart(desk):
    desk.train("fw,y\n" + "1.1,007\n1.10,07\n1,7\n1.0,7.0\n" * 5, "--categorical", "fw")
    assert desk.description()["classes"] == ["7", "007", "07"]
    assert desk.description()["features"][0]["categories"] == ["1", "1.1", "1.10"]
    assert desk.predict("fw\n1.10\n1.1\n1.00\n") == ["07", "007", "7"]


@pytest.mark.parametrize("late", ["17000000{:02}", "47.12345{:02}"])
def test_merged_values_are_noticed_in_any_row(desk, late):
    rows = [f"{i % 97 + i / 8192:.6f}" for i in range(30000)] + [late.format(i) for i in range(100)]
    assert "float32" in desk.train("a,y\n" + "".join(f"{row},c\n" for row in rows), "--max-depth", "1")


def test_the_last_letter_is_decoded(desk):
    desk.train("x,y\n1,ba\n2,ca", "--encoding", "windows-1258")
    assert desk.description()["classes"] == ["ba", "ca"]


@pytest.mark.parametrize("pattern", ["{0}C", "{0} m/s2", "{0} m3/h", "{0}%", "${0}", "x:{0}", "{0} °C"])
def test_a_column_with_one_unit_is_numeric(desk, pattern):
    text = HEADER + body(pattern + ",{1},{2},{3}")
    assert "'x' is read as" in desk.train(text)
    assert desk.predict(text) == desk.predict(CLEAN) == LABELS
    assert "'70F' is not a number" in desk.run(HEADER + "70F,1,eco,\n", "predict", "m", "t.csv").stderr


def test_grouped_thousands_need_no_option_where_one_number_shows_them(desk):
    desk.train("x,y\n2,low\n1000,high\n")
    assert desk.predict('x,y\n"1,500",\n"1,735.9",\n') == ["high", "high"]
    rows = [(row[0] * 40 + 0.5, *row[1:]) for row in ROWS]

    def trees(text):
        """The model's core, which decides every answer."""
        data = desk.model(text)
        return data[24 : 24 + int.from_bytes(data[8:12], "little")]

    clean = trees(HEADER + body(rows=rows))
    described = desk.description()
    for text, form in (
        (HEADER + body('"{0:,}",{1},{2},{3}', rows), {"separator": ",", "thousands": ","}),
        (
            (HEADER + body("{0:_},{1},{2},{3}", rows)).translate(str.maketrans(",._", ";,.")),
            {"separator": ";", "thousands": "."},
        ),
    ):
        assert trees(text) == clean
        assert desk.description() == {**described, "form": form}
        assert desk.predict(text) == LABELS


SAVED = {
    "separator": (lambda text: text.replace(",", "~"), ("--separator", "~")),
    "decimal": (
        lambda text: text.replace(",", '","').replace(".", ",").replace("\n", '"\n"').join('"' + " ")[:-2],
        ("--decimal", ","),
    ),
    "encoding": (
        lambda text: text.replace("mode,y", "mode,y,é").replace("ing\n", "ing,\n").encode("cp1252"),
        ("--encoding", "windows-1252"),
    ),
    "encoding with no mark": (lambda text: text.encode("utf-16-le"), ("--encoding", "utf-16le")),
    "long title": (lambda text: "1,2,3,4\n" * 300 + text, ("--skip-rows", "300")),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_model_remembers_its_files_form_and_still_takes_a_clean_one(desk, form):
    save, options = SAVED[form]
    desk.train(save(CLEAN), *options)
    assert desk.predict(save(CLEAN)) == desk.predict(CLEAN) == LABELS
    assert json.loads(desk.run(save(CLEAN), "eval", "m", "t.csv", "--json").stdout)["accuracy"] == 1


def test_a_model_remembers_what_a_mark_meant(desk):
    desk.train("x\ty\n0,125\tlow\n1,500\tlow\n900\thigh\n")
    assert desk.predict("x\ty\n1,250\t\n") == ["low"]
    desk.train("x;y\n1.500;high\n2;low\n", "--thousands", ".")
    assert desk.predict("x;y\n1.250;\n") == ["high"]
    assert desk.predict("x,y\n1.250,\n") == ["low"]


def test_a_model_remembers_a_mark_that_every_number_showed(desk):
    desk.train("x;y\n2,5;low\n1.250,5;high\n")
    for text in ("x;y\n1.250;\n", "x\n1.250\n", "x;y\n1250.5;\n", "x\n1250.5\n", "x;y\n1 250,5;\n"):
        assert desk.predict(text) == ["high"]
    for text in ("x;y\n0.125;\n", "x\n0.125\n", "x;y\n1,250;\n", "x,y\n1.250,\n"):
        assert desk.predict(text) == ["low"]
    assert "group thousands" in desk.run("x\n1.250\n", "predict", "m", "t.csv").stderr
    for late in ("0.125", "1250.500"):
        assert "line 302" in desk.run("x\n" + "1.250\n" * 300 + late + "\n", "predict", "m", "t.csv").stderr
    desk.train('x,y\n2.5,low\n"1,250.5",high\n')
    assert desk.predict('x\n"1,250"\n1.250\n0.125\n1250.5\n') == ["high", "low", "low", "high"]


@pytest.mark.parametrize("units", ["1,1000,-,-", "Sideways,Upward,Use,State", "mg,2,eco,"])
def test_a_model_remembers_its_row_of_units(desk, units):
    desk.train(f"{HEADER}{units}\n{body()}", "--units-row")
    assert desk.predict(f"{HEADER}{units}\n{body()}") == desk.predict(CLEAN) == LABELS
    assert desk.predict("z,x,mode\n{1},{0},{2}\n".format(*units.split(",")) + body("{1},{0},{2}")) == LABELS


def test_a_failed_first_reading_has_its_line(desk):
    desk.train("x,z,y\n" + body("{0},{1},{3}"))
    rows = body("{0},{1}")
    for failed in ("ovf,ovf\n", "ERR,timeout\n", "ovf,nan\n", "ovf,ovf\n" * 2):
        assert desk.predict("x,z\n" + failed + rows) == [""] * failed.count("\n") + LABELS
    assert desk.predict("x,z\nmg,mg\novf,ovf\n" + rows) == ["", *LABELS]
    for top in ("x,z\nmg,rpm\n", "x,z\nkm/h,furlongs\n", "motion,\nx,z\n"):
        assert desk.predict(top + rows) == LABELS
    assert desk.predict("x,z\nSideways,Upward\n" + rows, "--units-row") == LABELS
    desk.train(body("{0},{1},{3}"), "--no-header", "--target", "3")
    assert desk.predict("ovf,ovf\n" + rows) == ["", *LABELS]


@pytest.mark.parametrize("label", ["resBooting v1.2", "restingBooting", "Booting", "fault"])
def test_a_rare_class_is_kept_and_named(desk, label):
    assert f"'{label}' has only 1 row, from line 22" in desk.train(with_inside(f"1.5,2,eco,{label}\n"))
    assert label in desk.description()["classes"]


def test_a_banner_in_a_label_is_named_in_short_files_and_recordings(desk):
    assert "'resBooting'" in desk.train("x,y\n1,rest\n2,rest\n3,resBooting\n9,walk\n")
    assert "'resBooting' has only 2 rows" in desk.refusal(
        "x,z,y\n" + (SAMPLES * 2 + "1,2,resBooting\n") * 2, "--window", "8"
    )


def test_a_model_remembers_its_missing_values(desk):
    desk.train("x,y\n" + "1,low\n5,high\n-9999.0,none\n--,none\n" * 3, "--missing", "-9999", "--missing=--")
    assert desk.description()["features"][0]["range"]["least"] == 1
    assert desk.predict("x\n-9999\n--\nNA\n-50\n") == ["none", "none", "none", "low"]


def test_a_model_remembers_its_columns_where_there_is_no_header(desk):
    desk.train(body("{3},{0},{1},{2},{4}"), "--no-header", "--target", "1", "--ignore", "5")
    for text in (
        body("{3},{0},{1},{2},{4}"),
        body("{0},{1},{2},{4}"),
        body("{0},{1},{2}"),
        "x,z,mode\n" + body("{0},{1},{2}"),
    ):
        assert desk.predict(text) == LABELS


def test_predictions_stay_in_step_with_the_lines(desk):
    desk.train(CLEAN)
    assert desk.predict(with_inside("12.5,3\n" + HEADER) + "41.") == [*LABELS[:20], "", "", *LABELS[20:], ""]
    assert desk.predict(with_inside("1,ERR,eco,\n"), "--skip-bad-rows", "--proba")[20] == ","
    desk.train("colour,size,y\n#f00,1,red\n#f00,2,red\nblue,3,blue\n")
    assert desk.predict("# made today\n#f00,1\n#f00,2\nblue,3\n", "--no-header") == ["red", "red", "blue"]
    assert desk.predict("2\n#f00,1\nblue,3\n", "--no-header") == ["", "red", "blue"]


def test_the_moment_of_a_sample_is_no_channel(desk):
    rows = "".join(f"{1700000000 + i},{i % 7},{i % 5},c{i // 64}\n" for i in range(128))
    desk.train("created_at,x,z,y\n" + rows, "--window", "16")
    assert desk.description()["recordings"]["channels"] == ["x", "z"]


def test_no_window_spans_a_restart(desk):
    desk.train("x,z,y\n" + SAMPLES * 3, "--window", "16", "--hop", "16")

    def starts(text):
        return [int(line.split(",")[-1]) for line in desk.predict(text)]

    assert starts("x,z,y\n" + SAMPLES + "battery ok\n" + SAMPLES) == [0, 16, 32, 48, 64]
    for restart in ("x,z,y\n", "Fan logger\n", "12.\nbrown-out\n"):
        assert starts("Fan logger\nx,z,y\n" + SAMPLES + restart + SAMPLES) == [0, 16, 40, 56]
    timed = ["".join(f"{10 * i},{i % 7},{i % 5}\n" for i in range(first, first + 40)) for first in (0, 40)]
    assert starts("ms,x,z\n" + "ms,x,z\n".join(timed)) == [0, 16, 32, 48, 64]


def test_a_serial_capture_gives_the_clean_recordings_windows(desk):
    options = ("--window", "16")
    clean = desk.model("x,z,y\n" + SAMPLES * 3, *options)
    lines = ["Fan logger", "x,z,y", *SAMPLES.split() * 3, "12.5,-"]
    lines.insert(50, "battery ok")
    assert desk.model("\r\n".join(f"09:15:02.{i:03} -> {line}" for i, line in enumerate(lines)), *options) == clean
    plotted = body("x:{0},z:{1}mg,{3}", IN_RUNS) * 3
    desk.train(plotted, "--target", "3", *options)
    assert desk.predict(plotted) == desk.predict(SAMPLES * 3)
