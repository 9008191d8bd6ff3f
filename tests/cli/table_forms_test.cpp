// One table, saved in the ways that people save tables.
#include <random>

#include "cli/table_fixture.hpp"

using namespace sapwood;
using namespace sapwood::testing;
using namespace std::string_view_literals;
using tables::TableOptions;

namespace {

const std::string clean = "a b{off on} -> y{no yes}: 1.5 -2 1200.25 1 0 1 | 1 0 1";

void refuses(std::string_view text, const std::string& cause, const TableOptions& options = {}) {
  check_refused([&] { read_text(text, {{"y"}}, options); }, cause);
}

}  // namespace

TEST_CASE("every common form of a table reads as the clean one") {
  for (const std::string_view text : {
           "a,b,y\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n",
           "a,b,y\r\n1.5,on,yes\r\n-2,off,no\r\n1200.25,on,yes",
           "a,b,y\r1.5,on,yes\r-2,off,no\n1200.25,on,yes\r\x1A",
           "\uFEFFa,b,y\n\n1.5,on,yes\n  \n-2,off,no\n1200.25,on,yes\n\n,,\n,\n\"\",\"\",\"\"\n",
           "a;b;y\n1.5;on;yes\n-2;off;no\n1200.25;on;yes\n",
           "a;b;y\n1,5;on;yes\n-2;off;no\n1200,25;on;yes\n;;\n",
           "a\tb\ty\n1,5\ton\tyes\n-2\toff\tno\n1200,25\ton\tyes\n\t\t\n",
           "a|b|y\n1.5|on|yes\n-2|off|no\n1200.25|on|yes\n",
           "      a   b    y\n    1.5  on  yes\n     -2 off   no\n1200.25  on  yes\n",
           "a,b,y,\n1.5,on,yes,\n-2,off,no,\n1200.25,on,yes,\n",
           "a,b,y\n1.5,on,yes,\n-2,off,no,\n1200.25,on,yes,\n",
           "a,b,y,\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n",
           "\"a\", \"b\" ,\"y\"\n\"1.5\",\"on\",\"yes\"\n-2 , off\u00A0,no \n+1200.25,\" on\",yes\n",
           "# logged by fan 3, \"left\n\n#,,\n\"# a, b\",,\na,b,y\n15e-1,on,yes\n\u22122,off,no\n1200.25,on,yes\n",
           "sep=;\na;b;y\n1.5;on;yes\n-2;off;no\n1200.25;on;yes\n",
           ",a,b,y\n0,1.5,on,yes\n1,-2,off,no\n2,1200.25,on,yes\n",
           "Unnamed: 0,a,b,y\n0,1.5,on,yes\n1,-2,off,no\n2,1200.25,on,yes\n",
           "\"a\" \"b\" \"y\"\n\"1\" 1.5 \"on\" \"yes\"\n\"2\" -2 \"off\" \"no\"\n\"3\" 1200.25 \"on\" \"yes\"\n",
           "Fan log\n\na,b,y\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n",
           "Fan log,,\n,,\na,b,y\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n",
           "a,b,y\nrpm,,\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n",
           "a,b,y\n1.5,on,yes\n-2,off,no\n\"1,200.25\",on,yes\n",
           "a;b;y\n1,5;on;yes\n-2;off;no\n1.200,25;on;yes\n",
           "a;b;y\n1,5;on;yes\n-2;off;no\n1\u202F200,25;on;yes\n",
           "a,b,y\n1.5,on,yes\n1,q\n-2,off,no\na,b,y\n2,\"q\n1200.25,on,yes\n",
           "y,a,b\nyes,1.5,on\nno,-2,off\nyes,1200.25,on\n",
       }) {
    CAPTURE(text);
    CHECK(contents_of(read_text(text)) == clean);
  }
}

