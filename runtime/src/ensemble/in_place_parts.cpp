// Readies the splitters that read the features where they lie.
#include "ensemble/check_data.hpp"
#include "ensemble/session.hpp"
#include "split/byte_splitter.hpp"
#include "split/in_place_splitter.hpp"

namespace sapwood::detail {
namespace {

static_assert(sizeof(InPlaceSplitter) <= in_place_splitter_bytes && sizeof(ByteSplitter) <= in_place_splitter_bytes);

Status prepare_in_place(Session& session, u32 step) {
  const Plan& plan = session.plan;
  if (step < plan.shape.features) {
    const Status status = check_feature(session.data, step);
    return status.ok() ? Code::running : status;
  }
  Grower& grower = session.grower;
  grower.search.kernels = scan_kernels(*plan.parts.formulas, plan.extent.values, session.vector);
  grower.splitter = new (session.array<void>(static_cast<std::size_t>(plan.layout.end)))
      InPlaceSplitter(plan.parts, session.data, grower.samples, grower.search, session.in_place_scratch());
  return Code::ok;
}

/// Any byte is a valid feature, so there is nothing to check.
Status prepare_bytes(Session& session, u32 /*step*/) {
  Grower& grower = session.grower;
  session.vector = nullptr;
  grower.splitter = new (session.array<void>(static_cast<std::size_t>(session.plan.layout.end)))
      ByteSplitter(session.data.features, grower.samples, grower.search, session.in_place_scratch());
  return Code::ok;
}

}  // namespace

const SplitterPart in_place_part{prepare_in_place};
const SplitterPart byte_part{prepare_bytes};

}  // namespace sapwood::detail
