// The generated interface as users' programs meet it, and the options that generate() refuses.
#include <doctest/doctest.h>

#include "host/core/error.hpp"
#include "predictor_suite.hpp"
#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

OwnedModel named_stump(float threshold) {
  return ModelBuilder(Link::share, 2, 2).add(split(0, threshold, label(0), label(1))).build();
}

/// Compiles and runs a program, and returns what it prints.
std::string output_of(const ScratchDirectory& directory, Command command, const Command& files) {
  command.insert(command.end(), files.begin(), files.end());
  command.insert(command.end(), {"-o", "program"});
  const ProcessResult compiled = directory.run(command);
  REQUIRE_MESSAGE(compiled.status == 0, compiled.output.substr(0, 3000));
  const ProcessResult ran = directory.run({"./program"});
  CHECK(ran.status == 0);
  return ran.output;
}

std::string refusal(const Model& model, const Description& description, const GenerateOptions& options) {
  try {
    (void)generate(model, description, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("two models, each included from two files, link and give their own answers") {
  for (const Layout layout : all_layouts) {
    const ScratchDirectory directory;
    const Description description = plain_description(named_stump(0));
    directory.write("low.h", generate(named_stump(1), description, {"low", layout}).header);
    const GeneratedCode high = generate(named_stump(5), description, {"high", layout, Element::float32, "high.h"});
    directory.write("high.h", high.header);
    directory.write("high.c", high.source);
    const std::string both = "#include \"low.h\"\n#include \"high.h\"\n#include \"low.h\"\n";
    directory.write("other.cpp",
                    both + "int other(const float *x) { return 10 * low_predict(x) + high_predict(x); }\n");
    directory.write("main.cpp", both + R"(#include <stdio.h>
      int other(const float *x);
      int main() { const float x[2] = {3, 0}; printf("%d %d %d", low_predict(x), high_predict(x), other(x)); })");
    REQUIRE(directory.run(strict("gcc", {"-c", "high.c"})).status == 0);
    CHECK(output_of(directory, strict("g++"), {"main.cpp", "other.cpp", "-x", "none", "high.o"}) == "1 0 10");
  }
}

TEST_CASE("awkward names become distinct identifiers, and come back as text") {
  const std::vector<std::string> names = {"class",    "2nd",  "a b",  "a_b",  "a_b_2",       "größe", "*/",
                                          "/*",       "\"",   "?\?/", "",     "NULL",        "end\\", "n",
                                          "features", "a\nb", "@",    "${n}", "\xE2\x80\xAE"};
  const auto count = static_cast<std::uint16_t>(names.size());
  Description description{{}, {"y"}, names};
  ModelBuilder builder(Link::share, count, count);
  std::string expected;
  for (std::uint32_t i = 0; i < count; ++i) {
    description.features.push_back({names[i], names, {}});
    builder.add(category_split(i, {i}, label(i), split(i, 1, label(0), label(1))));
    expected += names[i] + "|";
  }
  const ScratchDirectory directory;
  std::string includes = "#include <stdio.h>\n";
  for (const Layout layout : all_layouts) {
    const std::string name = "odd" + std::to_string(static_cast<int>(layout));
    directory.write(name + ".h", generate(builder.build(), description, {name, layout}).header);
    includes += "#include \"" + name + ".h\"\n";
  }
  directory.write("main.c", includes + R"(int main(void) {
    for (int32_t k = 0; k < ODD1_N_CLASSES; ++k) printf("%s|", odd1_class_name(k));
    return ODD1_FEATURE_A_B + 1 != ODD1_FEATURE_A_B_2 || ODD1_CLASS_NULL != 11 || odd1_class_name(-1) != NULL;
  })");
  CHECK(output_of(directory, strict("gcc"), {"main.c"}) == expected);
  CHECK(output_of(directory, strict("clang++"), {"main.c"}) == expected);
}

TEST_CASE("C++ gets scoped enums, and overloads that check lengths") {
  const Description description = {{{"air temp", {}, {}}, {"mode", {"eco", "turbo"}, {}}}, {"y"}, {"off", "on"}};
  const OwnedModel model = ModelBuilder(Link::share, 2, 2).add(category_split(1, {0}, label(0), label(1))).build();
  const ScratchDirectory directory;
  directory.write("fan.h", generate(model, description, {"fan", Layout::automatic, Element::uint8}).header);
  directory.write("main.cpp", R"(#include <stdio.h>
    #include "fan.h"
    int main() {
      const fan::input_t rows[2][LENGTH] = {{20, FAN_MODE_TURBO}, {20, static_cast<uint8_t>(fan::ModeCategory::kEco)}};
      float p[2];
      int32_t labels[2];
      fan::predict_proba(rows[0], p);
      fan::predict_batch(rows, labels);
      printf("%s %g %d %d", fan::class_name(fan::predict(rows[0])), static_cast<double>(p[1]), labels[0], labels[1]);
      return fan::predict(rows[1]) != fan::Label::kOff || static_cast<size_t>(fan::Feature::kAirTemp) != 0;
    })");
  CHECK(output_of(directory, strict("g++", {"-DLENGTH=2"}), {"main.cpp"}) == "on 1 1 0");
  const ProcessResult longer = directory.run(strict("g++", {"-DLENGTH=3", "-fsyntax-only", "main.cpp"}));
  CHECK(longer.output.find("[3]") != std::string::npos);
}

TEST_CASE("the self-test notices a predictor that is wrong") {
  const std::vector<float> rows = {1, 0, 3, 0, 4, 0, 9, 0};
  const GenerateOptions options{"fan", Layout::if_else, Element::uint8, "", row_major(rows.data(), 4, 2)};
  std::string header = generate(named_stump(5), plain_description(named_stump(5)), options).header;
  header.replace(header.find("] <= 5"), 6, "] <= 2");
  const ScratchDirectory directory;
  directory.write("fan.h", header);
  directory.write("main.c",
                  "#include <stdio.h>\n#include \"fan.h\"\nint main(void) { printf(\"%d\", fan_self_test()); }");
  CHECK(output_of(directory, strict("gcc"), {"main.c"}) == "2");
}

TEST_CASE("an integer input that cannot hold a used column is refused") {
  const auto outcome = [](FeatureRange range, std::size_t column = 0) {
    Description description = plain_description(named_stump(0));
    description.features[column].range = range;
    return refusal(named_stump(0), description, {"fan", Layout::automatic, Element::int16});
  };
  const std::string start = "the input type int16 cannot hold column 'x0': ";
  CHECK(outcome({0.2F, 0.6F, false, false}).starts_with(start + "it has fractions"));
  CHECK(outcome({40000, 50000, true, false}).starts_with(start + "its values run from 40000 to 50000"));
  CHECK(outcome({0, 1, true, true}).starts_with(start + "it has missing values"));
  CHECK(outcome({-32768, 32767, true, false}) == "accepted");
  CHECK(outcome({0.2F, 0.6F, false, true}, 1) == "accepted");
}

TEST_CASE("names that C or C++ cannot use are refused") {
  const Description description = plain_description(named_stump(0));
  for (const char* name : {"", "2fan", "my-fan", "class", "_fan", "fan;"}) {
    CHECK(refusal(named_stump(0), description, {name}).ends_with("try " + default_name(name)));
    CHECK(refusal(named_stump(0), description, {default_name(name)}) == "accepted");
  }
  CHECK(
      refusal(named_stump(0), description, {"fan", Layout::table, Element::float32, "a\"b.h"}).starts_with("C cannot"));
  CHECK(
      refusal(named_stump(0), description, {"fan", Layout::table, Element::float64}).starts_with("a predictor cannot"));
}

TEST_CASE("labels are returned only if all are distinct whole numbers") {
  using Values = std::vector<std::int32_t>;
  CHECK(class_values({{}, {}, {"-7", "+10", "300.0"}}) == Values{-7, 10, 300});
  CHECK(class_values({{}, {}, {"5", "5.5"}}) == Values{0, 1});
  CHECK(class_values({{}, {}, {"007", "7"}}) == Values{0, 1});
  CHECK(class_values({{}, {}, {"5", "3000000000"}}) == Values{0, 1});
}

TEST_CASE("auto takes if-else, or the table where that would take long to compile") {
  ModelRecipe recipe;
  recipe.soft_votes = false;
  recipe.n_features = 100;
  recipe.max_depth = 10;
  recipe.leaf_percent = 0;
  for (const std::uint32_t n_trees : {5U, 60U}) {
    recipe.n_stages = n_trees;
    CHECK(source_for(random_model(recipe), Layout::automatic).layout ==
          (n_trees == 5 ? Layout::if_else : Layout::table));
  }
}

TEST_CASE("a source compiles only with its own header") {
  const Description description = plain_description(named_stump(0));
  Description renamed = description;
  std::swap(renamed.features[0], renamed.features[1]);
  const GenerateOptions options{"fan", Layout::if_else, Element::float32, "fan.h"};
  const GeneratedCode own = generate(named_stump(1), description, options);
  const ScratchDirectory directory;
  directory.write("fan.c", own.source);
  directory.write("own.h", own.header);
  directory.write("both.c", "#include \"own.h\"\n#include \"fan.h\"\n");
  const auto complaint = [&](const std::string& header, const std::string& file) {
    directory.write("fan.h", header);
    return directory.run(strict("gcc", {"-fsyntax-only", file})).output;
  };
  CHECK(complaint(own.header, "fan.c") == "");
  CHECK(complaint(own.header, "both.c") == "");
  for (const GeneratedCode& other :
       {generate(named_stump(2), description, options), generate(named_stump(1), renamed, options),
        generate(named_stump(1), description, {"fan", Layout::table, Element::float32, "fan.h"}),
        generate(named_stump(1), description, {"fan", Layout::if_else, Element::int32, "fan.h"}),
        generate(named_stump(1), description, {"fan", Layout::if_else})}) {
    CHECK(complaint(other.header, "fan.c").find("different models or options") != std::string::npos);
    CHECK(complaint(other.header, "both.c").find("Another predictor named fan") != std::string::npos);
  }
}

TEST_CASE("a caller links only to a predictor with the features, classes and input type of its header") {
  const ScratchDirectory directory;
  const OwnedModel model = named_stump(1);
  const Description description = plain_description(model);
  const GenerateOptions options{"fan", Layout::automatic, Element::float32, "fan.h"};
  const GeneratedCode code = generate(model, description, options);
  directory.write("fan.h", code.header);
  directory.write("fan.c", code.source);
  const auto link = [&](const char* compiler, const std::string& declarations) {
    directory.write("main.c", declarations + "int main(void) { float x[2] = {3, 0}; return fan_predict(x) - 1; }\n");
    return directory.run(strict(compiler, {"main.c", "fan.c", "-o", "program"}));
  };
  Description swapped = description;
  std::swap(swapped.features[0], swapped.features[1]);
  for (const char* compiler : {"gcc", "clang"}) {
    CHECK(link(compiler, generate(model, swapped, options).header).output.find("undefined") != std::string::npos);
    CHECK(link(compiler, generate(named_stump(2), description, options).header).status == 0);
    REQUIRE(link(compiler, "#include <stdint.h>\nint32_t fan_predict(const float *x);\n").status == 0);
    CHECK(directory.run({"./program"}).status == 0);
  }
}

TEST_CASE("constants say which model and options a predictor has") {
  const OwnedModel model = named_stump(1);
  const ScratchDirectory directory;
  directory.write("fan.h", generate(model, plain_description(model), {"fan", Layout::automatic, Element::int8}).header);
  directory.write("main.c", R"(#include <stdio.h>
    #include "fan.h"
    int main(void) { printf("%u %s", FAN_MODEL_CHECKSUM, FAN_SAPWOOD_OPTIONS); return FAN_SAPWOOD_VERSION[0] == 0; })");
  const std::uint32_t checksum =
      format::checksum(static_cast<const format::Word*>(model->core().data), model->core().size / 4);
  CHECK(output_of(directory, strict("gcc"), {"main.c"}) ==
        std::to_string(checksum) + " --name fan --layout if-else --input int8");
}

TEST_CASE("names that the C library has compile beside it in C++") {
  const ScratchDirectory directory;
  std::string program =
      "#include <errno.h>\n#include <math.h>\n#include <signal.h>\n#include <stdio.h>\n"
      "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n";
  for (const char* name : {"log", "logf", "time", "random", "index", "alarm", "y0", "tm", "FILE", "EOF", "errno"}) {
    program += generate(named_stump(1), plain_description(named_stump(1)), {name}).header;
  }
  directory.write("main.cpp", program + R"(int main() {
    const float x[2] = {3, 0};
    printf("%s %d %g", log_model::class_name(log_model::predict(x)), errno_predict(x), log(1.0)); })");
  CHECK(output_of(directory, strict("g++"), {"main.cpp"}) == "c1 1 0");
}
