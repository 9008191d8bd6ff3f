#include "codegen/prelude/prelude.hpp"

#include <algorithm>

#include "codegen/prelude/answer.hpp"
#include "codegen/prelude/float_arithmetic.c.hpp"
#include "codegen/prelude/leaf_tables.hpp"
#include "codegen/prelude/prelude.c.hpp"
#include "codegen/prelude/tables.c.hpp"

namespace sapwood::codegen {
namespace {

std::string print_start(const Job& job) {
  const Lowered& model = job.model;
  const std::vector<std::string> values = literals(model.start, [&](std::uint64_t start) {
    return model.has_float_sums() ? float_literal(bit_cast<float>(static_cast<std::uint32_t>(start)))
                                  : unsigned_literal(start);
  });
  const Start start = start_of(model, job.saves_flash);
  std::string body = start == Start::none ? "(void)sums;" : "";
  for (std::size_t k = 0; start == Start::stores && k < values.size(); ++k) {
    body += "sums[" + std::to_string(k) + "] = " + values[k] + (k % 4 == 3 || k + 1 == values.size() ? ";\n" : "; ");
  }
  if (body.empty()) {
    body = job.print(start_loop_text,
                     {{"n", values.size()}, {"start", job.print(start == Start::copy ? "@@_READ(@_start, k)" : "0")}});
  }
  const std::string table = start == Start::copy ? job.print.array("@_sum_t", "@_start", values) + "\n" : "";
  return job.print(start_text, {{"table", table}, {"body", body}});
}

/// For a regressor, defines @_rounded, and for float sums @_add_real. A compiler's flags cannot change their results.
std::string print_float_arithmetic(const Job& job) {
  const Lowered& model = job.model;
  if (model.header.task != Task::regress || model.header.link == Link::median) return "";
  if (!model.has_float_sums()) return job.print(rounded_text);
  return job.print(rounded_text) + job.print(model.compensated ? compensated_add_text : plain_add_text);
}

std::string print_sets(const Job& job) {
  if (job.model.sets.empty()) return "";
  const std::size_t bytes = set_bytes(job.model);
  std::vector<std::uint8_t> table;
  for (const CategorySet& set : job.model.sets) {
    for (std::size_t i = 0; i < bytes; ++i) {
      table.push_back(static_cast<std::uint8_t>((set >> 8 * i & CategorySet(0xFF)).to_ulong()));
    }
  }
  return job.print(job.model.has_float_input() ? float_set_text : integer_set_text,
                   {{"table", job.print.byte_array("@_sets", table)}, {"bytes", bytes}, {"bits", 8 * bytes}});
}

std::string print_alarm(const Job& job, const Alarm& alarm) {
  const Slot first("first", alarm.normal == 0 ? 1 : 0);
  const Slot is_other("is_other", alarm.normal == 0 ? "" : "k != " + std::to_string(alarm.normal) + " && ");
  const std::string lead = " + " + unsigned_literal(job.model.safe_lead());
  return job.print(alarm_text,
                   {{"normal", alarm.normal},
                    first,
                    {"search", job.model.n_sums() > 2 ? job.print(other_search_text, {first, is_other}) : ""},
                    {"wide", unsigned_type(std::max(job.model.sum_bytes(), 4U))},
                    {"ahead", alarm.threshold < 0 ? lead : ""},
                    {"behind", alarm.threshold > 0 ? lead : ""}});
}

std::string print_best(const Job& job) {
  const Lowered& model = job.model;
  if (model.limit != 0) return job.print(limit_text, {{"limit", unsigned_literal(model.limit)}});
  return model.alarm ? print_alarm(job, *model.alarm) : print_largest(job, "best");
}

}  // namespace

std::string print_largest(const Job& job, const std::string& function) {
  return job.print(largest_text, {{"function", function}});
}

std::size_t set_bytes(const Lowered& model) {
  CategorySet all;
  for (const CategorySet& set : model.sets) all |= set;
  std::size_t bytes = 1;
  while ((all >> 8 * bytes).any()) ++bytes;
  return bytes;
}

Start start_of(const Lowered& model, bool saves_flash) {
  if (model.form == LeafForm::pick) return Start::none;
  if (model.n_sums() == 1 || model.form == LeafForm::real) return Start::stores;
  if (std::ranges::max(model.start) != 0) return Start::copy;
  return model.n_sums() * model.sum_bytes() <= (saves_flash ? 32 : 128) ? Start::stores : Start::clear;
}

std::string print_prelude(const Job& job) {
  const Lowered& model = job.model;
  std::string text =
      job.print(macros_text, {{"tables", job.print(table_macros_text)},
                              {"sum", model.has_float_sums() ? "float" : unsigned_type(model.sum_bytes())}});
  text += print_start(job) + print_float_arithmetic(job) + print_leaf_table(job) + print_sets(job);
  return model.has_classes() ? text + print_best(job) : text;
}

std::string print_epilogue(const Job& job) {
  return job.print(epilogue_text, {{"tables", job.print(table_epilogue_text)}});
}

std::string print_double_checks(const Job& job) {
  if (job.model.offsets.empty()) return "";
  return job.print(double_checks_text) + (float_holds_answers(job.model) ? "" : job.print(wide_double_check_text));
}

}  // namespace sapwood::codegen
