"""Logs and spreadsheets as people have them: each gives the clean file's model, or a question."""

import gzip

import pytest
from table_desk import CLEAN, HEADER, IN_RUNS, ROWS, SAMPLES, body, with_inside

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
    **{
        f"stamps like {stamp}": (
            "".join(f"{stamp.format(i)}{line}\n" for i, line in enumerate(CLEAN.split())),
            "terminal",
        )
        for stamp in (
            *("09:15:02.{:03} -> ", "09:15:02.{:03} > ", "[2024-03-01 09:15:02.{:03}] ", "09:15:{:02}\t"),
            *("2024-03-01 09:15:{:02} ", "I (3{}) main: "),
        )
    },
    "printed lists": (HEADER + body("[{0}, {1}, '{2}', '{3}']"), ""),
    "printed tuples": (HEADER + body("({0}, {1}, '{2}', '{3}')"), ""),
    "names in MATLAB's comment": ("% made today\n% x z mode y\n" + body("{0} {1} {2} {3}"), ""),
    "ditto marks": (with_inside('1.5,2,",resting\n2.5,3,",resting\n'), "2 stray lines"),
    "empty rows at the end": (CLEAN + ",,,\n" * 2, "2 empty rows"),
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
        (ARFF + body("{{0 {0}, 3 {3}}}"), (), "sparse ARFF"),
        (with_inside("Z,X,Mode,Y\n"), (), "in another order"),
        ("x,z,mode,y,remark\n" + body(), ("--header",), "Line 1 has that name, among 5 cells"),
        (gzip.compress(CLEAN.encode())[:-5], (), "cut short"),
        ("x,y\n" + "".join(f"{i},{i % 26}\n" for i in range(260) if i % 26 not in (0, 7)), (), "--task"),
        ("load," + HEADER + body("{4},{0},{1},{2},{3}"), (), "--ignore; if it is a value that was swept, to --feature"),
        ("x,y\n" + body("{0} kg,{3}") + "3 lb,resting\n", (), "'3 lb' is not a number"),
    ],
)
def test_where_two_readings_remain_it_asks(desk, text, options, cause):
    assert cause in desk.refusal(text, *options)


def test_what_may_be_units_above_texts_is_named(desk):
    assert "--units-row" in desk.train(
        "a,b,mode,y\nA,B,setting,state\n" + "".join(f"p{i % 3},q{i % 5},m{i % 2},c{i % 4}\n" for i in range(60))
    )


@pytest.mark.parametrize("word", ["Total", "Yhteensä", ""])
def test_a_total_is_known_by_its_sums(desk, word):
    rows = "mode,x,z,y\n" + body("{2},{0},{1},{3}")
    total = f"{word},{sum(row[0] for row in ROWS)},{sum(row[1] for row in ROWS)},all\n"
    assert "1 total, on line 42" in desk.train(rows + total)
    assert desk.model(rows + total) == desk.model(rows + "Total:,1,2,all\nMean,3,4,all\n") == desk.model(rows)
    assert "1 total" in desk.train("x,z,y\n" + body("{0},{1},{3}") + total.split(",", 1)[1].replace("all", "Total"))


@pytest.mark.parametrize(
    "ending",
    ["{x},{z},{y}\n", ",,{y}\n", "{x},{z},{y}\n,,\n"],
)
def test_a_total_needs_no_word(desk, ending):
    rows = "x,z,y\n" + body("{0},{1},{4}.5")
    sums = {"x": sum(row[0] for row in ROWS), "z": sum(row[1] for row in ROWS), "y": 840}
    assert desk.model(rows + ending.format(**sums)) == desk.model(rows)


@pytest.mark.parametrize("ending", ["Total,1,840\nSource: lab,,\n", "Mean,,21\nSD,7,11.5\n", "Sum,,840\nMax,9,40.5\n"])
def test_a_total_takes_what_follows_it(desk, ending):
    rows = "mode,x,y\n" + body("{2},{0},{4}.5")
    assert desk.model(rows + ending) == desk.model(rows)


