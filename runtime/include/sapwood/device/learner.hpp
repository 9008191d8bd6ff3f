// A model that a device trains, keeps up to date and predicts with, in buffers that a constexpr plan sizes.
#pragma once

#include "sapwood/device/sample_store.hpp"
#include "sapwood/model/window_section.hpp"
#include "sapwood/predict/predict.hpp"
#include "sapwood/train/trainer.hpp"

namespace sapwood {

/// The scratch for predicting with any model of a plan.
constexpr std::size_t predictor_bytes(const Plan& plan) {
  const bool median = plan.parameters.kind == Kind::adaboost && plan.parameters.task == Task::regress;
  return predictor_bytes(plan.shape.outputs, median ? plan.parameters.n_estimators : 0);
}

/// A Learner without memory of its own: the plan and the buffers are its caller's. The C API is built on it.
class LearnerCore {
 public:
  /// `store_lock` is null, or raised until training ends. With `replace`, see TrainOptions.
  [[gnu::always_inline]] Status start(const Plan& plan, const Dataset& data, const Buffers& buffers,
                                      std::uint32_t* store_lock, std::uint32_t replace) {
    cancel();
    TrainOptions options;
    options.resume = replace != 0 ? &model_ : nullptr;
    options.replace = replace;
    fingerprint_ = plan.shape.fingerprint;
    const Buffers lent{buffers.workspace, room_for_trees(buffers.model)};
    const Status status = trainer_.start(plan, data, {lent.workspace, room_beside_model(lent.model)}, options);
    if (status.ok()) begin(lent, store_lock);
    return status;
  }
  Status step();
  Status run();
  void cancel();
  Status open(const Plan& plan, ConstBytes saved);
  Status add_window(const format::Window* window);

  [[nodiscard]] bool is_training() const { return training_; }
  [[nodiscard]] bool has_model() const { return model_.is_open() && model_.n_trees() != 0; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] ConstBytes bytes() const { return has_model() ? model_.bytes() : ConstBytes(); }

 private:
  /// The model's buffer, less the end that is kept free for a fingerprint.
  [[nodiscard]] Bytes room_for_trees(Bytes buffer) const {
    if (fingerprint_ != 0) buffer.size -= detail::minimum(buffer.size, fingerprint_bytes);
    return buffer;
  }
  [[nodiscard]] Bytes room_beside_model(Bytes buffer) const;
  void begin(const Buffers& buffers, std::uint32_t* store_lock);
  void adopt(const Model& trained);
  void add_fingerprint();

  Trainer trainer_;
  Buffers buffers_;
  Model model_;
  std::uint64_t fingerprint_ = 0;
  std::uint32_t* store_lock_ = nullptr;
  bool training_ = false;
  /// Whether model_ lies clear of the new one, and so stays in use until training has succeeded.
  bool keeps_old_ = false;
};

/// Declare it `static`. `ModelBytes` may be below the worst case; training then reports it if the buffer fills up.
template <const Plan& ThePlan, std::size_t ModelBytes = ThePlan.max_model_bytes>
class Learner {
  static_assert(ThePlan.status.ok(), "the plan is refused: its status says why");

 public:
  /// Starts to train a new model. `source` is a SampleStore, which takes no rows until training ends, or a Dataset.
  template <class Source>
  Status start(Source&& source) {
    return core_.start(ThePlan, dataset_of(source), {workspace_, model_}, lock_of(source), 0);
  }
  /// Starts to train `trees` new trees in place of the forest's oldest.
  template <class Source>
  Status start_refresh(Source&& source, std::uint32_t trees) {
    static_assert(traits_of(ThePlan.parameters.kind).is_forest && traits_of(ThePlan.parameters.kind).can_continue);
    if (trees == 0) return Code::bad_n_estimators;
    return core_.start(ThePlan, dataset_of(source), {workspace_, model_}, lock_of(source), trees);
  }
  /// Returns Code::running, or how training has just ended, or Code::not_started.
  Status step() { return core_.step(); }
  /// Stops training. The old model stays in use if it was kept, and otherwise the finished trees remain.
  void cancel() { core_.cancel(); }

  /// These two start, and step to the end.
  template <class Source>
  Status train(Source&& source) {
    const Status status = start(source);
    return status.ok() ? core_.run() : status;
  }
  template <class Source>
  Status refresh(Source&& source, std::uint32_t trees) {
    const Status status = start_refresh(source, trees);
    return status.ok() ? core_.run() : status;
  }

  /// Uses a saved model where it lies, as in flash. If it is damaged or does not suit the plan, nothing changes.
  /// Only a plan whose shape has a fingerprint can tell a model for other columns from one for its own.
  Status open(ConstBytes saved) { return core_.open(ThePlan, saved); }
  /// Makes a model that was trained on a Window's features a window model, before it is saved.
  template <class AnyWindow>
  Status add_window(const AnyWindow& window) {
    return core_.add_window(window.section());
  }

  [[nodiscard]] bool is_training() const { return core_.is_training(); }
  [[nodiscard]] bool has_model() const { return core_.has_model(); }
  [[nodiscard]] const Model& model() const { return core_.model(); }
  /// What to save; empty if there is no model.
  [[nodiscard]] ConstBytes bytes() const { return core_.bytes(); }

  /// The class's number, or -1 if there is no model yet.
  template <class Row>
  [[nodiscard]] std::int32_t classify(const Row& row) {
    static_assert(ThePlan.parameters.task == Task::classify);
    return has_model() ? static_cast<std::int32_t>(predict(row).label_at(model().operating_point())) : -1;
  }
  /// Needs has_model(). The result lasts until the next prediction or step.
  template <class Row>
  [[nodiscard]] Prediction predict(const Row& row) {
    return predict_row(model(), sums_.data, row);
  }

 private:
  static const Dataset& dataset_of(const Dataset& data) { return data; }
  static std::uint32_t* lock_of(const Dataset& /*data*/) { return nullptr; }
  template <class Store, class = decltype(Store::layout)>
  static Dataset dataset_of(Store& store) {
    return store.dataset();
  }
  template <class Store, class = decltype(Store::layout)>
  static std::uint32_t* lock_of(Store& store) {
    return &store.view().lock();
  }

  LearnerCore core_;
  Buffer<ThePlan.fast_workspace_bytes> workspace_{};
  Buffer<ModelBytes> model_{};
  Buffer<predictor_bytes(ThePlan)> sums_{};
};

}  // namespace sapwood
