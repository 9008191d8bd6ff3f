#include "options/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "sapwood/host/output_file.hpp"

namespace sapwood::cli {

std::uint32_t parse_count(std::string_view text, std::uint32_t least, std::uint32_t most) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return value;
  throw Error(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
}

std::size_t parse_size(std::string_view text) {
  double value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed).ptr;
  std::string unit(end, text.data() + text.size());
  for (char& c : unit) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const std::size_t power = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
  if (power != std::string::npos) {
    value *= static_cast<double>(std::uint64_t{1024} << 10 * power);
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  if ((unit.empty() || unit == "B") && value >= 1 && value < static_cast<double>(SIZE_MAX)) {
    return static_cast<std::size_t>(value);
  }
  throw Error(fmt::format("'{}' is not a size like 4096, 32K or 2M", text));
}

std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) throw Error(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
  return static_cast<std::size_t>(found - names.begin());
}

Syntax::Take count_into(std::uint32_t& into, std::uint32_t least, std::uint32_t most) {
  return [&into, least, most](const std::string& text) { into = parse_count(text, least, most); };
}

void declare_threads(Syntax& syntax, unsigned& threads) {
  syntax.option("--threads", "N", "Threads to use (all cores); no result depends on it", count_into(threads, 1, 1024));
}

Kernel kernel_from_environment() {
  const char* asked = std::getenv("SAPWOOD_KERNEL");
  if (asked == nullptr || *asked == '\0') return Kernel::automatic;
  std::vector<std::string_view> available;
  for (const Kernel kernel : all_kernels) {
    if (!is_available(kernel)) continue;
    if (available.emplace_back(name_of(kernel)) == asked) return kernel;
  }
  throw Error(
      fmt::format("SAPWOOD_KERNEL is '{}', but this CPU and build have only {}", asked, fmt::join(available, ", ")));
}

void check_output(const std::string& output, std::initializer_list<std::string> inputs) {
  if (std::ranges::count(inputs, "-") > 1) throw UsageError("only one file can be standard input");
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (output == "-" || !std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored)) continue;
    throw UsageError(fmt::format("{} is an input, and would be overwritten; name another output", output));
  }
  check_writable(output);
}

}  // namespace sapwood::cli
