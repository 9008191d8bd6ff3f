// What the columns of a table become: features, categories, targets and weights.
#include "cli/table_fixture.hpp"

using namespace sapwood;
using namespace sapwood::testing;
using tables::ColumnRoles;
using tables::Targets;

namespace {

void refuses_to_use(const std::string& text, const std::string& cause, const ColumnRoles& roles = {{"y"}}) {
  check_refused([&] { read_text(text, roles); }, cause);
}

std::string notes_of(const tables::Rows& rows) { return fmt::format("{}", fmt::join(rows.notes, "; ")); }

tables::Rows read_for_model(std::string_view text, Targets targets = Targets::unused, const ColumnRoles& roles = {},
                            const tables::TableOptions& options = {}) {
  const Description description{{{"größe", {}, {}}, {"fan_mode", {"off", "on"}, {}}}, {"y"}, {"1", "2"}};
  tables::TableReader reader(tables::open_bytes(text, "t.csv"), options);
  return tables::read_model_table(reader, description, true, roles, targets);
}

}  // namespace

TEST_CASE("the words for a missing number") {
  CHECK(values_of(read_text("a,y\n1,p\n,p\nNA,p\nNaN,p\nnull,p\n?,p\n#N/A,p\n").rows) ==
        "1 nan nan nan nan nan nan | 0 0 0 0 0 0 0");
  CHECK(contents_of(read_text("a,y\nNA,p\nEU,p\n,p\n")) == "a{EU NA} -> y{p}: 1 0 nan | 0 0 0");
  const auto late_number = read_text("a,y\n" + repeated("NA,p", 600) + "4,p\n");
  CHECK(late_number.description.features[0].range == FeatureRange{4, 4, true, true});
  const auto late_word = read_text("a,y\n" + repeated("NA,p", 600) + "EU,p\n");
  CHECK(late_word.rows.features.span()[0] == 1);
}

TEST_CASE("a numeric column does not turn categorical") {
  refuses_to_use("a,y\n1,p\n2,p\noops,p\n3,p\n", "line 4, column 'a': 'oops' is not a number");
  refuses_to_use("a,y\n" + repeated("{0},p", 700) + "oops,p\n", "line 702, column 'a': 'oops' is not a number");
  refuses_to_use("a,y\n1,p\n2,p\n3,p\n" + repeated("-,p", 50), "line 5, column 'a': '-' is not a number");
  for (const char* form : {"({0}),p", "{0}-,p", "{0}%,p\n{0},p", "{0}.5 kg,p\n{0} g,p"}) {
    refuses_to_use("a,y\n" + repeated(form, 30), "Save it as a plain number");
  }
  refuses_to_use("a,y\n1,0.5\n2,0.7\n3,oops\n", "line 4, column 'y': 'oops' is not a number");
  CHECK(contents_of(read_text("a,y\nA4,p\n911,p\nGolf,p\n")) == "a{911 A4 Golf} -> y{p}: 1 0 2 | 0 0 0");
  CHECK(contents_of(read_text("a,y\n10,p\n2,p\n2.0,p\nNA,p\n", {{"y"}, {}, {"a"}})) ==
        "a{10 2} -> y{p}: 0 1 1 nan | 0 0 0 0");
}

TEST_CASE("serial numbers that a double would merge stay apart as labels and categories") {
  const std::string text =
      "a,y\n9007199254740993,8944100030012345671\n9007199254740992,8944100030012345672\n"
      "9007199254740993.0,8944100030012345671\n";
  CHECK(contents_of(read_text(text, {{"y"}, {}, {"a"}}, {}, Task::classify)) ==
        "a{9007199254740992 9007199254740993} -> y{8944100030012345671 8944100030012345672}: 1 0 1 | 0 1 0");
}

TEST_CASE("a model's numeric feature may be saved as booleans") {
  CHECK(values_of(read_for_model("größe,fan_mode\nTrue,on\nFALSE,off\n")) == "1 0 1 0 | ");
  refuses_to_use("a,y\n1,p\n2,p\nTrue,p\n", "'True' is not a number");
}

TEST_CASE("what is left out is named") {
  const auto table = read_text("id,empty,born,a,y\n" + repeated("unit-{0},,17000000{0:02},{1},c{1}", 30) + "u,,1,1,\n",
                               {{"y"}, {"A"}});
  CHECK(table.rows.count == 30);
  CHECK(table.description.features.size() == 1);
  for (const char* note : {"1 row with no target, the first on line 32", "left out 'id'", "left out 'empty'",
                           "'born' has values that float32 cannot tell apart"}) {
    check_holds(notes_of(table.rows), note);
  }
  check_holds(notes_of(read_text("id,a,y\n" + repeated("unit-{0},{0}.125,c{1}", 70000)).rows), "left out 'id'");
  CHECK(read_text("a,y\n" + repeated("0.{0:04}123456,c{1}", 5000)).rows.notes.empty());
  // A category that only rows with no target have is not one.
  CHECK(contents_of(read_text("a,y\non,p\nodd,\noff,q\n")) == "a{off on} -> y{p q}: 1 0 | 0 1");
  refuses_to_use("a,y\n" + repeated("town-{0},p\ntown-{0},p\ntown-{0},p", 257),
                 "has 257 categories, and the limit is 256");
}

