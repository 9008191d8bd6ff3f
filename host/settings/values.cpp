#include "host/settings/values.hpp"

#include <fmt/format.h>

#include "host/core/choice.hpp"
#include "host/settings/named_numbers.hpp"

namespace sapwood {
namespace {

constexpr Choice<Splitter> splitters[] = {{Splitter::best, "best"}, {Splitter::random, "random"}};
constexpr Choice<Voting> votings[] = {{Voting::soft, "soft"}, {Voting::hard, "hard"}};
constexpr Choice<bool> truths[] = {{false, "false"}, {true, "true"}};

template <class T>
T require(std::string_view text, std::string_view expected) {
  if (const auto value = values::number_in<T>(text)) return *value;
  throw Error(fmt::format("'{}' is not {}", text, expected));
}

std::int8_t direction(double value) {
  if (value != -1 && value != 0 && value != 1) throw Error(fmt::format("{} is not -1, 0 or 1", value));
  return static_cast<std::int8_t>(value);
}

}  // namespace

namespace values {

void read(std::string_view text, std::uint32_t& into) {
  into = require<std::uint32_t>(text, "a whole number from 0 to 4294967295");
}
void read(std::string_view text, std::uint64_t& into) {
  into = require<std::uint64_t>(text, "a whole number from 0 up");
}
void read(std::string_view text, double& into) { into = require<double>(text, "a number"); }
void read(std::string_view text, Splitter& into) { into = choose(text, splitters).value; }
void read(std::string_view text, Voting& into) { into = choose(text, votings).value; }
void read(std::string_view text, Loss& into) { into = choose(text, loss_traits).value; }
void read(std::string_view text, bool& into) { into = choose(text, truths).value; }

void read(std::string_view text, Amount& into) {
  if (text == "sqrt" || text == "log2") {
    into = text == "sqrt" ? Amount::sqrt() : Amount::log2();
  } else if (text == "all" || text == "none" || text == "None") {
    into = Amount::all();
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    into = Amount::fraction(require<double>(text, "a count, or a fraction like 0.5"));
  } else {
    into = Amount::count(require<std::uint32_t>(text, "a count, or a fraction like 0.5"));
  }
}

void read(std::string_view text, Impurity& into) {
  const std::string name = underscored(text);
  into = choose(name == "log_loss"       ? "entropy"
                : name == "friedman_mse" ? "squared_error"
                                         : text,
                criterion_traits)
             .value;
}

std::string write(std::uint32_t value) { return std::to_string(value); }
std::string write(std::uint64_t value) { return std::to_string(value); }
std::string write(double value) { return fmt::format("{}", value); }
std::string write(bool value) { return value ? "true" : "false"; }
std::string write(Impurity value) { return traits_of(value).name; }
std::string write(Splitter value) { return name_in(splitters, value); }
std::string write(Voting value) { return name_in(votings, value); }
std::string write(Loss value) { return traits_of(value).name; }

std::string write(Amount value) {
  if (value.rule == Amount::Rule::sqrt) return "sqrt";
  if (value.rule == Amount::Rule::log2) return "log2";
  const std::string text = write(value.value);
  const bool looks_whole = text.find_first_of(".e") == std::string::npos;
  return value.rule == Amount::Rule::fraction && looks_whole ? text + ".0" : text;
}

std::string text_of(const SettingValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return write(*flag);
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return write(*whole);
  if (const auto* real = std::get_if<double>(&value))
    return std::isfinite(*real) ? write(Amount::fraction(*real)) : write(*real);
  return std::holds_alternative<std::string>(value) ? std::get<std::string>(value) : "a list";
}

void read_class_weight(const SettingValue& value, const Description* names, OwnedParameters& into) {
  const std::string text = text_of(value);
  const std::string rule = underscored(text);
  if (is_none(value)) {
    into.class_weight = ClassWeight::none;
  } else if (rule == "balanced" || rule == "balanced_subsample") {
    into.class_weight = rule == "balanced" ? ClassWeight::balanced : ClassWeight::balanced_subsample;
  } else {
    const auto* list = std::get_if<std::vector<double>>(&value);
    if (list == nullptr) check_named_numbers(text, "balanced, balanced_subsample or LABEL=WEIGHT,...");
    if (names == nullptr) return;
    const auto weights = std::make_shared<std::vector<double>>(names->classes.size(), 1.0);
    if (list == nullptr) {
      for (const auto [label, weight] : read_named_numbers(text, names->classes, "classes")) (*weights)[label] = weight;
    } else if (list->size() == weights->size()) {
      *weights = *list;
    } else {
      throw Error(fmt::format("the list has {} weights, for {} classes", list->size(), weights->size()));
    }
    into.class_weight = ClassWeight::given;
    into.class_weights = weights->data();
    into.class_weight_storage = weights;
  }
}

std::string write_class_weight(const Parameters& from, const Description& names) {
  if (from.class_weight == ClassWeight::none) return "none";
  if (from.class_weight == ClassWeight::balanced) return "balanced";
  if (from.class_weight == ClassWeight::balanced_subsample) return "balanced_subsample";
  std::string text;
  for (std::size_t k = 0; k < names.classes.size(); ++k) {
    text += fmt::format("{}{}={}", k == 0 ? "" : ",", names.classes[k], from.class_weights[k]);
  }
  return text;
}

void read_monotonic_cst(const SettingValue& value, const Description* names, OwnedParameters& into) {
  if (is_none(value)) return;
  const std::string text = text_of(value);
  constexpr std::string_view expected = "FEATURE=1 or FEATURE=-1, or a list with -1, 0 or 1 for each feature";
  const auto directions = std::make_shared<std::vector<std::int8_t>>();
  const bool by_name = text.find('=') != std::string_view::npos;
  if (by_name) {
    check_named_numbers(text, expected);
  } else if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    for (const double number : *list) directions->push_back(direction(number));
  } else {
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = text.find(',', start);
      directions->push_back(direction(require<double>(text.substr(start, end - start), expected)));
    }
  }
  if (names == nullptr) return;
  const std::vector<std::string> features = names->feature_names();
  if (by_name) {
    directions->resize(features.size());
    for (const auto [feature, number] : read_named_numbers(text, features, "features")) {
      (*directions)[feature] = direction(number);
    }
  } else if (directions->size() != features.size()) {
    throw Error(fmt::format("the list has {} directions, for {} features", directions->size(), features.size()));
  }
  into.monotonic_cst = directions->data();
  into.monotonic_storage = directions;
}

std::string write_monotonic_cst(const Parameters& from, const Description& names) {
  std::string text;
  for (std::size_t f = 0; from.monotonic_cst != nullptr && f < names.features.size(); ++f) {
    if (from.monotonic_cst[f] == 0) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", names.features[f].name, from.monotonic_cst[f] > 0 ? 1 : -1);
  }
  return text.empty() ? "none" : text;
}

}  // namespace values
}  // namespace sapwood
