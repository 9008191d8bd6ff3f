// The predictor's public functions.
#include "codegen/api/api.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view returning_text = R"(@_sum_t sums[${n}];
${type} answer;
@_sum_trees(x, sums);
@_answer(sums, &answer);
return answer;)";

constexpr std::string_view writing_text = R"(@_sum_t sums[${n}];
@_sum_trees(x, sums);
@_answer(sums, y);)";

constexpr std::string_view link_text = R"(int64_t sums[@@_N_CLASSES];
@_full_sums(x, sums);
@_${link}(sums, ${out});)";

constexpr std::string_view anomaly_text = R"(int64_t sum;
@_full_sums(x, &sum);
return @_anomaly((uint64_t)sum);)";

constexpr std::string_view class_name_text = R"(switch (predicted) {
  ${cases}
  default: return NULL;
})";

PublicFunction predict(const Job& job, const LayoutCode& layout) {
  const Printer& print = job.print;
  const Slot n("n", job.model.n_sums());
  if (job.model.header.link == Link::one_hot) {
    return {
        print("Writes, for each of the @@_N_TREES trees, the one-hot column (below @@_N_COLUMNS) that holds its 1."),
        print("void @_apply(const @_input_t *x, uint32_t *leaves)"), print("@_sum_trees(x, leaves);")};
  }
  const ResultShape shape(job.model);
  if (!shape.count.empty()) {
    return {print("Writes @@_N_OUTPUTS values."), print("void @_predict(const @_input_t *x, @_value_t *y)"),
            print(writing_text, {n})};
  }
  const Slot type("type", print(shape.type));
  const std::string_view comment = job.model.header.link == Link::anomaly ? "-1 for an outlier, otherwise 1."
                                   : job.model.has_classes()              ? "The class: one of the @@_CLASS constants."
                                                                          : "The predicted value.";
  return {print(comment), print("${type} @_predict(const @_input_t *x)", {type}),
          print(layout.finds_class ? "return @_label(@_find_class(x));" : returning_text, {n, type})};
}

PublicFunction predict_batch(const Job& job, const LayoutCode& layout) {
  const Printer& print = job.print;
  const ResultShape shape(job.model);
  const std::string call = shape.count.empty()
                               ? "out[i] = @_predict(rows + i * @@_N_FEATURES);"
                               : "@_" + shape.function + "(rows + i * @@_N_FEATURES, out + i * " + shape.count + ");";
  return {print("@_" + shape.function + " for rows that lie one after the other."),
          print("void @_predict_batch(const @_input_t *rows, size_t n_rows, " + shape.type + " *out)"),
          layout.batch_body.empty() ? print("for (size_t i = 0; i < n_rows; ++i) {\n  " + call + "\n}")
                                    : layout.batch_body};
}

PublicFunction class_name(const Job& job) {
  std::string cases;
  for (const Enumerator& label : job.identifiers.classes.items) {
    cases += "case " + label.in_c + ": return " + string_literal(label.text) + ";\n";
  }
  return {"A class's label as UTF-8 text, or NULL if there is no such class.",
          job.print("const char *@_class_name(int32_t predicted)"), job.print(class_name_text, {{"cases", cases}})};
}

}  // namespace

ResultShape::ResultShape(const Lowered& model) : function("predict"), type("int32_t") {
  if (model.header.link == Link::one_hot) {
    function = "apply";
    type = "uint32_t";
    count = "@@_N_TREES";
  } else if (model.header.task == Task::regress) {
    type = "@_value_t";
    if (model.header.n_outputs > 1) count = "@@_N_OUTPUTS";
  }
}

std::vector<FloatOutput> float_outputs(const format::Header& header) {
  std::vector<FloatOutput> outputs;
  if (header.task == Task::classify) outputs.push_back({"predict_proba", "@@_N_CLASSES"});
  if (n_scores(header) != 0) outputs.push_back({"decision_function", "@@_N_SCORES"});
  return outputs;
}

std::vector<PublicFunction> public_functions(const Job& job, const LayoutCode& layout) {
  const Printer& print = job.print;
  const format::Header& header = job.model.header;
  std::vector<PublicFunction> functions = {predict(job, layout), predict_batch(job, layout)};
  if (header.task == Task::classify) {
    functions.push_back(class_name(job));
    functions.push_back({print("Writes @@_N_CLASSES probabilities, in the order of the @@_CLASS constants."),
                         print("void @_predict_proba(const @_input_t *x, float *p)"),
                         print(link_text, {{"link", "probabilities"}, {"out", "p"}})});
  }
  if (n_scores(header) != 0) {
    functions.push_back(
        {print("Writes @@_N_SCORES scores: one for each class, or with two classes the second's alone."),
         print("void @_decision_function(const @_input_t *x, float *scores)"),
         print(link_text, {{"link", "scores"}, {"out", "scores"}})});
  }
  if (header.link == Link::anomaly) {
    functions.push_back(
        {"From 0 to 1. Higher is stranger.", print("float @_anomaly_score(const @_input_t *x)"), print(anomaly_text)});
  }
  return functions;
}

}  // namespace sapwood::codegen