TEST_CASE("the task comes from the target") {
  const auto task = [](const std::string& rows) { return read_text("a,y\n" + rows).task; };
  CHECK(task("1,p\n2,q\n") == Task::classify);
  CHECK(task("1,1\n2,1.5\n") == Task::regress);
  CHECK(task(repeated("1,{1}", 10)) == Task::classify);
  CHECK(task(repeated("1,{0}0", 21)) == Task::regress);
  refuses_to_use("a,y\n" + repeated("1,{1}", 9), "--task classify or --task regress");
  refuses_to_use("a,y\n" + repeated("1,{0}\n1,{0}\n1,{0}\n1,{0}\n1,{0}", 21), "--task classify or --task regress");
  const auto many = read_text("a,y\n" + repeated("1,1000000{0:05}.5", 70000));
  CHECK(many.rows.targets.front() == 100000000000.5);
  CHECK(many.rows.targets.back() == 100000069999.5);
}

TEST_CASE("labels that are numbers keep their spelling, and are in numeric order") {
  CHECK(contents_of(read_text("a,y\n1,10\n2,1.0\n3,1\n4,-7\n5,NA\n", {{"y"}}, {}, Task::classify)) ==
        "a -> y{-7 1 10}: 1 2 3 4 | 2 1 1 0");
}

TEST_CASE("labels that look alike are one if Unicode says so, and are otherwise named") {
  CHECK(contents_of(read_text("a,y\n1,caf\u00E9\n2,cafe\u0301\n")) == "a -> y{caf\u00E9}: 1 2 | 0 0");
  for (const std::string other : {"Stop", "stop.", "ｓｔｏｐ"}) {
    const auto table = read_text("a,y\n1,stop\n2," + other + "\n");
    CHECK(table.rows.n_classes == 2);
    check_holds(notes_of(table.rows), "in 'y' are taken as different");
  }
}

TEST_CASE("a total is not trained on") {
  const auto table = read_text("site,a,y\nnorth,1,2.5\nsouth,2,3\nTotal:,3,5.5\n,,\n");
  CHECK(contents_of(table) == "site{north south} a -> y: 0 1 1 2 | 2.5 3");
  check_holds(notes_of(table.rows), "left out 1 total, on line 4");
  CHECK(read_text("op,y\nsum,p\nmean,q\nsum,p\n").rows.count == 3);
}

TEST_CASE("roles") {
  const auto table = read_text("a,u,w,v\n1,2,0.5,3\n4,5,0,6\n7,,-1,8\n", {{"v", "U"}, {}, {}, "w"}, {}, Task::regress);
  CHECK(contents_of(table) == "a -> v u: 1 4 | 3 6 2 5");
  CHECK(table.rows.weights == std::vector{0.5, 0.0});
  for (const std::string weight : {"-1", "inf", ""}) {
    refuses_to_use("a,w,y\n1,1,p\n1," + weight + ",p\n", "line 3, column 'w': the weight is", {{"y"}, {}, {}, "w"});
  }
  refuses_to_use("speed,state\n1,p\n", "The nearest name is 'state'", {{"sate"}});
  refuses_to_use("a,y\n1,p\n", "given to --target and again to --ignore", {{"y"}, {"y"}});
  refuses_to_use("a,y\n1,p\n", "no column to use as a feature", {{"y"}, {"a"}});
}

TEST_CASE("a model finds its columns by name") {
  CHECK(values_of(read_for_model("note,Fan Mode,GRÖßE\nx,ON,1\ny,off,2\n")) == "1 2 1 0 | ");
  check_refused([] { read_for_model("größe,mode\n1,on\n"); }, "no column 'fan_mode'");
  check_refused([] { read_for_model("größe,fan_mode\nbig,on\n"); }, "'big' is not a number");
  const tables::Rows rows = read_for_model("größe,fan_mode\ninf,auto\n,\n3,on\n,\n");
  CHECK(values_of(rows) == "inf nan 3 nan nan 1 | ");
  check_holds(notes_of(rows), "line 2, column 'fan_mode': the category 'auto' was not seen");
}

TEST_CASE("a model takes columns in order where there is no header") {
  tables::TableOptions options;
  options.header = false;
  CHECK(values_of(read_for_model("5,on\n", Targets::unused, {}, options)) == "5 1 | ");
  CHECK(values_of(read_for_model("2,5,on\n", Targets::scored, {{"1"}}, options)) == "5 1 | 1");
  check_refused([&] { read_for_model("2,5,on\n", Targets::unused, {}, options); }, "there are 3 for the model's 2");
}

TEST_CASE("labels are matched to a model's classes") {
  const std::string text = "größe,fan_mode,y\n1,on,2.0\n2,on,\n3,on,9\n";
  const tables::Rows rows = read_for_model(text, Targets::scored);
  CHECK(values_of(rows) == "1 3 1 1 | 1 2");
  check_holds(notes_of(rows), "'9' is not one of the model's classes");
  check_refused([&] { read_for_model(text, Targets::known); }, "line 4, column 'y': '9' is not one");
}
