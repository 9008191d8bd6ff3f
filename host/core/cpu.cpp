// Reads the descriptions in toolchains/, which the build embeds.
#include "host/core/cpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/core/error.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {
namespace {

constexpr std::pair<std::string_view, std::string_view> toolchain_files[] = {
#include "toolchains.inc"
};

/// Adds the folder's files to those of the toolchain, and returns its description. Both win over its family's.
nlohmann::json read_folder(const std::string& folder, Toolchain& toolchain) {
  nlohmann::json own = nlohmann::json::object();
  for (const auto& [path, text] : toolchain_files) {
    if (!path.starts_with(folder + '/')) continue;
    if (path.ends_with(".json")) {
      own = nlohmann::json::parse(text);
    } else {
      toolchain.files.emplace(path.substr(folder.size() + 1), text);
    }
  }
  if (!own.contains("family")) return own;
  nlohmann::json description = read_folder(own["family"], toolchain);
  description.merge_patch(own);
  return description;
}

bool has_kernel_named(std::string_view name) {
  return std::ranges::any_of(all_kernels,
                             [name](Kernel kernel) { return name_of(kernel) == name && is_available(kernel); });
}

Cpu read_cpu(const std::string& name) {
  Cpu cpu;
  Toolchain& tools = cpu.toolchain;
  const nlohmann::json description = read_folder(name, tools);
  const auto text = [&](const char* field) { return description.value(field, ""); };
  const auto words = [&](const char* field) {
    std::istringstream stream(text(field));
    return Command(std::istream_iterator<std::string>(stream), {});
  };

  cpu.name = name;
  cpu.bare_metal = description.at("bare_metal");
  cpu.if_else_split_bytes = description.at("if_else_split_bytes");
  for (const auto& [part, price] : description.at("table_prices").items())
    cpu.table_prices[part] = {price.at(0), price.at(1)};
  if (cpu.bare_metal) read_folder("firmware", tools);

  const bool compiles_natively =
      !cpu.bare_metal && description.value("processor", SAPWOOD_PROCESSOR) == SAPWOOD_PROCESSOR;
  const bool runs_natively = compiles_natively && has_kernel_named(description.value("needs_kernel", "scalar"));
  tools.prefix = compiles_natively ? "" : text("triple") + '-';
  tools.compiler = compiles_natively ? text("native_compiler") : tools.prefix + "gcc";
  tools.packages = text(compiles_natively ? "native_packages" : "packages");
  tools.flags = words("flags");
  tools.optimisation = text("optimisation");
  tools.link_options = words(runs_natively ? "native_link_options" : "link_options");
  tools.footprint_link_options = words("footprint_link_options");
  tools.boards = words("boards");
  tools.sources = words("sources");
  if (!runs_natively) {
    tools.emulator = text("emulator");
    tools.emulator_options = words("emulator_options");
    tools.emulator_packages = text("emulator_packages");
    tools.why_it_cannot_run = text("why_no_emulator");
  }
  return cpu;
}

}  // namespace

const std::vector<Cpu>& all_cpus() {
  static const std::vector<Cpu> cpus = [] {
    std::vector<Cpu> found;
    for (const auto& [path, text] : toolchain_files) {
      if (path.ends_with("/cpu.json")) found.push_back(read_cpu(std::string(path.substr(0, path.find('/')))));
    }
    std::ranges::sort(found, {}, &Cpu::name);
    return found;
  }();
  return cpus;
}

std::string cpu_names() {
  std::string names;
  for (const Cpu& cpu : all_cpus()) names += (names.empty() ? "" : ", ") + cpu.name;
  return names;
}

const Cpu& cpu_named(std::string_view name) {
  const auto found = std::ranges::find(all_cpus(), name, &Cpu::name);
  if (found == all_cpus().end()) throw Error(fmt::format("unknown CPU '{}'; choose from {}", name, cpu_names()));
  return *found;
}

}  // namespace sapwood
