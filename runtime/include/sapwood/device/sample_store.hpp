// Keeps labelled readings in fixed memory, to train from.
#pragma once

#include "sapwood/base/bytes.hpp"
#include "sapwood/base/data.hpp"
#include "sapwood/base/status.hpp"

namespace sapwood {

/// Which rows a full store keeps.
enum class Keep : std::uint8_t {
  newest,    // a ring: each new row takes the oldest one's place
  balanced,  // as many of each class as there have been, up to an equal share; each a uniform sample of its class
};

namespace detail {

struct [[gnu::may_alias]] StoreState {
  std::uint64_t offered;
  std::uint32_t size;
  std::uint32_t oldest;
  std::uint32_t locked;
  std::uint32_t unused;
};

struct [[gnu::may_alias]] ClassCounts {
  std::uint32_t offered;
  std::uint32_t kept;
};

}  // namespace detail

struct StoreShape {
  Keep keep = Keep::newest;
  Element element = Element::float32;
  std::uint32_t rows = 0;
  std::uint32_t features = 0;
  /// At most 256. With 0, a row's target is a float32 to regress on; the kinds that take no target ignore it.
  std::uint32_t classes = 0;

  [[nodiscard]] constexpr bool is_valid() const {
    return rows != 0 && features != 0 && classes <= 256 &&
           (keep == Keep::newest || (classes != 0 && classes <= rows)) && std::uint64_t{rows} * features < 1U << 28;
  }
  // The memory holds the state, two counts for each class, the features row by row, and the targets.
  [[nodiscard]] constexpr std::size_t features_offset() const {
    return sizeof(detail::StoreState) + (keep == Keep::balanced ? classes * sizeof(detail::ClassCounts) : 0);
  }
  [[nodiscard]] constexpr std::size_t row_bytes() const { return std::size_t{features} * size_of(element); }
  [[nodiscard]] constexpr std::size_t targets_offset() const {
    return (features_offset() + rows * row_bytes() + 3) / 4 * 4;
  }
  [[nodiscard]] constexpr std::size_t bytes() const {
    return targets_offset() + std::size_t{rows} * (classes != 0 ? 1 : 4);
  }
  /// Of a full store's data, for a plan.
  [[nodiscard]] constexpr Shape shape() const {
    Shape full{rows, features, classes != 0 ? classes : 1};
    full.bytes = size_of(element) == 1 && classes != 0;
    return full;
  }
};

/// A store in the caller's memory, which holds all its state: StoreShape::bytes(), aligned to 8, and at first zeros.
class StoreView {
 public:
  /// `shape` is valid, or has no rows.
  StoreView(const StoreShape& shape, void* memory) : shape_(shape), memory_(static_cast<unsigned char*>(memory)) {}

  /// Offers a row of StoreShape::element. A full store may pass it over, which is ok. It refuses what training would,
  /// so that one bad reading cannot stop every later run, and it returns Code::running while it is locked.
  Status add(const void* row, float target) const;
  /// The rows kept so far.
  [[nodiscard]] Dataset dataset() const;
  [[nodiscard]] std::uint32_t size() const { return state().size; }
  /// Empties the store. Returns Code::running, and does nothing, while it is locked.
  Status clear() const;
  /// Nonzero while training reads the rows, which must not change under it.
  [[nodiscard]] std::uint32_t& lock() const { return state().locked; }

 private:
  [[nodiscard]] detail::StoreState& state() const { return *reinterpret_cast<detail::StoreState*>(memory_); }
  [[nodiscard]] Status check(const void* row, float target) const;
  [[nodiscard]] std::uint32_t next_in_ring() const;
  [[nodiscard]] std::uint32_t next_balanced(std::uint32_t label) const;

  StoreShape shape_;
  unsigned char* memory_;
};

/// A store with its memory, to declare `static`.
template <Keep Policy, class Feature, std::uint32_t Rows, std::uint32_t Features, std::uint32_t Classes>
class SampleStore {
 public:
  static constexpr StoreShape layout{Policy, element_of(static_cast<const Feature*>(nullptr)), Rows, Features, Classes};
  static_assert(layout.is_valid(),
                "a store has rows, features and at most 256 classes; a balanced one, a row for each");
  static constexpr Shape shape = layout.shape();

  /// `target` is a class number, or a value to regress on.
  template <class Target = int>
  Status add(const Feature* row, Target target = 0) {
    return view().add(row, static_cast<float>(target));
  }
  Status clear() { return view().clear(); }
  [[nodiscard]] Dataset dataset() { return view().dataset(); }
  [[nodiscard]] std::uint32_t size() { return view().size(); }
  [[nodiscard]] StoreView view() { return {layout, memory_.data}; }

 private:
  Buffer<layout.bytes()> memory_{};
};

template <class Feature, std::uint32_t Rows, std::uint32_t Features, std::uint32_t Classes = 0>
using RingStore = SampleStore<Keep::newest, Feature, Rows, Features, Classes>;

template <class Feature, std::uint32_t Rows, std::uint32_t Features, std::uint32_t Classes>
using BalancedStore = SampleStore<Keep::balanced, Feature, Rows, Features, Classes>;

}  // namespace sapwood
