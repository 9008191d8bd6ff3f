#include "host/target/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace sapwood {
namespace {

using codegen::Number;

template <class T>
std::string show(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
    T number;
    std::memcpy(&number, &bytes[at], sizeof number);
    text += fmt::format("{}{}", at == 0 ? "" : " ", number);
  }
  return text;
}

std::string show(Number number, std::string_view bytes) {
  switch (number) {
    case Number::int16: return show<std::int16_t>(bytes);
    case Number::int32: return show<std::int32_t>(bytes);
    case Number::uint32: return show<std::uint32_t>(bytes);
    case Number::float32: return show<float>(bytes);
    default: return show<double>(bytes);
  }
}

}  // namespace

std::vector<Reference> references(const Model& model, const Description& description, const std::string& name,
                                  const Matrix& features, unsigned double_bits) {
  std::vector<std::string> results = codegen::expected_results(model, class_values(description), features, double_bits);
  std::vector<Reference> all;
  for (const codegen::OutputFunction& function : codegen::output_functions(model.header(), double_bits)) {
    const Call::Form form = function.writes_percent  ? Call::Form::percent
                            : function.count.empty() ? Call::Form::returns
                                                     : Call::Form::fills;
    const Call call{name + "_" + function.name, form, function.n_numbers * function.number_bytes()};
    all.push_back({call, function.number, std::move(results[all.size()])});
  }
  if (description.recordings) return all;
  Call& batch = all.emplace_back(all[0]).call;
  batch.function = name + "_predict_batch";
  batch.form = Call::Form::batch;
  return all;
}

Verification compare(const std::vector<Reference>& expected, const std::vector<std::string>& results,
                     const char* row_name) {
  Verification verification;
  for (const Reference& each : expected) verification.functions.push_back(each.call.function);
  verification.rows = expected[0].results.size() / std::max<std::size_t>(expected[0].call.result_bytes, 1);
  for (std::size_t row = 0; row < verification.rows; ++row) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const std::size_t bytes = expected[i].call.result_bytes;
      const std::string_view wanted = std::string_view(expected[i].results).substr(row * bytes, bytes);
      const std::string_view given = std::string_view(results[i]).substr(row * bytes, bytes);
      if (given == wanted) continue;
      if (verification.mismatches++ == 0) {
        verification.first_mismatch =
            fmt::format("{} {}: {} gives {}, but the runtime gives {}", row_name, row + 1, expected[i].call.function,
                        show(expected[i].number, given), show(expected[i].number, wanted));
      }
      break;
    }
  }
  return verification;
}

}  // namespace sapwood
