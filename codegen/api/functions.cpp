// The predictor's public functions.
#include "codegen/api/api.hpp"
#include "codegen/api/functions.c.hpp"
#include "codegen/window/window.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::codegen {
namespace {

std::string alarm_remark(const Job& job) {
  if (!job.model.alarm) return "";
  const std::string& normal = job.identifiers.classes.items[job.model.alarm->normal].in_c;
  return " A threshold in the model decides between " + normal + " and the most probable of the others.";
}

PublicFunction predict_function(const Job& job, const LayoutCode& layout) {
  const Printer& print = job.print;
  const Slot n("n", job.model.n_sums());
  if (job.model.header.link == Link::one_hot) {
    return {
        print("Writes, for each of the @@_N_TREES trees, the one-hot column (below @@_N_COLUMNS) that holds its 1."),
        print("void @_apply(const @_input_t *x, uint32_t *leaves)"), print("@_sum_trees(x, leaves);")};
  }
  const OutputFunction predict = output_functions(job.model.header)[0];
  if (!predict.count.empty()) {
    return {print("Writes @@_N_OUTPUTS values."), print("void @_predict(const @_input_t *x, @_value_t *y)"),
            print(writing_text, {n})};
  }
  const Slot type("type", print(predict.type));
  const std::string_view comment = job.model.header.link == Link::anomaly ? "-1 for an outlier, otherwise 1."
                                   : job.model.has_classes()              ? "The class: one of the @@_CLASS constants."
                                                                          : "The predicted value.";
  const std::string_view body = layout.finds_class  ? "return @_label(@_find_class(x));"
                                : job.shares_walk() ? "@_sum_t sums[${n}];\nreturn @_label(@_sums_and_class(x, sums));"
                                                    : returning_text;
  return {print(comment) + alarm_remark(job), print("${type} @_predict(const @_input_t *x)", {type}),
          print(body, {n, type})};
}

PublicFunction batch_function(const Job& job, const LayoutCode& layout) {
  const Printer& print = job.print;
  const OutputFunction predict = output_functions(job.model.header)[0];
  const std::string call = predict.count.empty()
                               ? "out[i] = @_predict(rows + i * @@_N_FEATURES);"
                               : "@_" + predict.name + "(rows + i * @@_N_FEATURES, out + i * " + predict.count + ");";
  const std::string first = layout.predicts_blocks ? "@_predict_blocks(rows, n_rows, out)" : "0";
  return {print("@_" + predict.name + " for rows that lie one after the other."),
          print("void @_predict_batch(const @_input_t *rows, size_t n_rows, " + predict.type + " *out)"),
          print("for (size_t i = " + first + "; i < n_rows; ++i) {\n  " + call + "\n}")};
}

PublicFunction class_name(const Job& job) {
  std::string cases;
  std::string names;
  std::size_t longest = 0;
  const std::vector<Enumerator>& classes = job.identifiers.classes.items;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const std::string& text = classes[k].text;
    names += job.print("@@_TABLE(char, @_name_${k}, ${bytes}) = ${text};\n",
                       {{"k", k}, {"bytes", text.size() + 1}, {"text", string_literal(text)}});
    cases +=
        job.print("case ${class}: return @_text(@@_ADDRESS(@_name_${k}));\n", {{"class", classes[k].in_c}, {"k", k}});
    longest = std::max(longest, text.size());
  }
  return {
      "A class's label as UTF-8 text, or NULL if there is no such class. On AVR it lasts until the next call but one.",
      job.print("const char *@_class_name(int32_t predicted)"), job.print(class_name_text, {{"cases", cases}}),
      job.print(class_names_text, {{"names", names}, {"bytes", longest + 1}})};
}

/// Makes a function that takes the row `x` take the state. Any other is left alone.
void take_state(const Job& job, PublicFunction& function) {
  // Of "void m_predict_proba(const m_input_t *x, float *p)", the tail is ", float *p)".
  const std::string row = job.print("(const @_input_t *x");
  const std::size_t at = function.signature.find(row);
  if (at == std::string::npos) return;
  const std::string head = function.signature.substr(0, at);
  const std::string tail = function.signature.substr(at + row.size());
  const std::string arguments = tail == ")" ? "(x)" : "(x, " + tail.substr(tail.rfind('*') + 1);
  const std::string call = (head.starts_with("void ") ? "" : "return ") + function.name() + "_of_row" + arguments;
  function.support += print_on_row(job, head + "_of_row" + row + tail, function.body);
  function.signature = head + job.print("(const @_state_t *state") + tail;
  function.body = body_on_state(job, call);
}

/// A window model's functions, from those that take its features as a row.
std::vector<PublicFunction> on_state(const Job& job, std::vector<PublicFunction> functions) {
  const Printer& print = job.print;
  for (PublicFunction& function : functions) take_state(job, function);
  functions.insert(
      functions.begin(),
      {{print(
            "Takes one sample of @@_N_CHANNELS readings, and returns 1 if a window is due. An interrupt may call it."),
        print("int @_push(@_state_t *state, const @_sample_t *sample)"), push_body(job), print_window_definitions(job)},
       {"Forgets all samples, as after a gap in them. No push may interrupt it.",
        print("void @_reset(@_state_t *state)"), reset_body(job)},
       {print("Writes the @@_N_FEATURES features that the trees read."),
        print("void @_features(const @_state_t *state, @_input_t *x)"), print("@_window_features(state, x);")}});
  if (job.smoothing == 0) return functions;
  functions.push_back(
      {print(
           "Takes each window's label once. Returns the commonest of the last @@_SMOOTHING, and in a tie the newest."),
       print("int32_t @_smooth(@_state_t *state, int32_t label)"), smooth_body(job), print_smoothing(job)});
  return functions;
}

}  // namespace

std::vector<PublicFunction> public_functions(const Job& job, const LayoutCode& layout, const Model& model) {
  const Printer& print = job.print;
  const Outputs outputs = outputs_of(job.model.header);
  std::vector<PublicFunction> functions = {predict_function(job, layout)};
  if (!job.model.window) functions.push_back(batch_function(job, layout));
  if (outputs.probabilities != 0) {
    functions.push_back(class_name(job));
    functions.push_back({print("Writes @@_N_CLASSES probabilities, in the order of the @@_CLASS constants."),
                         print("void @_predict_proba(const @_input_t *x, float *p)"),
                         probabilities_body(job, model.calibration()),
                         print_calibration_scales(job, model.calibration())});
    functions.push_back(confidence_function(job, model));
  }
  if (outputs.scores != 0) {
    functions.push_back(
        {print("Writes @@_N_SCORES scores: one for each class, or with two classes the second's alone."),
         print("void @_decision_function(const @_input_t *x, float *scores)"), scores_body(job)});
  }
  if (outputs.anomaly_scores != 0) {
    functions.push_back(
        {"From 0 to 1. Higher is stranger.", print("float @_anomaly_score(const @_input_t *x)"), anomaly_body(job)});
  }
  return job.model.window ? on_state(job, std::move(functions)) : functions;
}

}  // namespace sapwood::codegen
