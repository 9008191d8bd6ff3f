// Drives the compiler, the linker and the emulator. Every file has a fixed name in a private directory.
#include "host/target/compiled_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numeric>
#include <sstream>

#include "host/core/error.hpp"
#include "host/target/firmware_run.hpp"
#include "host/target/stack_bound.hpp"

namespace sapwood {
namespace {

constexpr std::pair<std::string_view, std::string_view> harness_files[] = {
#include "harness_files.inc"
};

/// harness.c's exit status when the board's RAM is too small.
constexpr int exit_no_memory = 3;

/// What harness.c writes last on a board.
struct CostRecord {
  std::uint64_t total_instructions;
  std::uint32_t most_instructions;
  std::uint32_t stack_bytes;
  std::uint64_t state_bytes;
};

constexpr const char* plan_text = R"(#include <stddef.h>
#include <stdint.h>
#include "harness.h"
#include "predictor.h"
_Static_assert({row_bytes} <= SIZE_MAX / 2, "a row does not fit the memory of this CPU");
{adapters}
static const struct HarnessCall harness_calls[] = {{{calls}}};
const struct HarnessPlan harness_plan = {{{row_bytes}, {n_calls}, harness_calls, (HarnessFunction){measured}, {stream}}};
)";

constexpr const char* stream_text = R"(
static {name}_state_t harness_state;
static void harness_reset(void) {{ {name}_reset(&harness_state); }}
static int harness_push(const void* sample) {{ return {name}_push(&harness_state, sample); }}
static const struct HarnessStream harness_stream = {{
    &harness_state, sizeof harness_state, harness_reset, harness_push, (HarnessFunction){name}_push, {first_measured}}};
)";

constexpr const char* adapter_text = R"(
static void harness_call_{number}(const void* rows, size_t n_rows, void* results) {{
  for (size_t i = 0; i < n_rows; i += {rows_per_call}) {{
    const void* row = (const char*)rows + i * {row_bytes};
    void* result = (char*)results + i * {result_bytes};
    {statement}
  }}
}}
)";

/// The name goes into source code and into a linker option.
void require_identifier(const std::string& name) {
  const auto is_allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_allowed)) {
    throw Error(fmt::format("'{}' is not the name of a C function", name));
  }
}

std::string statement_of(const Call& call) {
  require_identifier(call.function);
  if (call.form == Call::Form::fills) return call.function + "(row, result);";
  if (call.form == Call::Form::batch) return call.function + "(row, n_rows, result);";
  if (call.form == Call::Form::percent) {
    return fmt::format(R"(uint8_t percent = UINT8_MAX;
    ((int32_t*)result)[0] = {}(row, &percent);
    ((int32_t*)result)[1] = percent;)",
                       call.function);
  }
  if (call.form == Call::Form::smooths) {
    require_identifier(call.source);
    return fmt::format("*(int32_t*)result = {}(&harness_state, {}(row));", call.function, call.source);
  }
  return fmt::format(R"(_Static_assert(sizeof {0}(row) == {1}, "{0} must return {1} bytes");
    *(__typeof__({0}(row))*)result = {0}(row);)",
                     call.function, call.result_bytes);
}

std::string plan_source(const std::vector<Call>& calls, std::size_t row_bytes, const Stream* stream = nullptr) {
  using fmt::arg;
  std::string adapters;
  if (stream != nullptr) {
    require_identifier(stream->name);
    adapters = fmt::format(fmt::runtime(stream_text), arg("name", stream->name),
                           arg("first_measured", stream->length - std::min(stream->hop, stream->length)));
  }
  std::string list;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Call& call = calls[i];
    adapters += fmt::format(fmt::runtime(adapter_text), arg("number", i), arg("row_bytes", row_bytes),
                            arg("rows_per_call", call.form == Call::Form::batch ? "n_rows" : "1"),
                            arg("result_bytes", call.result_bytes), arg("statement", statement_of(call)));
    list += fmt::format("{{harness_call_{}, {}}}, ", i, call.result_bytes);
  }
  return fmt::format(fmt::runtime(plan_text), arg("adapters", adapters), arg("calls", list),
                     arg("row_bytes", row_bytes), arg("n_calls", calls.size()), arg("measured", calls[0].function),
                     arg("stream", stream != nullptr ? "&harness_stream" : "NULL"));
}

/// Whether each board needs the code compiled for it, as the two AVR chips do.
bool compiles_for_each_board(const Cpu& cpu) {
  return std::ranges::any_of(cpu.toolchain.flags,
                             [](const std::string& flag) { return flag.find("{board}") != std::string::npos; });
}

/// Links the functions, with only what they need, into the file "alone".
ProcessResult link_alone(const Tools& tools, const std::string& object, const std::vector<std::string>& functions) {
  std::string options = "-Wl,--gc-sections,--build-id=none,--entry=" + functions.at(0);
  for (const std::string& function : functions) {
    require_identifier(function);
    options += ",--require-defined=" + function;
  }
  return tools.try_compile(Command{object + ".o", "-o", "alone", "-T", "alone.ld", options} +
                           tools.cpu.toolchain.footprint_link_options);
}

