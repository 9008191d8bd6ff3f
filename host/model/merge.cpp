#include "host/model/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "host/core/error.hpp"
#include "host/model/describe.hpp"
#include "host/model/editable_tree.hpp"
#include "host/model/front_end.hpp"

namespace sapwood {
namespace {

using Texts = std::vector<std::string>;

/// Empty if there is none.
std::string list_difference(const Texts& a, const Texts& b, const std::string& what) {
  if (a == b) return {};
  for (const auto& [list, other, which] : {std::tuple(&a, &b, "first"), std::tuple(&b, &a, "second")}) {
    Texts sorted = *other;
    std::ranges::sort(sorted);
    for (const std::string& name : *list) {
      if (std::ranges::binary_search(sorted, name)) continue;
      return fmt::format("their {} differ: only the {} has '{}'", what, which, name);
    }
  }
  return fmt::format("their {} are in another order", what);
}

std::string leaf_difference(const ModelFile& a, const ModelFile& b) {
  const format::Header& first = a.model().header();
  format::Header second = b.model().header();
  second.n_trees = first.n_trees;
  // The merged forest chooses its own way to add.
  if (first.has_compensated_sums() != second.has_compensated_sums()) second.flags ^= format::Header::compensated_sums;
  const bool weights_differ = a.model().n_trees() != 0 && b.model().n_trees() != 0 &&
                              (*a.model().trees()).header().weight != (*b.model().trees()).header().weight;
  if (first.leaf_bits != second.leaf_bits || weights_differ) return "their voting or leaf_bits differ";
  if (std::memcmp(&first, &second, sizeof(first)) != 0 ||
      std::memcmp(a.model().base(), b.model().base(), first.bytes() - sizeof(first)) != 0) {
    return "their leaves are measured from different offsets or thresholds, which come from the training rows";
  }
  return {};
}

void check_mergeable(const ModelFile& first, const ModelFile& part) {
  const format::Header& a = first.model().header();
  const format::Header& b = part.model().header();
  if (!traits_of(b.kind).is_forest) {
    throw Error(fmt::format("{} is of the kind {}; only forest, extra-trees, embedding and isolation models merge",
                            part.name(), name_of(b.kind)));
  }
  const auto contamination = part.provenance().parameters.find("contamination");
  if (contamination != part.provenance().parameters.end() && contamination->second != "none") {
    throw Error(part.name() + " cannot be merged: its threshold for contamination holds for its own trees alone");
  }
  refuse_budgeted(part, "merged");
  std::string found = a.kind != b.kind || a.task != b.task ? "their kinds or tasks differ"
                                                           : difference(first.description(), part.description());
  // Names have been compared where there are any. A stripped model has only its fingerprint to go by.
  if (found.empty() && (first.is_stripped() || part.is_stripped()) && first.fingerprint() != part.fingerprint()) {
    found = "their fingerprints differ, and so do their features, targets or classes";
  }
  if (found.empty() && front_end_of(first.model()) != front_end_of(part.model())) {
    found = "their windows or their channels' scales differ";
  }
  if (found.empty()) found = leaf_difference(first, part);
  if (!found.empty()) throw Error(fmt::format("{} and {} cannot be merged: {}", first.name(), part.name(), found));
}

struct Member {
  std::uint64_t seed;
  std::uint32_t number;
  std::string_view block;
  AnnotatedTree annotated;
  const ModelFile* part;
};

/// Where seeds are not all known, they count as 0 and only a tree's bytes show that it is there twice.
std::vector<Member> members_of(std::span<const ModelFile> parts, bool seeded) {
  std::vector<Member> members;
  for (const ModelFile& part : parts) {
    std::size_t next = members.size();
    for (const AnnotatedTree& annotated : annotated_trees(part.model())) {
      const Tree tree = annotated.tree;
      const std::string_view block(static_cast<const char*>(tree.block().data), tree.block().size);
      members.push_back({0, tree.header().number, block, annotated, &part});
    }
    if (!seeded) continue;
    for (const SeedRun& run : part.provenance().seeds) {
      for (std::uint32_t i = 0; i < run.trees; ++i) members[next++].seed = run.seed;
    }
  }
  std::ranges::stable_sort(members, {}, [](const Member& m) { return std::tie(m.seed, m.number, m.block); });
  const auto twice = std::ranges::adjacent_find(members, [&](const Member& a, const Member& b) {
    return a.part != b.part && a.seed == b.seed && a.number == b.number && (seeded || a.block == b.block);
  });
  if (twice == members.end()) return members;
  throw Error(fmt::format("{} and {} both hold tree {} of the same seed; give each part its own first_tree or seed",
                          twice[0].part->name(), twice[1].part->name(), twice->number));
}

/// The parameters on which all parts agree, and the trees' count, first number and seeds.
Provenance joint_provenance(std::span<const ModelFile> parts, const std::vector<Member>& members, bool seeded) {
  Provenance provenance{parts[0].provenance().parameters, {}};
  for (const ModelFile& part : parts) {
    const Settings& other = part.provenance().parameters;
    std::erase_if(provenance.parameters, [&](const auto& setting) {
      return !other.contains(setting.first) || other.at(setting.first) != setting.second;
    });
  }
  provenance.parameters["n_estimators"] = std::to_string(members.size());
  if (!members.empty()) provenance.parameters["first_tree"] = std::to_string(members[0].number);
  for (const Member& member : members) provenance.add_trees(member.seed, seeded ? 1 : 0);
  return provenance;
}

}  // namespace

ModelFile merge(std::span<const ModelFile> parts) {
  if (parts.empty()) throw Error("there are no models to merge");
  Description description = parts[0].description();
  for (const ModelFile& part : parts) {
    check_mergeable(parts[0], part);
    widen_ranges(description, part.description());
  }
  const bool seeded = std::ranges::none_of(parts, [](const auto& part) { return part.provenance().seeds.empty(); });
  const std::vector<Member> members = members_of(parts, seeded);
  ModelComposer composer(parts[0].model());
  for (const Member& member : members) composer.add(EditableTree(member.annotated));
  ModelFile joined(std::move(composer).finish());
  if (std::ranges::none_of(parts, &ModelFile::is_described)) {
    return parts[0].is_stripped() ? stripped(joined.model(), parts[0].fingerprint()) : joined;
  }
  return {joined.model(), description, joint_provenance(parts, members, seeded)};
}

std::string difference(const Description& a, const Description& b) {
  std::string found = list_difference(a.feature_names(), b.feature_names(), "features");
  if (found.empty()) found = list_difference(a.targets, b.targets, "targets");
  if (found.empty()) found = list_difference(a.classes, b.classes, "classes");
  for (std::size_t f = 0; found.empty() && f < a.features.size(); ++f) {
    found = list_difference(a.features[f].categories, b.features[f].categories,
                            fmt::format("categories of '{}'", a.features[f].name));
  }
  return found;
}

/// A stripped file has no record of its budget, but still has its calibration.
void refuse_budgeted(const ModelFile& file, const char* action) {
  if (file.model().operating_point() != nullptr || file.provenance().alarms) {
    throw Error(fmt::format("{} cannot be {}: its threshold for alarms holds for its own trees alone; train it again",
                            file.name(), action));
  }
  if (!file.provenance().budget && file.model().calibration() == nullptr) return;
  throw Error(
      fmt::format("{} cannot be {}: it was trained to a flash budget, and more trees would break that{}; "
                  "train it again with a larger budget",
                  file.name(), action, file.model().calibration() != nullptr ? " and its calibration" : ""));
}

}  // namespace sapwood
