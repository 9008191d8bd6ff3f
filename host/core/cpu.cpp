// Reads the descriptions in toolchains/, which the build embeds, and those of users.
#include "host/core/cpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "host/core/error.hpp"
#include "host/core/path.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {
namespace {

using Files = std::map<std::string, std::string>;

constexpr std::pair<std::string_view, std::string_view> toolchain_files[] = {
#include "toolchains.inc"
};

Command words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

nlohmann::json read_folder(const std::string& folder, Files& files);

/// Adds the fields and files of the description's family, but for those that it has itself.
nlohmann::json with_family(const nlohmann::json& own, Files& files) {
  if (!own.contains("family")) return own;
  nlohmann::json description = read_folder(own["family"], files);
  if (description.empty())
    throw Error(fmt::format("there is no family {}; choose from {}", own["family"].dump(), cpu_names()));
  description.merge_patch(own);
  return description;
}

/// Adds the folder's files to `files`, and returns its description.
nlohmann::json read_folder(const std::string& folder, Files& files) {
  nlohmann::json own = nlohmann::json::object();
  for (const auto& [path, text] : toolchain_files) {
    if (!path.starts_with(folder + '/')) continue;
    if (path.ends_with(".json")) {
      own = nlohmann::json::parse(text);
    } else {
      files.emplace(path.substr(folder.size() + 1), text);
    }
  }
  return with_family(own, files);
}

bool has_kernel_named(std::string_view name) {
  return std::ranges::any_of(all_kernels,
                             [name](Kernel kernel) { return name_of(kernel) == name && is_available(kernel); });
}

/// On Windows, GCC moves wide vectors to the stack as if it were aligned for them. clang has neither fault nor flag.
constexpr std::string_view unaligned_vectors = "-Wa,-muse-unaligned-vector-move";

/// The descriptions are written for Linux.
void adapt_to_this_system([[maybe_unused]] Toolchain& tools) {
#if defined(_WIN32) || defined(__APPLE__)
  tools.makes_elf = false;
  tools.link_options.clear();
#endif
#ifdef _WIN32
  tools.compiler = "gcc";  // not every MinGW has a cc
  tools.flags.emplace_back(unaligned_vectors);
#endif
}

Toolchain read_toolchain(const nlohmann::json& description, Files files) {
  const auto text = [&](const char* field) { return description.value(field, ""); };
  const auto words = [&](const char* field) { return words_of(text(field)); };
  const bool bare_metal = description.at("bare_metal");
  const bool compiles_natively = !bare_metal && description.value("processor", SAPWOOD_PROCESSOR) == SAPWOOD_PROCESSOR;
  const bool runs_natively = compiles_natively && has_kernel_named(description.value("needs_kernel", "scalar"));

  Toolchain tools;
  tools.files = std::move(files);
  if (bare_metal) read_folder("firmware", tools.files);
  tools.triple = compiles_natively ? "" : text("triple");
  tools.prefix = compiles_natively ? "" : tools.triple + '-';
  tools.compiler = compiles_natively ? text("native_compiler") : tools.prefix + "gcc";
  tools.packages = text(compiles_natively ? "native_packages" : "packages");
  tools.flags = words("flags");
  tools.optimisation = description.at("optimisation");
  tools.link_options = words(runs_natively ? "native_link_options" : "link_options");
  tools.board_link_options = words("board_link_options");
  tools.footprint_link_options = words("footprint_link_options");
  tools.boards = words("boards");
  tools.sources = words("sources");
  if (bare_metal && tools.boards.empty()) throw Error("a bare-metal CPU needs at least one of \"boards\"");
  if (!runs_natively) {
    tools.emulator = text("emulator");
    tools.emulator_build = words("emulator_build");
    tools.emulator_options = words("emulator_options");
    tools.emulator_packages = text("emulator_packages");
    tools.why_it_cannot_run = text("why_no_emulator");
  }
  if (compiles_natively) adapt_to_this_system(tools);
  return tools;
}

/// JSON's own conversion would turn -1 or 2.5 into some other number.
unsigned read_whole(const nlohmann::json& number) {
  if (!number.is_number_unsigned() || number > UINT32_MAX)
    throw Error(number.dump() + " is not a whole number from 0 up");
  return number;
}

Timings read_timings(const nlohmann::json& json) {
  using enum Timings::Pairs;
  const std::map<std::string, Timings::Pairs> pairs = {
      {"none", none}, {"folded_it", folded_it}, {"short_and_simple", short_and_simple}, {"any", any}};
  const auto rule = pairs.find(json.value("pairs", "none"));
  if (rule == pairs.end()) throw Error("\"pairs\" must be none, folded_it, short_and_simple or any");
  Timings timings;
  timings.pairs = rule->second;
  timings.taken_branch = read_whole(json.at("taken_branch"));
  timings.list_words_per_cycle = std::max(read_whole(json.value("list_words_per_cycle", nlohmann::json(1U))), 1U);
  timings.address_lead = read_whole(json.value("address_lead", nlohmann::json(0U)));
  timings.overlaps_loads = json.value("overlaps_loads", false);
  for (const auto& [pattern, cycles] : json.at("instructions").items()) {
    timings.instructions[pattern] = cycles.is_array()
                                        ? Timings::Instruction{read_whole(cycles.at(0)), read_whole(cycles.at(1))}
                                        : Timings::Instruction{read_whole(cycles), read_whole(cycles)};
  }
  return timings;
}

Cpu read_cpu(const std::string& name, const nlohmann::json& description, Files files) {
  Cpu cpu;
  cpu.name = name;
  cpu.bare_metal = description.at("bare_metal");
  cpu.processor = description.value("processor", SAPWOOD_PROCESSOR);
  cpu.helium = description.value("helium", cpu.helium);
  cpu.double_bits = description.value("double_bits", cpu.double_bits);
  cpu.most_flash_bytes = description.value("most_flash_bytes", cpu.most_flash_bytes);
  cpu.most_ram_bytes = description.value("most_ram_bytes", cpu.most_ram_bytes);
  for (const auto& bytes : description.value("chip_flash_bytes", nlohmann::json::array())) {
    cpu.chip_flash_bytes.push_back(read_whole(bytes));
  }
  std::ranges::sort(cpu.chip_flash_bytes);
  cpu.if_else_split_bytes = description.at("if_else_split_bytes");
  if (cpu.if_else_split_bytes <= 0) throw Error("\"if_else_split_bytes\" must be above 0");
  for (const auto& [part, price] : description.at("table_prices").items())
    cpu.table_prices[part] = {read_whole(price.at(0)), read_whole(price.at(1))};
  const nlohmann::json window_prices = description.value("window_prices", nlohmann::json::object());
  for (const auto& [part, price] : window_prices.items())
    cpu.window_prices[part] = {read_whole(price.at(0)), read_whole(price.at(1)), read_whole(price.at(2))};
  if (description.contains("timings")) cpu.timings = read_timings(description["timings"]);
  cpu.toolchain = read_toolchain(description, std::move(files));
  return cpu;
}

/// The names of a description's fields, and of theirs, such as "timings" and "timings.taken_branch".
std::set<std::string> field_names(const nlohmann::json& description) {
  std::set<std::string> names;
  for (const auto& [name, field] : description.items()) {
    names.insert(name);
    if (!field.is_object()) continue;
    for (const auto& inner : field.items()) names.insert(name + '.' + inner.key());
  }
  return names;
}

/// A misspelt field would be ignored, and the family's taken. Each real one is in some description of ours.
void check_fields(const nlohmann::json& own) {
  std::set<std::string> known;
  for (const auto& [path, text] : toolchain_files) {
    if (path.ends_with(".json")) known.merge(field_names(nlohmann::json::parse(text)));
  }
  for (const std::string& name : field_names(own)) {
    if (!known.contains(name)) throw Error(fmt::format("there is no field \"{}\"", name));
  }
}

void check_prices(const Cpu& cpu) {
  for (const auto& [part, price] : all_cpus().front().table_prices) {
    if (!cpu.table_prices.contains(part)) throw Error(fmt::format(R"("table_prices" lacks "{}")", part));
  }
}

/// The sources and linker scripts that a user's description names lie beside it, or else are its family's.
Files files_beside(const std::filesystem::path& path, const nlohmann::json& own) {
  Command names = words_of(own.value("sources", ""));
  for (const std::string& board : words_of(own.value("boards", ""))) names.push_back(board + ".ld");
  Files files;
  for (const std::string& name : names) {
    if (to_path(name).has_parent_path()) throw Error(name + " must be the name of a file in the same folder");
    const std::ifstream file(path.parent_path() / to_path(name), std::ios::binary);
    if (file) files[name] = (std::ostringstream() << file.rdbuf()).str();
  }
  return files;
}

Cpu read_own_cpu(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) throw Error("cannot read the CPU's description " + path.string());
  try {
    const nlohmann::json own = nlohmann::json::parse(file);
    if (!own.is_object()) throw Error("it must be a JSON object");
    check_fields(own);
    Files files = files_beside(path, own);
    const nlohmann::json description = with_family(own, files);
    Cpu cpu = read_cpu(path.filename().string(), description, std::move(files));
    check_prices(cpu);
    return cpu;
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} does not describe a CPU: {}", path.string(), error.what()));
  }
}