TEST_CASE("a form that needs an option names it, and then reads as the clean one") {
  struct Case {
    std::string_view text;
    const char* advice;
    TableOptions options;
  };
  const auto with = [](auto member, auto value) {
    TableOptions options;
    options.*member = value;
    return options;
  };
  for (const Case& c : std::vector<Case>{
           {"1,2\n3,4,5,6\n1,2,3,4,5\n1,2,3,4,5,6\na,b,y\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n", "--skip-rows 4",
            with(&TableOptions::skip_rows, 4U)},
           {"a,b,y\nrpm,mode,state\n1.5,on,yes\n-2,off,no\n1200.25,on,yes\n", "--units-row",
            with(&TableOptions::units_row, true)},
           {"a,b,y\n1.5,on,yes\n-2,off,no\n9,oops,oops,oops\n1200.25,on,yes\n", "--skip-bad-rows",
            with(&TableOptions::skip_bad_rows, true)},
           {"a,b,y\n\"1,5\",on,yes\n-2,off,no\n\"1200,25\",on,yes\n", "--decimal \",\"",
            with(&TableOptions::decimal, ',')},
           {"a:b:y\n1.5:on:yes\n-2:off:no\n1200.25:on:yes\n", "--separator", with(&TableOptions::separator, ':')},
       }) {
    CAPTURE(c.text);
    refuses(c.text, c.advice);
    CHECK(contents_of(read_text(c.text, {{"y"}}, c.options)) == clean);
  }
}

TEST_CASE("text in another encoding needs --encoding") {
  std::string utf16 = "\xFF\xFE";
  for (const char c : "a,b,y\r\n1.5,on,yes\r\n-2,off,no\r\n1200.25,on,yes\r\n"sv) utf16 += {c, '\0'};
  TableOptions options;
  options.encoding = "utf-16";
  CHECK(contents_of(read_text(utf16)) == clean);
  refuses(utf16.substr(2), "--encoding utf-16");
  CHECK(contents_of(read_text(utf16, {{"y"}}, options)) == clean);
  refuses(utf16 + "x", "is not utf-16 text", options);

  options.encoding = "windows-1252";
  refuses("a,y\n1,caf\xE9\n", "line 2, column 'y': 'caf\\xE9' is not UTF-8");
  refuses("\xB5m,y\n1,a\n", "line 1: '\\xB5m' is not UTF-8");
  CHECK(contents_of(read_text("\xB5m,y\n1,caf\xE9\n", {{"y"}}, options)) == "µm -> y{café}: 1 | 0");
  options.encoding = "no-such";
  refuses("a,y\n", "no encoding named 'no-such'", options);
}

TEST_CASE("a mark that may group thousands is not guessed") {
  refuses("a\ty\n1,234\tp\n2,500\tq\n", "may be a decimal mark or a thousands separator");
  refuses("a;y\n1.234;p\n987;q\n", "may be a decimal mark or a thousands separator");
  CHECK(values_of(read_text("a;y\n1,250;p\n2,500;q\n").rows) == "1.25 2.5 | 0 1");
  // The first mark of a table may come long after its first rows.
  const auto late = read_text("a;y\n" + repeated("{0};p", 1000) + "0,5;q\n");
  CHECK(late.rows.features.span().back() == 0.5F);
}

TEST_CASE("a missing header is noticed") {
  refuses("5.1,3.5,p\n4.9,3,q\n", "--no-header");
  TableOptions options;
  options.header = false;
  CHECK(contents_of(read_text("5.1,3.5,p\n4.9,3,q\n", {{"3"}}, options)) == "1 2 -> 3{p q}: 5.1 4.9 3.5 3 | 0 1");
  CHECK(contents_of(read_text("0,1,y\n5,6,p\n")) == "0 1 -> y{p}: 5 6 | 0");
  CHECK(contents_of(read_text("# a y\n1.0e+00 2.5e+00\n")) == "a -> y: 1 | 2.5");
  CHECK(contents_of(read_text("#,y\n7,p\n")) == "# -> y{p}: 7 | 0");
}

TEST_CASE("quotes") {
  CHECK(contents_of(read_text("a,y\n1,\"p, \"\"q\"\"\"\n2,5\" pipe\n3,\"two\r\n\r\nlines\"\n")) ==
        "a -> y{5\" pipe p, \"q\" two\n\nlines}: 1 2 3 | 1 0 2");
  CHECK(contents_of(read_text("a  y\n1  grey soil\n2  red soil\n3  grey soil\n")) ==
        "a -> y{grey soil red soil}: 1 2 3 | 0 1 0");
  for (const char* text : {"a,y\n1,p\n2,\"q\n3,r\n", "a,y\n1,p\n2,\"q\n3,\"r\"\n"}) {
    const tables::TrainingTable table = read_text(text);
    CHECK(contents_of(table) == "a -> y{p r}: 1 3 | 0 1");
    check_holds(table.rows.notes.at(0), "line 3: a quote is opened and not closed");
  }
}

