#include "host/target/pipeline.hpp"

#include <algorithm>
#include <cctype>

#include "host/core/text.hpp"

namespace sapwood {
namespace {

/// A Helium instruction works on half of a vector in each cycle.
constexpr unsigned vector_cycles = 2;
constexpr unsigned gathered_lanes_per_cycle = 2;
/// How much earlier than other operands a gather or a scatter needs its offsets.
constexpr unsigned offsets_lead = 4;

bool is_a(const Instruction& instruction, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return instruction.mnemonic.starts_with(start); });
}

bool is_register(std::string_view word) {
  const bool numbered = word.size() > 1 && word.find_first_of("rsdq") == 0 && word[1] >= '0' && word[1] <= '9';
  return numbered || word == "sl" || word == "fp" || word == "ip" || word == "lr" || word == "sp";
}

bool is_vector(const std::string& name) { return name.starts_with('q'); }

std::vector<std::string> registers_in(const std::string& text) {
  std::vector<std::string> names;
  std::string word;
  for (const char c : text + ' ') {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      word += c;
      continue;
    }
    if (is_register(word)) names.push_back(word);
    word.clear();
  }
  return names;
}

bool is_single_load(const Instruction& instruction) {
  return is_a(instruction, {"ldr", "vldr"}) && !is_a(instruction, {"ldrd"});
}

bool is_single_store(const Instruction& instruction) {
  return is_a(instruction, {"str", "vstr"}) && !is_a(instruction, {"strd"});
}

/// Of two 16-bit instructions that start together on a Cortex-M55, one must be such.
bool is_simple(const Instruction& instruction) {
  const bool has_constant = instruction.operands.find('#') != std::string::npos;
  return instruction.target || is_a(instruction, {"it", "nop", "mov", "uxt", "sxt"}) ||
         (has_constant && is_a(instruction, {"add", "sub"}));
}

}  // namespace

/// The registers of a Thumb instruction.
struct Pipeline::Operands {
  explicit Operands(const Instruction& instruction) {
    const std::string text = instruction.operands.substr(0, instruction.operands.find('<'));
    const std::size_t bracket = std::min(text.find('['), text.size());
    sources = registers_in(text.substr(0, bracket));
    addresses = registers_in(text.substr(bracket));
    has_vector = std::ranges::any_of(sources, is_vector);
    const bool writes_none =
        instruction.branches() || is_a(instruction, {"st", "vst", "push", "vpush", "cm", "tst", "teq", "vcmp", "vpt"});
    if (writes_none || sources.empty()) return;
    result = sources.front();
    // "adds r0, r1" and "vmla q0, q1, r2" read their first register too.
    const bool accumulates = is_a(instruction, {"vmla", "vfm", "smlal", "umlal"}) ||
                             (instruction.bytes == 2 && !is_a(instruction, {"ldr", "mov", "uxt", "sxt", "pop"}) &&
                              std::ranges::count(text, ',') == 1);
    if (!accumulates) sources.erase(sources.begin());
  }

  std::string result;
  std::vector<std::string> sources;
  std::vector<std::string> addresses;
  bool has_vector = false;
};

/// The longest pattern that matches counts.
Timings::Instruction Pipeline::listed_timing(const std::string& mnemonic) {
  const auto [known, is_new] = by_mnemonic_.try_emplace(mnemonic);
  if (!is_new) return known->second;
  std::size_t longest = 0;
  for (const auto& [pattern, timing] : timings_.instructions) {
    if (pattern.size() <= longest || !matches_pattern(mnemonic, pattern)) continue;
    longest = pattern.size();
    known->second = timing;
  }
  return known->second;
}

Timings::Instruction Pipeline::scalar_timing(const Instruction& instruction, const Operands& operands) {
  if (const unsigned words = instruction.list_bytes() / 4; words != 0) {
    const unsigned cycles = 1 + (words + timings_.list_words_per_cycle - 1) / timings_.list_words_per_cycle;
    return {cycles, cycles};
  }
  if (timings_.overlaps_loads && (is_single_load(instruction) || is_single_store(instruction))) {
    const bool follows_load = !state_.loaded.empty() && std::ranges::count(operands.addresses, state_.loaded) == 0;
    const bool stores_at_constant_offset = is_single_store(instruction) && operands.addresses.size() == 1;
    if (follows_load || stores_at_constant_offset) return {1, 1};
  }
  const auto has = [&](const char* text) { return instruction.operands.find(text) != std::string::npos; };
  const bool shifts_operand = operands.addresses.empty() && !is_a(instruction, {"mov"}) &&
                              (has(", lsl ") || has(", lsr ") || has(", asr ") || has(", ror "));
  return listed_timing(shifts_operand ? "with_shift" : instruction.mnemonic);
}