ProcessResult link_harness(const Tools& tools, const std::string& object, const Command& options) {
  const Toolchain& toolchain = tools.cpu.toolchain;
  return tools.try_compile(Command{"-O1", "harness.c", "plan.c"} + toolchain.sources + toolchain.link_options +
                           options + Command{object + ".o", "-lm", "-o", "harness"});
}

/// Takes each call's results from the start of `output`, and returns the rest.
std::string_view take_results(std::string_view output, const std::vector<Call>& calls, std::size_t n_rows,
                              Execution& execution) {
  for (const Call& call : calls) {
    const std::size_t bytes = n_rows * call.result_bytes;
    if (output.size() < bytes) throw Error("the predictor stopped before the last row");
    execution.results.emplace_back(output.substr(0, bytes));
    output.remove_prefix(bytes);
  }
  return output;
}

Cost read_cost(std::string_view bytes, const FirmwareRun& run, const std::vector<std::uint32_t>& spans_of_rows) {
  const std::size_t n_rows = spans_of_rows.size();
  CostRecord record{};
  if (bytes.size() != sizeof record) throw Error("the predictor did not give one answer for each row");
  std::memcpy(&record, bytes.data(), sizeof record);
  const auto mean = [&](std::uint64_t total) {
    return n_rows == 0 ? 0 : static_cast<double>(total) / static_cast<double>(n_rows);
  };
  Cost cost{mean(record.total_instructions), record.most_instructions, record.stack_bytes};
  cost.state_bytes = record.state_bytes;
  cost.why_no_cycles = run.why_no_cycles;
  if (!run.why_no_cycles.empty()) return cost;
  // The first span is the harness's measure of itself.
  if (run.spans.size() != std::accumulate(spans_of_rows.begin(), spans_of_rows.end(), std::size_t{1})) {
    throw Error("the emulator did not time every row");
  }
  Cycles& cycles = cost.cycles.emplace();
  cycles.mean = mean(std::accumulate(run.spans.begin() + 1, run.spans.end(), std::uint64_t{0}));
  auto first = run.spans.begin() + 1;
  for (const std::uint32_t spans : spans_of_rows) {
    cycles.max = std::max(cycles.max, std::accumulate(first, first + spans, std::uint64_t{0}));
    first += spans;
  }
  cycles.are_counted = run.cycles_are_counted;
  return cost;
}

}  // namespace

void require_runnable(const Cpu& cpu) {
  const std::string& obstacle = cpu.toolchain.why_it_cannot_run;
  if (!obstacle.empty()) throw Error(fmt::format("cannot run {} code: {}", cpu.name, obstacle));
}

void require_cycles(const Cpu& cpu) {
  require_runnable(cpu);
  if (!cpu.bare_metal)
    throw Error("a clock rate needs cycles, which are known on microcontrollers only, not on " + cpu.name);
}

CompiledCode::CompiledCode(Cpu cpu, std::string_view header, std::string_view source, Command flags)
    : cpu_(std::move(cpu)), flags_(std::move(flags)) {
  for (const auto& [name, text] : harness_files) directory_.write(name, text);
  for (const auto& [name, text] : cpu_.toolchain.files) directory_.write(name, text);
  directory_.write(header_name, header);
  directory_.write("predictor.c", source);
  compile_for(cpu_.bare_metal ? cpu_.toolchain.boards.front() : "");
}

std::string CompiledCode::compile_for(const std::string& board) const {
  std::string object = compiles_for_each_board(cpu_) ? "predictor-" + board : "predictor";
  if (std::filesystem::exists(directory_.path() / (object + ".o"))) return object;
  const Toolchain& toolchain = cpu_.toolchain;
  // The code that is measured must be the code that runs, so none is left to be made when linking.
  const Command arguments =
      Command{toolchain.optimisation, "-ffunction-sections", "-fdata-sections", "-fstack-usage", "-pipe"} + flags_ +
      toolchain.own_flags + Command{"-fno-lto", "-c", "predictor.c", "-o", object + ".o"};
  const Tools tools{cpu_, directory_, board};
  if (toolchain.own_compiler.empty()) {
    tools.check_compiled(tools.try_compile(arguments));
  } else {
    tools.check(tools.run(toolchain.own_compiler + toolchain.flags + arguments, ""), toolchain.own_compiler[0]);
  }
  return object;
}

std::string CompiledCode::file_with(const std::vector<std::string>& functions) const {
  if (!cpu_.toolchain.makes_elf) return compile_for("") + ".o";
  Tools tools{cpu_, directory_, ""};
  ProcessResult linked;
  for (const std::string& board : compiles_for_each_board(cpu_) ? cpu_.toolchain.boards : Command{""}) {
    tools.board = board;
    linked = link_alone(tools, compile_for(board), functions);
    if (linked.status == 0) break;
  }
  tools.check_compiled(linked);
  return "alone";
}

