#include "host/settings/settings.hpp"

#include <cmath>

#include "support/refusal.hpp"

using namespace sapwood;
using testing::check_refused;

namespace {

const Description column_names{{{"a", {}, {}}, {"b,c=d", {}, {}}}, {"y"}, {"1", "<=50K"}};

OwnedParameters forest(const GivenSettings& settings) {
  return make_parameters(Kind::forest, Task::classify, settings, column_names);
}

}  // namespace

TEST_CASE("settings are read by scikit-learn's rules") {
  CHECK(forest({{"max_features", "1"}}).max_features.rule == Amount::Rule::count);
  CHECK(forest({{"max_features", "1.0"}}).max_features.rule == Amount::Rule::fraction);
  CHECK(forest({{"max_depth", "None"}}).max_depth == unlimited);
  CHECK(forest({{"criterion", "log_loss"}}).criterion == Impurity::entropy);
  CHECK(forest({{"seed", "18446744073709551615"}}).seed == UINT64_MAX);
  CHECK(!forest({{"bootstrap", "false"}}).bootstrap);
  const OwnedParameters p = forest({{"class_weight", "<=50K=2.5,1.0=3"}, {"monotonic_cst", "b,c=d=-1"}});
  CHECK(std::vector(p.class_weights, p.class_weights + 2) == std::vector{3.0, 2.5});
  CHECK(std::vector<int>(p.monotonic_cst, p.monotonic_cst + 2) == std::vector{0, -1});
  CHECK(settings_of(p, column_names).at("monotonic_cst") == "b,c=d=-1");
  CHECK(settings_of(forest(settings_of(p, column_names)), column_names) == settings_of(p, column_names));
}

TEST_CASE("a program gives numbers and lists as they are") {
  CHECK(forest({{"max_features", std::uint64_t{1}}}).max_features.rule == Amount::Rule::count);
  CHECK(forest({{"max_features", 1.0}}).max_features.rule == Amount::Rule::fraction);
  CHECK(forest({{"ccp_alpha", std::uint64_t{2}}}).ccp_alpha == 2);
  CHECK(!forest({{"bootstrap", false}}).bootstrap);
  const OwnedParameters p =
      forest({{"class_weight", std::vector{3.0, 2.5}}, {"monotonic_cst", std::vector{0.0, -1.0}}});
  CHECK(settings_of(p, column_names).at("class_weight") == "1=3,<=50K=2.5");
  CHECK(settings_of(p, column_names).at("monotonic_cst") == "b,c=d=-1");
  check_refused([] { forest({{"max_depth", 3.0}}); }, "max_depth: '3.0' is not a whole number");
  check_refused([] { forest({{"max_depth", std::uint64_t{1} << 32}}); }, "'4294967296' is not a whole number");
  check_refused([] { forest({{"ccp_alpha", std::nan("")}}); }, "'nan' is not a number");
  check_refused([] { forest({{"class_weight", std::vector{1.0}}}); }, "1 weights, for 2 classes");
}

TEST_CASE("class weights and directions read back for any name") {
  const std::vector<std::string> labels = {"",    " >50K", " k",      ">50K", "balanced", "k",
                                           "k=1", "k=1,k", "k=1,m=2", "m",    "x,",       "x=,=3"};
  Description names{{}, {"y"}, labels};
  for (const std::string& label : labels) names.features.push_back({label, {}, {}});
  const auto read = [&](const Settings& given) { return make_parameters(Kind::forest, Task::classify, given, names); };
  for (std::size_t k = 0; k < labels.size(); ++k) {
    INFO(labels[k]);
    std::vector<double> weights(labels.size(), 1);
    std::vector<int> directions(labels.size());
    weights[k] = 5;
    directions[k] = -1;
    const OwnedParameters given = read({{"class_weight", labels[k] + "=5"}, {"monotonic_cst", labels[k] + "=-1"}});
    for (const OwnedParameters& p : {given, read(settings_of(given, names))}) {
      CHECK(*p.class_weight_storage == weights);
      CHECK(std::vector<int>(p.monotonic_cst, p.monotonic_cst + labels.size()) == directions);
    }
  }
  const OwnedParameters several = read({{"class_weight", "m=2, k=1,m=2=3, >50K=4, BALANCED=6"}});
  CHECK(*several.class_weight_storage == std::vector<double>{1, 4, 1, 1, 6, 1, 1, 1, 3, 2, 1, 1});
  check_refused([&] { read({{"class_weight", "k=1,m"}}); }, "is not balanced");
}

TEST_CASE("the defaults of every kind read back") {
  for (const KindTraits& traits : kind_traits) {
    const Kind kind = traits.kind;
    CHECK(kind_named(name_of(kind)) == kind);
    for (const Task task : {Task::classify, Task::regress}) {
      const Settings written = settings_of(defaults(kind, task), column_names);
      CHECK(settings_of(make_parameters(kind, task, written, column_names), column_names) == written);
    }
  }
}

TEST_CASE("bad settings are refused by name") {
  check_refused([] { forest({{"depth", "3"}}); }, "no parameter named 'depth'");
  check_refused([] { forest({{"max_depth", "-1"}}); }, "max_depth: '-1' is not");
  check_refused([] { forest({{"ccp_alpha", "nan"}}); }, "ccp_alpha: 'nan' is not");
  check_refused([] { forest({{"subsample", "0.5"}}); }, "only to: boost");
  check_refused([] { forest({{"class_weight", "2=1"}}); }, "'2' is not one of the classes");
  check_refused([] { forest({{"monotonic_cst", "1,0,1"}}); }, "3 directions, for 2 features");
  check_refused(
      [] {
        check_settings(Kind::forest, Task::regress, {{"voting", "hard"}});
      },
      "when its task is to regress");
}

TEST_CASE("a loss or a criterion implies the task") {
  CHECK(implied_task(Kind::forest, {}) == std::nullopt);
  CHECK(implied_task(Kind::forest, {{"criterion", "poisson"}}) == Task::regress);
  CHECK(implied_task(Kind::boost, {{"criterion", "friedman_mse"}}) == std::nullopt);
  CHECK(implied_task(Kind::boost, {{"loss", "exponential"}}) == Task::classify);
  CHECK(implied_task(Kind::adaboost, {{"loss", "exponential"}}) == Task::regress);
}
