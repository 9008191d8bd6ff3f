"""What each column of a table becomes in training."""

import pytest
from table_desk import CLEAN, HEADER, LABELS, ROWS, SAMPLES, body, with_inside


def test_a_bad_label_among_numbered_classes_leaves_them_classes(desk):
    desk.train("x,y\n" + "".join(f"{i % 7},{i % 2}\n" for i in range(30)) + "3,oops\n", "--skip-bad-rows")
    assert desk.description()["classes"] == ["0", "1"]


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
        *[(name, "0.0{4:02}") for name in ("X_Value", "SampleTimeFine", "loggingTime(txt)")],
        ("Date", "2024{1}"),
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
    for value in ("1.2.1{}", "set {}", "16:{}", "{}*2", "{}G", "Mark {}", "Gen{} x4", "set_{}_rep_2"):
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


def test_spellings_that_say_more_than_the_value_stay_apart(desk):
    desk.train("fw,y\n" + "1.1,007\n1.10,07\n1,7\n1.0,7.0\n" * 5, "--categorical", "fw")
    assert desk.description()["classes"] == ["7", "007", "07"]
    assert desk.description()["features"][0]["categories"] == ["1", "1.1", "1.10"]
    assert desk.predict("fw\n1.10\n1.1\n1.00\n") == ["07", "007", "7"]


@pytest.mark.parametrize("late", ["17000000{:02}", "47.12345{:02}"])
def test_merged_values_are_noticed_in_any_row(desk, late):
    rows = [f"{i % 97 + i / 8192:.6f}" for i in range(30000)] + [late.format(i) for i in range(100)]
    assert "float32" in desk.train("a,y\n" + "".join(f"{row},c\n" for row in rows), "--max-depth", "1")


@pytest.mark.parametrize(
    "pattern", ["{0}C", "{0} m/s2", "{0} m3/h", "{0}%", "${0}", "x:{0}", "{0} °C", "{0} *C", "R$ {0}"]
)
def test_a_column_with_one_unit_is_numeric(desk, pattern):
    text = HEADER + body(pattern + ",{1},{2},{3}")
    assert "'x' is read as" in desk.train(text)
    assert desk.predict(text) == desk.predict(CLEAN) == LABELS
    assert "'70F' is not a number" in desk.run(HEADER + "70F,1,eco,\n", "predict", "m", "t.csv").stderr


def test_a_minus_may_stand_before_a_currency(desk):
    text = HEADER + body("${0},{1},{2},{3}").replace("$-", "-$")
    desk.train(text)
    assert desk.description()["features"][0]["range"]["least"] == min(ROWS)[0] < 0
    assert desk.predict(text) == desk.predict(CLEAN) == LABELS


def test_a_word_among_amounts_is_named(desk):
    assert "'nanC' is not a number" in desk.refusal(
        HEADER + body("{0}C,{1},{2},{3}", ROWS[:12]) + "nanC,1,eco,resting\n"
    )


def test_swiss_thousands(desk):
    desk.train("x,y\n2.5,low\n1\u2019025.5,high\n")
    assert desk.description()["features"][0]["range"]["greatest"] == 1025.5


@pytest.mark.parametrize(
    "time", ["08:{4:02}:00 PM", "2024-03-01 08:{4:02}:00 -03", "08:00:00 {4:03}", "[08:{4:02}:00]"]
)
def test_a_column_of_times_is_no_terminals_stamp(desk, time):
    assert desk.train("when," + HEADER + body(time + ",{0},{1},{2},{3}")).startswith("left out 'when'")
    assert desk.train("when\tx\ty\n" + body(time + "\t{0}\t{3}")).startswith("left out 'when'")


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


@pytest.mark.parametrize("label", ["resBooting v1.2", "restingBooting", "Booting", "fault"])
def test_a_rare_class_is_kept_and_named(desk, label):
    assert f"'{label}' has only 1 row, from line 22" in desk.train(with_inside(f"1.5,2,eco,{label}\n"))
    assert label in desk.description()["classes"]


def test_a_banner_in_a_label_is_named_in_short_files_and_recordings(desk):
    assert "'resBooting'" in desk.train("x,y\n1,rest\n2,rest\n3,resBooting\n9,walk\n")
    assert "'resBooting' has only 2 rows" in desk.refusal(
        "x,z,y\n" + (SAMPLES * 2 + "1,2,resBooting\n") * 2, "--window", "8"
    )