Footprint CompiledCode::footprint_of(const std::vector<std::string>& functions) const {
  const Tools tools{cpu_, directory_, ""};
  std::istringstream sizes(tools.inspect("size", {"--format=berkeley", file_with(functions)}));
  std::string heading;
  std::size_t text = 0;
  std::size_t data = 0;
  std::size_t bss = 0;
  if (!(std::getline(sizes, heading) >> text >> data >> bss)) throw Error("cannot read the output of size");
  return {text + data, data + bss};
}

std::vector<std::string> CompiledCode::symbols_of(const std::vector<std::string>& functions) const {
  const Tools tools{cpu_, directory_, ""};
  std::istringstream lines(tools.inspect("nm", {"--portability", "--defined-only", file_with(functions)}));
  std::vector<std::string> symbols;
  for (std::string line; std::getline(lines, line);) symbols.push_back(line.substr(0, line.find(' ')));
  return symbols;
}

Execution CompiledCode::run(const std::vector<Call>& calls, ConstBytes rows, std::size_t row_bytes) const {
  if (calls.empty() || calls[0].form == Call::Form::batch || row_bytes == 0) {
    throw Error("a run needs rows of at least one byte, and a first call that takes one row");
  }
  require_runnable(cpu_);
  directory_.write("plan.c", plan_source(calls, row_bytes));
  directory_.write("rows.bin", {static_cast<const char*>(rows.data), rows.size});

  const std::size_t n_rows = rows.size / row_bytes;
  if (!cpu_.bare_metal) return run_as_process(calls, n_rows);
  return run_on_board(calls, std::vector<std::uint32_t>(n_rows, 1), {calls[0].function});
}

Execution CompiledCode::run(const std::vector<Call>& calls, const Stream& stream) const {
  require_runnable(cpu_);
  std::string file;
  std::vector<std::uint32_t> spans_of_windows;
  for (const std::string& recording : stream.recordings) {
    const auto samples = static_cast<std::uint32_t>(recording.size() / stream.sample_bytes);
    file.append(reinterpret_cast<const char*>(&samples), sizeof samples) += recording;
    for (std::uint64_t end = stream.length; end <= samples; end += stream.hop) {
      spans_of_windows.push_back(static_cast<std::uint32_t>(std::min<std::uint64_t>(stream.hop, end)) + 1);
    }
  }
  directory_.write("plan.c", plan_source(calls, stream.sample_bytes, &stream));
  directory_.write("rows.bin", file);
  if (!cpu_.bare_metal) return run_as_process(calls, spans_of_windows.size());
  return run_on_board(calls, spans_of_windows, {calls.at(0).function, stream.name + "_push"});
}

Execution CompiledCode::run_as_process(const std::vector<Call>& calls, std::size_t n_rows) const {
  const Toolchain& toolchain = cpu_.toolchain;
  const Tools tools{cpu_, directory_, ""};
  tools.check_compiled(link_harness(tools, compile_for(""), {}));
  const bool native = toolchain.emulator.empty();
  const Command emulator = native ? Command{} : Command{toolchain.emulator} + toolchain.emulator_options;
  tools.check(tools.run(emulator + Command{"./harness"}, toolchain.emulator_packages), "the predictor");

  Execution execution;
  execution.machine = native ? "native" : toolchain.emulator;
  take_results(directory_.read("results.bin"), calls, n_rows, execution);
  return execution;
}

Execution CompiledCode::run_on_board(const std::vector<Call>& calls, const std::vector<std::uint32_t>& spans_of_rows,
                                     const std::vector<std::string>& measured) const {
  const Toolchain& toolchain = cpu_.toolchain;
  for (const std::string& board : toolchain.boards) {
    const Tools tools{cpu_, directory_, board};
    const std::string object = compile_for(board);
    const ProcessResult linked = link_harness(tools, object, Command{"-DON_BOARD"} + toolchain.board_link_options);
    if (linked.status != 0 && board != toolchain.boards.back()) continue;
    tools.check_compiled(linked);
    const FirmwareRun run = run_firmware(tools, "./harness");
    if (run.process.status == exit_no_memory) continue;
    tools.check(run.process, "the predictor");

    Execution execution;
    execution.machine = board;
    const std::string output = directory_.read("results.bin");
    Cost& cost = execution.cost.emplace(
        read_cost(take_results(output, calls, spans_of_rows.size(), execution), run, spans_of_rows));
    // The run sees only the words that were written, on these rows. The bound sees no alloca in another tool's code.
    tools.check_compiled(link_alone(tools, object, measured));
    const std::vector<Routine> routines = disassemble(tools, "alone");
    for (const std::string& function : measured) {
      cost.stack_bytes =
          std::max(cost.stack_bytes, stack_bound(function, cpu_, routines, directory_.read(object + ".su")));
    }
    return execution;
  }
  throw Error(fmt::format("a row, its results and the predictor's stack do not fit the RAM of the emulated {}",
                          toolchain.boards.back()));
}

}  // namespace sapwood
