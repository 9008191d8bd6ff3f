// Readies the fast path, a step at a time: the ranks, unless they are shared, and then the splitter.
#include <new>

#include "ensemble/session.hpp"
#include "ranked/ranked_splitter.hpp"

namespace sapwood::detail {
namespace {

Status prepare(Session& session, u32 step) {
  const Plan& plan = session.plan;
  const RankedLayout& at = plan.ranked;
  unsigned char* start = align_to_line(session.workspace);
  const Ranks* ranks = session.options.ranks;
  if (!plan.resources.shared_ranks) {
    Ranks& own = session.own_ranks;
    const u32 features = plan.shape.features;
    Status status = step == 0 ? own.start(plan, session.data, {start + at.own_ranks, plan.ranks_bytes}) : Status();
    if (status.ok() && step < features) {
      status = own.rank_column(step, {start + at.splitter, static_cast<std::size_t>(at.ranks.scratch_bytes)});
    }
    if (!status.ok()) return status;
    if (step >= features && step - features < own.n_blocks()) own.arrange_block(step - features);
    if (step < features + own.n_blocks()) return Code::running;
    ranks = &own;
  }
  Grower& grower = session.grower;
  grower.search.kernels = scan_kernels(*plan.parts.formulas, plan.extent.values, session.vector);
  grower.splitter = new (start + at.splitter) RankedSplitter(plan, session.data, *ranks, grower.samples, grower.search,
                                                             session.vector, session.options.workers, start);
  return Code::ok;
}

}  // namespace

const SplitterPart ranked_part{prepare};

}  // namespace sapwood::detail
