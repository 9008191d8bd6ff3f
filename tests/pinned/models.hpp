// Models of every kind, with the checksums that they must have on every CPU, kernel and size of workspace.
// A change that is meant to alter models pins them again, and says so in CHANGELOG.md: the failing test prints the new
// checksums.
#pragma once

#include "pinned/tables.hpp"
#include "sapwood/model.hpp"
#include "sapwood/parameters.hpp"

namespace sapwood::pinned {

struct Pin {
  std::uint32_t core_checksum;
  std::uint32_t statistics_checksum;
  Kind kind;
  Features features;
  Targets targets;
  bool weighted;
  /// Null for the defaults.
  void (*change)(Parameters& parameters) = nullptr;

  [[nodiscard]] Parameters parameters(const Dataset& data) const {
    Parameters p = defaults(kind, data.n_classes != 0 ? Task::classify : Task::regress);
    p.n_estimators = kind == Kind::tree ? 1 : 3;
    p.seed = 7;
    if (change != nullptr) change(p);
    return p;
  }
};

inline std::uint32_t checksum_of(ConstBytes bytes) {
  return format::checksum(static_cast<const format::Word*>(bytes.data), bytes.size / 4);
}

inline constexpr std::int8_t rising_first[] = {1, 0, 0, 0, 0, -1};
inline constexpr std::uint32_t small_rows = 200;
/// A row's number, and a rank, no longer fit 16 bits.
inline constexpr std::uint32_t large_rows = 72'000;

using F = Features;
using T = Targets;

// clang-format off
inline constexpr Pin small_models[] = {
    {0xDFDC47B9, 0x409720D9, Kind::tree, F::bytes, T::five_classes, false},
    {0x1A4A54BF, 0xA1DBDE0F, Kind::tree, F::floats, T::two_classes, false},
    {0x7C26AC52, 0xCD839909, Kind::tree, F::categories, T::twelve_classes, true},
    {0x7F214C41, 0xBBEFE558, Kind::tree, F::missing, T::five_classes, false, [](Parameters& p) { p.criterion = Impurity::entropy; }},
    {0x78A2E2E8, 0xCA474A50, Kind::tree, F::shorts, T::five_classes, true, [](Parameters& p) { p.max_leaf_nodes = 12; }},
    {0x55B47AFE, 0x583523F0, Kind::tree, F::floats, T::five_classes, false, [](Parameters& p) { p.ccp_alpha = 0.01; }},
    {0x05A2B5AC, 0x419ABEBE, Kind::tree, F::floats, T::two_classes, false, [](Parameters& p) { p.monotonic_cst = rising_first; }},
    {0x78320678, 0xAB881175, Kind::tree, F::bytes, T::five_classes, false, [](Parameters& p) { p.min_impurity_decrease = 0.004; }},
    {0xB91123DB, 0xB55391BD, Kind::tree, F::floats, T::value, false},
    {0x2E363FC0, 0xE0BB73A9, Kind::tree, F::categories, T::three_values, true},
    {0xDCB2337A, 0x2619CD5D, Kind::tree, F::missing, T::value, true, [](Parameters& p) { p.criterion = Impurity::poisson; }},
    {0xA4C391D9, 0x3ABEB7DA, Kind::tree, F::shorts, T::far_value, false, [](Parameters& p) { p.min_samples_leaf = Amount::count(4); }},
    {0xDFA2C23B, 0xFDB97E2F, Kind::tree, F::floats, T::value, true, [](Parameters& p) { p.min_weight_fraction_leaf = 0.03; }},
    {0x0F85CD1F, 0x4954B005, Kind::tree, F::missing, T::value, true, [](Parameters& p) { p.ccp_alpha = 0.5; }},
    {0x8C56AE96, 0x53DFB9C9, Kind::forest, F::bytes, T::five_classes, false},
    {0x17834AE4, 0x94C97108, Kind::forest, F::bytes, T::two_classes, false, [](Parameters& p) { p.voting = Voting::hard; }},
    {0x77466696, 0x0634ED8B, Kind::forest, F::floats, T::twelve_classes, false, [](Parameters& p) { p.max_depth = 5; }},
    {0x42673B41, 0x21B56476, Kind::forest, F::shorts, T::five_classes, true},
    {0x0ADCE428, 0xAE77364F, Kind::forest, F::categories, T::five_classes, false, [](Parameters& p) { p.class_weight = ClassWeight::balanced; }},
    {0x5D9386F3, 0xF4DFEAFC, Kind::forest, F::missing, T::two_classes, true, [](Parameters& p) { p.class_weight = ClassWeight::balanced_subsample; }},
    {0x459A02D7, 0xA5A908E9, Kind::forest, F::bytes, T::five_classes, false, [](Parameters& p) { p.criterion = Impurity::entropy; }},
    {0xA9133A36, 0x44635DCA, Kind::forest, F::floats, T::five_classes, false, [](Parameters& p) { p.max_bins = 16; }},
    {0x63AD37A7, 0x6A814222, Kind::forest, F::floats, T::five_classes, false, [](Parameters& p) { p.min_samples_split = Amount::fraction(0.1); }},
    {0x2D0CE043, 0x370DD6EA, Kind::forest, F::floats, T::value, false},
    {0x9FE12A9F, 0x0FC8974F, Kind::forest, F::missing, T::far_value, true},
    {0xC213602E, 0x2C00D24B, Kind::forest, F::floats, T::three_values, false, [](Parameters& p) { p.max_features = Amount::count(2); }},
    {0xDD2213B1, 0x5B8CB32A, Kind::forest, F::categories, T::value, false, [](Parameters& p) { p.criterion = Impurity::poisson; }},
    {0x75D5AD45, 0x8186626F, Kind::forest, F::floats, T::value, false, [](Parameters& p) { p.monotonic_cst = rising_first; }},
    {0x24D7DFAF, 0x2CE010BC, Kind::forest, F::bytes, T::value, false, [](Parameters& p) { p.leaf_bits = 8; }},
    {0x89343328, 0x10FF8DA3, Kind::forest, F::shorts, T::value, false, [](Parameters& p) { p.max_samples = Amount::fraction(0.4); }},
    {0x76B4643B, 0x5BDB98B8, Kind::extra_trees, F::bytes, T::five_classes, false},
    {0xC8CE43FD, 0x83DF01C4, Kind::extra_trees, F::categories, T::two_classes, true},
    {0x41F46DF0, 0xD31D4FC7, Kind::extra_trees, F::missing, T::value, false},
    {0xDAA8B5D2, 0x089ADD85, Kind::extra_trees, F::floats, T::value, false, [](Parameters& p) { p.max_bins = 20; }},
    {0xA5878070, 0x22F216E4, Kind::boost, F::floats, T::value, false},
    {0xEF051D4B, 0x68577C3E, Kind::boost, F::missing, T::far_value, true, [](Parameters& p) { p.loss = Loss::absolute_error; }},
    {0xB31F65A8, 0x1FC2EDE9, Kind::boost, F::floats, T::value, false, [](Parameters& p) { p.loss = Loss::huber; }},
    {0xBAB438F0, 0xA434182B, Kind::boost, F::categories, T::value, false, [](Parameters& p) { p.loss = Loss::quantile; }},
    {0xD295C262, 0xCB276C6E, Kind::boost, F::shorts, T::value, true, [](Parameters& p) { p.l2_regularization = 3; }},
    {0xF09CCB21, 0x95828C3D, Kind::boost, F::floats, T::value, false, [](Parameters& p) { p.subsample = 0.6; }},
    {0x2E5741F6, 0xBF59A195, Kind::boost, F::floats, T::value, false, [](Parameters& p) { p.max_bins = 32; }},
    {0x834F6747, 0x37098164, Kind::boost, F::floats, T::value, false, [](Parameters& p) { p.n_iter_no_change = 1; }},
    {0x5FA6203F, 0x5BD3F8EA, Kind::boost, F::bytes, T::two_classes, false},
    {0x813EC716, 0x2BA5D540, Kind::boost, F::floats, T::two_classes, true, [](Parameters& p) { p.loss = Loss::exponential; }},
    {0xECBB1CB1, 0xCAE9620C, Kind::boost, F::categories, T::five_classes, false},
    {0x72060F8D, 0xE8FC3C43, Kind::boost, F::missing, T::five_classes, true, [](Parameters& p) { p.second_order = true; }},
    {0xAD6E03EC, 0x7738D76C, Kind::boost, F::floats, T::five_classes, false, [](Parameters& p) { p.n_iter_no_change = 2; }},
    {0xA20A4C58, 0xA619FEB2, Kind::adaboost, F::bytes, T::two_classes, false},
    {0x6CC7B549, 0x4144C59E, Kind::adaboost, F::missing, T::five_classes, true, [](Parameters& p) { p.max_depth = 3; }},
    {0x28655D77, 0xA426C175, Kind::adaboost, F::floats, T::value, false},
    {0x7BC37841, 0x8EA85D03, Kind::adaboost, F::categories, T::far_value, true, [](Parameters& p) { p.loss = Loss::square; }},
    {0x0EA1F978, 0x64B1FC9F, Kind::embedding, F::floats, T::none, false},
    {0x1176F87A, 0x738DE732, Kind::embedding, F::categories, T::none, true},
    {0x69E81167, 0x3E5785E3, Kind::isolation, F::shorts, T::none, false},
    {0x1F358A1C, 0x661CC4DD, Kind::isolation, F::missing, T::none, true, [](Parameters& p) { p.contamination = 0.1; }},
    {0x25E315FB, 0x174D85D5, Kind::tree, F::categories, T::three_values, true, [](Parameters& p) { p.criterion = Impurity::absolute_error; }},
    {0xFBF096FE, 0x3F54856C, Kind::forest, F::floats, T::value, false, [](Parameters& p) { p.criterion = Impurity::absolute_error; }},
    {0x8A859A1C, 0x38915761, Kind::extra_trees, F::categories, T::far_value, false, [](Parameters& p) { p.criterion = Impurity::absolute_error; }},
    {0x513F18B1, 0xCAAD394A, Kind::boost, F::missing, T::value, true, [](Parameters& p) { p.loss = Loss::poisson; }},
    {0x2EB651CF, 0x153F27DF, Kind::boost, F::floats, T::two_classes, false, [](Parameters& p) { p.monotonic_cst = rising_first; }},
    {0x71CE5459, 0xB00DF9B0, Kind::isolation, F::missing, T::none, true, [](Parameters& p) { p.bootstrap = true; }},
    {0xC176C93A, 0xC55CD4D3, Kind::isolation, F::categories, T::none, false, [](Parameters& p) { p.max_features = Amount::count(2); }},
};

inline constexpr Pin large_models[] = {
    {0x7BD331FC, 0x9C7AE52F, Kind::forest, F::floats, T::five_classes, false},
    {0x1CD7A8D6, 0x982184CA, Kind::forest, F::missing, T::value, true},
    {0x35AE686E, 0x7CFF9B55, Kind::extra_trees, F::bytes, T::two_classes, false},
    {0x332E144A, 0xC97D3DB8, Kind::boost, F::categories, T::value, false, [](Parameters& p) { p.max_depth = 6; }},
    {0x3AC5CE01, 0x4039024D, Kind::boost, F::floats, T::two_classes, false, [](Parameters& p) { p.max_bins = 255; }},
};
// clang-format on

}  // namespace sapwood::pinned
