#include "host/target/stack_bound.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

struct Routine {
  std::string name;
  std::uint32_t frame_bytes = 0;
  /// The addresses that it calls or branches to.
  std::set<std::uint64_t> targets{};
  /// Whether it runs on into the next routine, as libgcc's subtraction does into its addition.
  bool falls_through = false;
  /// Its frame and those of its deepest chain of calls, once that is known.
  std::optional<std::uint32_t> depth{};
};

/// By their addresses.
using Routines = std::map<std::uint64_t, Routine>;

std::uint32_t number_after(const std::string& text, std::size_t at) {
  return static_cast<std::uint32_t>(std::stoul(text.substr(at + 1)));
}

/// 12 for "{r4, r5, lr}", and 24 for "{d8-d10}".
std::uint32_t register_list_bytes(const std::string& operands) {
  const std::size_t open = operands.find('{');
  const std::size_t dash = operands.find('-');
  const auto commas = static_cast<std::uint32_t>(std::ranges::count(operands.substr(open), ','));
  const std::uint32_t further =
      dash == std::string::npos ? commas : number_after(operands, dash + 1) - number_after(operands, open + 1);
  return (further + 1) * (operands[open + 1] == 'd' ? 8 : 4);
}

/// How far an instruction lowers the stack pointer.
std::uint32_t bytes_pushed(const std::string& mnemonic, const std::string& operands) {
  if (mnemonic.starts_with("push") || mnemonic.starts_with("vpush")) return register_list_bytes(operands);
  if (mnemonic.starts_with("stmdb") && operands.starts_with("sp!")) return register_list_bytes(operands);
  if (mnemonic.starts_with("sub") && (operands.starts_with("sp, #") || operands.starts_with("sp, sp, #"))) {
    return number_after(operands, operands.find('#'));
  }
  if (operands.find("[sp, #-") != std::string::npos && operands.ends_with("]!")) {
    return number_after(operands, operands.find('-'));
  }
  return 0;
}

/// Whether an instruction always jumps or returns.
bool leaves(const std::string& mnemonic, const std::string& operands) {
  const std::string operation = mnemonic.substr(0, mnemonic.find('.'));  // without the width, .n or .w
  const bool writes_pc = operands.ends_with("pc}") || operands.starts_with("pc,");
  return operation == "b" || operation == "bx" ||
         (writes_pc && (operation == "pop" || operation == "ldmia" || operation == "ldr" || operation == "mov"));
}

/// Takes a line such as "8004:<tab>bl<tab>8120 <__aeabi_fadd>". A comment may follow after a further tab.
void read_instruction(const std::string& line, Routine& routine) {
  std::istringstream fields(line.substr(line.find('\t') + 1));
  std::string mnemonic;
  std::string operands;
  std::getline(fields, mnemonic, '\t');
  std::getline(fields, operands, '\t');
  if (mnemonic.starts_with('.') || mnemonic.starts_with("nop")) return;  // constants and padding
  routine.frame_bytes += bytes_pushed(mnemonic, operands);
  routine.falls_through = !leaves(mnemonic, operands);
  if (const std::size_t label = operands.find(" <"); label != std::string::npos && operands.ends_with('>')) {
    const std::size_t address = operands.rfind(' ', label - 1) + 1;
    routine.targets.insert(std::stoull(operands.substr(address), nullptr, 16));
  }
}

/// A routine starts with a line such as "00008120 <__aeabi_fadd>:".
Routines read_listing(const std::string& listing) {
  Routines routines;
  Routine* current = nullptr;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(">:")) {
      const std::uint64_t address = std::stoull(line, nullptr, 16);
      const std::size_t name = line.find('<') + 1;
      if (current != nullptr && current->falls_through) current->targets.insert(address);
      current = &(routines[address] = {line.substr(name, line.size() - name - 2)});
    } else if (current != nullptr && line.find(":\t") != std::string::npos) {
      read_instruction(line, *current);
    }
  }
  return routines;
}

/// GCC names its specialised copies of a function `name.isra.0` and the like, and not the same way in every file.
std::string source_name(const std::string& symbol) { return symbol.substr(0, symbol.find('.')); }

/// Takes lines such as "predictor.c:31:7:fan_predict<tab>296<tab>static". Instructions alone would not do, since a
/// Cortex-M0 makes a large frame by adding a register to the stack pointer.
void add_compiler_frames(const std::string& stack_usage, Routines& routines) {
  std::map<std::string, std::uint32_t> frames;
  std::istringstream lines(stack_usage);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t tab = line.find('\t');
    const std::size_t name = line.rfind(':', tab) + 1;
    std::uint32_t& frame = frames[source_name(line.substr(name, tab - name))];
    frame = std::max(frame, number_after(line, tab));
  }
  for (auto& [address, routine] : routines) {
    routine.frame_bytes = std::max(routine.frame_bytes, frames[source_name(routine.name)]);
  }
}

/// A branch into another routine counts as a call, which can only overstate the depth.
std::uint32_t depth_of(Routine& routine, Routines& routines) {
  if (routine.depth) return *routine.depth;
  routine.depth = 0;  // what a branch back into this routine adds
  std::uint32_t deepest = 0;
  for (const std::uint64_t target : routine.targets) {
    const auto after = routines.upper_bound(target);
    if (after != routines.begin()) deepest = std::max(deepest, depth_of(std::prev(after)->second, routines));
  }
  routine.depth = routine.frame_bytes + deepest;
  return *routine.depth;
}

}  // namespace

std::uint32_t stack_bound(std::string_view function, const std::string& listing, const std::string& stack_usage) {
  Routines routines = read_listing(listing);
  add_compiler_frames(stack_usage, routines);
  for (auto& [address, routine] : routines) {
    if (routine.name == function) return depth_of(routine, routines);
  }
  throw Error("cannot find " + std::string(function) + " in the output of objdump");
}

}  // namespace sapwood