TEST_CASE("faults are named, with their line") {
  refuses("", "is empty");
  refuses("a,y\n", "no rows");
  refuses("PK\3\4....", "save the table as CSV");
  refuses("a,b,y\n1,2,p\n\n" + repeated("1,q\n3,4,p", 4), "line 4: the row has 2 cells, but the header has 3");
  refuses("a,b,y\n1,2,p\n1,2,3,q\n3,4,p\n", "line 3: the row has 4 cells");
  refuses("a,a,y\n1,2,p\n", "two columns named 'a'");
  refuses("a,,y\n1,2,p\n", "column 2 has values but no name");
  refuses("a,y\n1,p\n2,\"two\nlines\"\n1e39,q\n", "line 5, column 'a': the number is infinite");
  refuses(std::string(tables::max_columns, ',') + "y\n", "more columns than the limit");
  refuses("a,y\n1," + std::string(tables::max_row_bytes, 'p'), "line 2: the line is longer than the limit");
}

TEST_CASE("numbers of every length read as strtod reads them") {
  std::mt19937_64 random(3);
  std::string text = "a,y\n";
  std::vector<double> expected;
  for (int row = 0; row < 20000; ++row) {
    std::string cell = std::to_string(random()).substr(0, 1 + random() % 18);
    if (row % 4 != 0) cell.insert(random() % (cell.size() + 1), 1, '.');
    if (row % 3 == 0) cell.insert(0, 1, '-');
    expected.push_back(std::strtod(cell.c_str(), nullptr));
    text += "1," + cell + "\n";
  }
  CHECK((read_text(text, {{"y"}}, {}, Task::regress).rows.targets == expected));
  for (const std::string cell : {"-", ".", "-.", "1.2.3", "--1", "1-"}) {
    check_refused([&] { read_text("a,y\n1," + cell, {{"y"}}, {}, Task::regress); }, "is not a number");
  }
}

TEST_CASE("how the bytes arrive makes no difference") {
  const std::string text = "a,b,y\r\n" + repeated("{0}.5,\"x\r\n{1}\",c{1}\r", 30000);
  const std::string whole = contents_of(read_text(text));
  std::mt19937 random(1);
  const tables::Source all = tables::open_bytes(text);
  tables::TableReader reader({"pipe", [&](char* into, std::size_t) { return all.read(into, 1 + random() % 16); }}, {});
  const tables::TrainingTable table = tables::read_training_table(reader, {{"y"}}, {});
  CHECK(table.rows.count == 30000);
  CHECK(table.rows.features.span()[29999] == 29999.5F);
  CHECK((contents_of(table) == whole));
}

TEST_CASE("one thread and two read the same, and stop at the same fault") {
  TableOptions alone;
  alone.threads = 1;
  const std::string rows = repeated("{0},c{1}", 50000);
  CHECK((contents_of(read_text("a,y\n" + rows)) == contents_of(read_text("a,y\n" + rows, {{"y"}}, alone))));
  for (const TableOptions& options : {alone, TableOptions()}) {
    refuses("a,y\n" + rows + "oops,c0\n" + repeated("1,c0", 300) + "ragged\n" + rows, "line 50002, column 'a'",
            options);
  }
}

TEST_CASE("a damaged table is read or refused") {
  std::mt19937 random(2);
  constexpr std::string_view bytes = ",;\t \"\r\n#.-e1\xFF\0y"sv;
  int read = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = "a,b,y\n1.5,on,yes\n-2,\"off\",no\n12,on,yes\n";
    for (int edit = 0; edit <= trial % 5; ++edit) text[random() % text.size()] = bytes[random() % bytes.size()];
    try {
      const tables::TrainingTable table = read_text(text);
      REQUIRE(table.rows.features.size() == table.rows.count * table.description.features.size());
      ++read;
    } catch (const Error& error) {
      REQUIRE(std::string_view(error.what()).starts_with("t.csv"));
    }
  }
  CHECK(read > 100);
}
