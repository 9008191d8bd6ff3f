// Every parameter of training, once. The C++ structure, the C one, the checks of ranges, and the command's options with
// their help all come from this list. docs/estimators.md says what each does.
//
//   X(type, name, default, what a valid value x is like, the status code otherwise,
//     the models that it applies to, the form of its text, help)
//
// In a form, "none" and "auto" stand for the default. Written as quotients, defaults stay doubles under
// -fsingle-precision-constant. No two enums are neighbours, since GCC 7 crashes on a constant condition that compares
// two within the same 8 bytes.
#pragma once

// clang-format off
#define SAPWOOD_PARAMETERS(X) \
  X(Count, n_estimators, 100, x >= 1, bad_n_estimators, \
    ensembles, "N", "Trees, or boosting stages (100; AdaBoost 50)") \
  X(Seed, seed, 0, true, ok, \
    every_model, "N", "Keys every random draw (0)") \
  X(Count, first_tree, 0, true, ok, \
    forests, "N", "The number of the first tree, to train a forest in parts (0)") \
  X(Impurity, criterion, Impurity::gini, is_listed(x), bad_criterion, \
    supervised, "NAME", "What a cut lowers (gini; squared_error in regression)") \
  X(Count, max_depth, unlimited, x >= 1, bad_max_depth, \
    grown, "N|none", "Levels of splits (none; boost 3, AdaBoost 1 or 3, embedding 5)") \
  X(Count, max_leaf_nodes, unlimited, x >= 2, bad_max_leaf_nodes, \
    grown, "N|none", "Leaves a tree; makes growth best-first (none)") \
  X(Splitter, splitter, Splitter::best, x == Splitter::best || x == Splitter::random, bad_splitter, \
    single_trees, "NAME", "best (the default) or random") \
  X(Amount, min_samples_split, Amount::count(2), is_row_amount(x, 2), bad_min_samples_split, \
    grown, "N|FRACTION", "The fewest rows in a node that splits (2)") \
  X(Amount, min_samples_leaf, Amount::count(1), is_row_amount(x, 1) && !is_all(x), bad_min_samples_leaf, \
    grown, "N|FRACTION", "The fewest rows in a leaf (1)") \
  X(Real, min_weight_fraction_leaf, 0, within(x, 0, 0.5), bad_min_weight_fraction_leaf, \
    grown, "FRACTION", "The least part of all weight in a leaf (0)") \
  X(Real, min_impurity_decrease, 0, within(x, 0, huge), bad_min_impurity_decrease, \
    grown, "X", "The least gain of a split (0)") \
  X(Amount, max_features, Amount::all(), is_formula(x) || is_row_amount(x, 1), bad_max_features, \
    with_feature_draws, "N|FRACTION|sqrt|log2", "Features tried in a node, or an isolation tree (all; sqrt in classifying forests)") \
  X(Count, max_bins, 0, x != 1 && x <= UINT16_MAX, bad_max_bins, \
    supervised, "N|none", "Cut only between at most N groups of a feature's values (none: every cut)") \
  X(Real, ccp_alpha, 0, within(x, 0, huge), bad_ccp_alpha, \
    supervised, "X", "Cost-complexity pruning (0)") \
  X(Directions, monotonic_cst, nullptr, true, ok, \
    constrained, "COL=1|-1,...", "Columns with which the prediction may only rise (1) or fall (-1)") \
  X(Switch, bootstrap, false, true, ok, \
    sampled, nullptr, "Draw each tree's rows with replacement (on in a forest)") \
  X(Amount, max_samples, Amount::all(), is_row_amount(x, 1) || is_multiple(x), bad_max_samples, \
    sampled, "N|FRACTION", "Rows drawn for a tree (all; isolation 256)") \
  X(Loss, loss, Loss::log_loss, is_listed(x), bad_loss, \
    with_loss, "NAME", "What boosting lowers (log_loss; squared_error in regression; AdaBoost linear)") \
  X(Real, learning_rate, 1 / double{10}, x > 0 && x <= huge, bad_learning_rate, \
    staged, "X", "Shrinks each stage (0.1; AdaBoost 1)") \
  X(ClassWeight, class_weight, ClassWeight::none, is_listed(x), bad_class_weight, \
    classifiers, "RULE|LABEL=W,...", "balanced, balanced_subsample, or weights by label") \
  X(Real, subsample, 1, is_part(x), bad_subsample, \
    boosted, "FRACTION", "The part of the rows that a stage sees (1)") \
  X(Real, alpha, 9 / double{10}, is_part(x) && x != 1, bad_alpha, \
    boosted_regressors, "FRACTION", "The quantile of the huber and quantile losses (0.9)") \
  X(Switch, second_order, false, true, ok, \
    boosted_classifiers, nullptr, "Score cuts with the loss's curvature, as LightGBM and XGBoost do (off)") \
  X(Real, l2_regularization, 0, within(x, 0, huge), bad_l2_regularization, \
    boosted, "X", "Added to each leaf's curvature; implies second-order gains (0)") \
  X(Count, n_iter_no_change, 0, true, ok, \
    boosted, "N|none", "Stop after this many stages with no better validation loss (none)") \
  X(Real, validation_fraction, 1 / double{10}, is_part(x) && x != 1, bad_early_stopping, \
    boosted, "FRACTION", "Rows held out for that (0.1)") \
  X(Real, tol, 1 / double{10000}, within(x, 0, huge), bad_early_stopping, \
    boosted, "X", "The relative fall in loss that counts as better (0.0001)") \
  X(Real, contamination, 0, within(x, 0, 0.5), bad_contamination, \
    isolation, "FRACTION|auto", "The part of the rows to call outliers (auto: those that score over 0.5)") \
  X(Voting, voting, Voting::soft, x == Voting::soft || x == Voting::hard, bad_voting, \
    voters, "soft|hard", "Leaves keep probabilities (soft, the default) or one class") \
  X(Count, leaf_bits, 0, x <= format::max_leaf_bits, bad_leaf_bits, \
    with_leaf_values, "N|auto", "The precision of a leaf (16; float32 in regression)")
// clang-format on