std::string_view name_of_flag(std::string_view flag) { return flag.substr(0, flag.find('=')); }

/// Whether a flag changes the instruction set or the way of calling, so that all of a program needs it.
bool is_for_whole_program(std::string_view flag) {
  const std::string_view name = name_of_flag(flag);
  return name == "-mcpu" || name == "-march" || name == "-mabi" || name == "-mfpu" || name == "-mfloat-abi";
}

/// On AVR, -mmcu names the chip to compile for, which must also be the one to run on.
void choose_chip(Cpu& cpu, const std::string& flag) {
  Command& boards = cpu.toolchain.boards;
  const std::string chip = flag.substr(flag.find('=') + 1);
  if (std::ranges::count(boards, chip) == 0) {
    throw Error(fmt::format("{} has no board for {}; choose from {}, or describe the chip in a .json file", cpu.name,
                            flag, fmt::join(boards, ", ")));
  }
  boards = {chip};
}

}  // namespace

const std::vector<Cpu>& all_cpus() {
  static const std::vector<Cpu> cpus = [] {
    std::vector<Cpu> found;
    for (const auto& [path, text] : toolchain_files) {
      if (!path.ends_with("/cpu.json")) continue;
      const std::string name(path.substr(0, path.find('/')));
      Files files;
      const nlohmann::json description = read_folder(name, files);
      found.push_back(read_cpu(name, description, std::move(files)));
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

Cpu cpu_named(std::string_view name) {
  if (name.ends_with(".json")) return read_own_cpu(to_path(name));
  const auto found = std::ranges::find(all_cpus(), name, &Cpu::name);
  if (found != all_cpus().end()) return *found;
  throw Error(fmt::format("unknown CPU '{}'; choose from {}, or give a description's .json file", name, cpu_names()));
}

Cpu recorded_cpu(std::string_view name) {
  if (!name.ends_with(".json")) return cpu_named(name);
  Cpu cpu;
  cpu.name = name;
  cpu.toolchain.why_it_cannot_run = "the model holds only the name of that description, so give the file as the CPU";
  return cpu;
}

Cpu with_compiler(Cpu cpu, const std::string& compiler, const std::string& flags) {
  Toolchain& tools = cpu.toolchain;
  tools.own_flags.clear();
  for (const std::string& flag : words_of(flags)) {
    if (cpu.processor == "avr" && name_of_flag(flag) == "-mmcu") {
      choose_chip(cpu, flag);
      continue;
    }
    tools.own_flags.push_back(flag);
    if (!is_for_whole_program(flag)) continue;
    // Given two values, GCC compiles for the last, but may choose its libraries by neither.
    std::erase_if(tools.flags, [&](const std::string& usual) { return name_of_flag(usual) == name_of_flag(flag); });
    tools.flags.push_back(flag);
  }
  if (compiler.empty()) return cpu;

  // The tools run in a directory of their own.
  const bool is_path = to_path(compiler).has_parent_path();
  const std::filesystem::path program = is_path ? std::filesystem::absolute(to_path(compiler)) : to_path(compiler);
  const std::string suffix = program.extension() == ".exe" ? ".exe" : "";
  const std::string prefix = (program.parent_path() / to_path(tools.prefix)).string();
  if (is_path && program.filename().string() == tools.compiler + suffix &&
      std::filesystem::exists(to_path(prefix + "objdump" + suffix))) {
    tools.compiler = program.string();
    tools.prefix = prefix;
    return cpu;
  }
  tools.own_compiler = {program.string()};
  if (!program.filename().string().starts_with("clang")) return cpu;
  std::erase(tools.flags, unaligned_vectors);
  if (!tools.triple.empty()) tools.own_compiler.push_back("--target=" + tools.triple);
  return cpu;
}

}  // namespace sapwood
