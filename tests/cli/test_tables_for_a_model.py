"""A model reads files like its training file with no options, and answers each of their lines."""

import json

import pytest
from table_desk import CLEAN, HEADER, LABELS, body, with_inside


def test_a_models_category_is_no_total(desk):
    desk.train("power,hpa,y\n" + "eco,1013.1,low\nfull,1013.2,low\nmax,1013.3,high\n" * 3)
    assert desk.predict("power,hpa\neco,1013.1\nfull,1013.2\nmax,1013.3\n") == ["low", "low", "high"]


def test_rows_below_infinite_values_are_no_totals(desk):
    desk.train("x,z,y\n" + body("{0},{1},{3}"))
    assert desk.predict("x,z\ninf,inf\n" + body("{0},{1}")) == ["running", *LABELS]


def test_a_lone_feature_may_have_decimal_commas(desk):
    desk.train("x;y\n1,25;low\n1,75;high\n")
    assert desk.predict("x\n1,3\n1,7\n") == ["low", "high"]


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
    for failed in ("ovf,ovf\n", "ERR,timeout\n", "ovf,nan\n", "OL,OL\n", "#VALUE!,#DIV/0!\n", "ovf,ovf\n" * 2):
        assert desk.predict("x,z\n" + failed + rows) == [""] * failed.count("\n") + LABELS
    assert desk.predict("x,z\nmg,mg\novf,ovf\n" + rows) == ["", *LABELS]
    for top in (
        "x,z\nmg,rpm\n",
        "x,z\nkm/h,furlongs\n",
        "motion,\nx,z\n",
        "x,z\n-,-\n",
        "x,z\nrpm,rpm\n",
        "x,z\nSideways,Upward\n",
        "x,z\nmV,Deg C\nAvg,Smp\n",
    ):
        assert desk.predict(top + rows) == LABELS
    assert desk.predict("x,z\nSideways,Upward\n" + rows, "--units-row") == LABELS
    desk.train(body("{0},{1},{3}"), "--no-header", "--target", "3")
    for failed in ("OL,OL\n", "ERR,timeout\n"):
        assert desk.predict(failed + rows) == ["", *LABELS]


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