def test_sums_by_chance_are_no_total(desk):
    """An experiment's corners and then its centre; and steps that happen to add up."""
    assert desk.train("a,b,c,y\n" + "-1,-1,1,p\n1,-1,-1,q\n-1,1,-1,p\n1,1,1,q\n0,0,0,p\n") == ""
    assert desk.train("a,b,y\n" + "1,1,p\n-1,1,q\n1,-1,p\n-1,-1,q\n1,1,p\n1,1,q\n") == ""


def test_rows_below_or_like_a_total_stay(desk):
    people = "".join(f"P{i},{36 + i % 5 / 10},c{i % 2}\n" for i in range(12))
    for name in ("Max", "Suma", "Subtotal"):
        assert "total" not in desk.train(f"name,temp,y\n{people}{name},36.2,c0\nAnn,36.1,c1\nBob,36.4,c0\n")
    doubling = "size,bytes,y\n" + "".join(f"{2**i},{8 * 2**i},c{i % 2}\n" for i in range(20))
    assert desk.train(doubling) == ""
    assert "" not in desk.predict(doubling) + desk.predict("size,bytes\n1,10\n2,20\n3,30\n4,40\n10,100\n")


def test_names_with_spaces_between_tabs(desk):
    desk.train("Machine name\ttemp\ty\n" + "".join(f"Pump {i % 3}\t{i % 7}\tc{i % 2}\n" for i in range(20)))
    assert desk.features() == ["Machine name", "temp"]
    desk.train("% temp y\n" + body("{0} {1} {3}"))
    assert desk.features() == ["%", "temp"]


@pytest.mark.parametrize("labels", [["1:10 5mM", "1:20 5mM"], ["08:00 -> 12:00", "09:00 -> 12:00"]])
def test_a_label_that_starts_like_a_time_is_whole(desk, labels):
    desk.train("y,x\n" + "".join(f"{labels[i % 2]},{i % 7}\n" for i in range(20)))
    assert desk.description()["classes"] == labels


@pytest.mark.parametrize("cell", ["\nDear Sir,", ", see\nbelow\n"])
@pytest.mark.parametrize("pattern", ['"{}",1,2,p\n', '1,"{}",2,p\n', '1,2,p,"{}"\n'])
def test_a_cell_that_spans_lines_is_no_ditto_mark(desk, pattern, cell):
    header = pattern.replace('"{}"', "text").replace("1", "a").replace("2", "b").replace("p", "y")
    assert desk.train(header + pattern.format("ok") * 4 + pattern.format(cell)) == ""


def test_a_cell_may_span_lines(desk):
    desk.train("text,y\n" + '"\nA,1\n",p\n"B,\n2,",q\n' * 3)
    assert desk.description()["features"][0]["categories"] == ["A,1", "B,\n2,"]


def test_a_question_mark_in_arff_is_missing(desk):
    assert "1 row with no target" in desk.train(ARFF + body() + "1,2,eco,?\n")


def test_units_are_suggested_only_where_the_line_may_hold_them(desk):
    assert "--units-row" not in desk.refusal(HEADER + "ovf,3,eco,resting\n" + body())
    assert "--units-row" in desk.refusal(HEADER + "mm,3,,\n" + body())


def test_a_sum_of_the_targets_alone_is_a_total(desk):
    rows = "mode,x,y\n" + body("{2},{0},{4}.5")
    assert desk.model(rows + "Sum,,840\n") == desk.model(rows)


def test_words_above_numbers_are_rows_in_columns_of_categories(desk):
    rows = "off,off,idle\n" + "1,2,busy\n2,1,busy\n" * 4
    assert desk.train("a,b,y\n" + rows, "--categorical", "a", "--categorical", "b") == ""
    assert desk.predict("a,b,y\n" + rows) == ["idle"] + ["busy"] * 8
    assert desk.train(rows, "--no-header", "--target", "3", "--categorical", "1", "--categorical", "2") == ""


def test_the_last_letter_is_decoded(desk):
    desk.train("x,y\n1,ba\n2,ca", "--encoding", "windows-1258")
    assert desk.description()["classes"] == ["ba", "ca"]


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