Timings::Instruction Pipeline::vector_timing(const Instruction& instruction, const Operands& operands,
                                             unsigned& start) {
  const std::string& mnemonic = instruction.mnemonic;
  const bool multiplies =
      is_a(instruction, {"vmul", "vml", "vrm", "vqdm", "vqrdm", "vaddv", "vaddlv", "vcmp", "vpt", "vcvt"}) ||
      mnemonic.find(".f") != std::string::npos;
  const Unit unit = is_a(instruction, {"vld", "vst"}) ? memory_unit : multiplies ? multiply_unit : integer_unit;
  Timings::Instruction timing = listed_timing(mnemonic);
  unsigned busy = vector_cycles;
  const auto offsets = std::ranges::find_if(operands.addresses, is_vector);
  if (offsets != operands.addresses.end()) {
    const auto lane_bits = std::stoul(mnemonic.substr(mnemonic.find_first_of("0123456789")));  // as in vldrb.u16
    busy = std::max(vector_cycles, static_cast<unsigned>(128 / lane_bits) / gathered_lanes_per_cycle);
    timing = {busy - 1, busy};
    const auto written = state_.ready.find(*offsets);
    if (written != state_.ready.end()) start = std::max(start, written->second + offsets_lead);
  }
  start = std::max(start, state_.free[unit]);
  state_.free[unit] = start + busy;
  return timing;
}

bool Pipeline::pairs_with_last(const Instruction& instruction) const {
  const Instruction* last = state_.unpaired;
  if (last == nullptr) return false;
  switch (timings_.pairs) {
    case Timings::Pairs::folded_it: return last->bytes == 2 && is_a(instruction, {"it"});
    case Timings::Pairs::short_and_simple:
      return last->bytes == 2 && instruction.bytes == 2 && (is_simple(*last) || is_simple(instruction));
    case Timings::Pairs::any: return !(is_single_store(*last) && is_single_store(instruction));
    default: return false;
  }
}

unsigned Pipeline::issue(const Instruction& instruction) {
  const Operands operands(instruction);
  const auto when = [](const std::map<std::string, unsigned>& times, const std::string& name) {
    return times.contains(name) ? times.at(name) : 0;
  };
  unsigned operands_ready = 0;
  for (const std::string& name : operands.sources) operands_ready = std::max(operands_ready, when(state_.ready, name));
  for (const std::string& name : operands.addresses) {
    operands_ready = std::max(operands_ready, when(state_.ready_as_address, name));
  }

  unsigned start = std::max(state_.now, operands_ready);
  const Timings::Instruction timing =
      operands.has_vector ? vector_timing(instruction, operands, start) : scalar_timing(instruction, operands);
  const bool is_paired = timing.issue == 1 && operands_ready < state_.now && pairs_with_last(instruction);
  if (is_paired) start = state_.now - 1;

  const bool loads = is_single_load(instruction);
  if (!operands.result.empty()) {
    state_.ready[operands.result] = start + timing.latency;
    // Where loads overlap, one that waits for another's result has lost its cycle already.
    const unsigned lead = loads && timings_.overlaps_loads ? 0 : timings_.address_lead;
    state_.ready_as_address[operands.result] = start + timing.latency + lead;
  }
  state_.loaded = loads ? operands.result : "";
  const bool can_lead = timing.issue == 1 || timings_.pairs == Timings::Pairs::folded_it;
  state_.unpaired = can_lead && !is_paired ? &instruction : nullptr;
  const unsigned before = state_.now;
  state_.now = std::max(before, start + timing.issue);
  return state_.now - before;
}

unsigned Pipeline::cycles_if_taken(const Instruction& instruction) const {
  const bool ends_hardware_loop = instruction.mnemonic == "le" || instruction.mnemonic == "letp";
  return instruction.branches() && !ends_hardware_loop ? timings_.taken_branch : 0;
}

}  // namespace sapwood
