#include "host/table/predictions_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/table/cell.hpp"

namespace sapwood::tables {
namespace {

using Texts = std::vector<std::string>;

/// The results that are held at one time.
constexpr std::size_t chunk_values = std::size_t{1} << 20;

bool is_formula(std::string_view text) {
  if (text.size() < 2) return false;
  return text[0] == '=' || (text.find_first_of("+-@") == 0 && text.find_first_of("(|!") != std::string_view::npos);
}

Texts column_names(const ModelFile& file, const CsvRequest& request) {
  const Outputs outputs = outputs_of(file.model().header());
  if (request.answer == Answer::leaves || outputs.columns != 0) {
    Texts names(trees_in(file.model(), request.options.stages));
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("tree_{}", i);
    return names;
  }
  if (outputs.anomaly_scores != 0) return {request.answer == Answer::scores ? "anomaly_score" : "inlier"};
  if (request.answer == Answer::prediction) return file.description().targets;
  return request.answer == Answer::scores && outputs.scores == 1 ? Texts{"score"} : file.description().classes;
}

/// The fewest digits that read back to the same bits.
template <class T>
void append_number(std::string& text, T value) {
  char buffer[32];
  if constexpr (std::is_floating_point_v<T>) {
    // Otherwise 300000 would be written 3e+05.
    if (std::abs(value) >= 1 && std::abs(value) < 1e15F) {
      text.append(buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::fixed).ptr);
      return;
    }
  }
  text.append(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
}

class Writer {
 public:
  Writer(const Model& model, const Matrix& rows, const CsvRequest& request, std::size_t width, OutputFile& out)
      : model_(model), rows_(rows), request_(request), width_(std::max<std::size_t>(width, 1)), out_(out) {}

  template <class T, class Append = decltype(&append_number<T>)>
  void write(T* BatchOutput::*wanted, Append append = append_number<T>) const {
    const auto chunk = static_cast<std::uint32_t>(std::min<std::size_t>(chunk_values / width_ + 1, rows_.rows));
    std::vector<T> results(chunk * width_);
    BatchOutput output;
    output.*wanted = results.data();
    std::string text;
    auto gap = request_.gaps.begin();
    const auto fill_gaps = [&](std::uint32_t row) {
      for (; gap != request_.gaps.end() && *gap == row; ++gap) text.append(width_ - 1, ',') += '\n';
    };
    for (std::uint32_t first = 0, count = 0; first < rows_.rows; first += count, text.clear()) {
      count = std::min(chunk, rows_.rows - first);
      if (output.labels != nullptr && !request_.labels.empty()) {
        std::copy_n(&request_.labels[first], count, output.labels);
      } else {
        predict(model_, slice_rows(rows_, first, count), output, request_.options);
      }
      for (std::uint32_t row = 0; row < count; ++row) {
        fill_gaps(first + row);
        for (std::size_t at = row * width_; at < (row + 1) * width_; ++at) {
          append(text, results[at]);
          text += ',';
        }
        text.pop_back();
        if (request_.last.append) request_.last.append(text, first + row);
        text += '\n';
      }
      out_.write(text);
    }
    fill_gaps(rows_.rows);
    out_.write(text);
  }

 private:
  const Model& model_;
  const Matrix& rows_;
  const CsvRequest& request_;
  std::size_t width_;
  OutputFile& out_;
};

void write_rows(const ModelFile& file, const CsvRequest& request, const Writer& writer, Texts& notes) {
  const format::Header& header = file.model().header();
  const Outputs outputs = outputs_of(header);
  if (request.answer == Answer::leaves) return writer.write(&BatchOutput::leaves);
  if (request.answer == Answer::scores) return writer.write(&BatchOutput::scores);
  if (request.answer == Answer::probabilities) return writer.write(&BatchOutput::probabilities);
  if (outputs.columns != 0) return writer.write(&BatchOutput::columns);
  if (outputs.anomaly_scores != 0) return writer.write(&BatchOutput::labels);
  if (header.has_offsets()) return writer.write(&BatchOutput::values);
  if (outputs.values != 0) {
    return writer.write(&BatchOutput::values,
                        [](std::string& text, double x) { append_number(text, static_cast<float>(x)); });
  }
  Texts labels = file.description().classes;
  for (std::string& label : labels) label = csv_cell(label, request.verbatim, notes);
  writer.write(&BatchOutput::labels,
               [&](std::string& text, std::int32_t k) { text += labels[static_cast<std::size_t>(k)]; });
}

}  // namespace

std::string csv_cell(std::string text, bool verbatim, Texts& notes) {
  if (!verbatim && is_formula(text)) {
    // One note stands for all, since thousands of recordings or features may be named alike.
    if (notes.empty()) {
      notes.push_back(
          fmt::format("{} gets an apostrophe, lest a spreadsheet run it; --verbatim leaves it as it is", quote(text)));
    }
    text.insert(text.begin(), '\'');
  }
  if (!text.empty() && text.find_first_of(",;\"\t\r\n") == std::string::npos && trim(text) == text) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

Texts write_predictions(const ModelFile& file, const Matrix& rows, const CsvRequest& request, OutputFile& out) {
  const Texts names = column_names(file, request);
  Texts notes;
  std::string line;
  for (const std::string& name : names) line += (line.empty() ? "" : ",") + csv_cell(name, request.verbatim, notes);
  out.write(line + request.last.names + "\n");
  write_rows(file, request, Writer(file.model(), rows, request, names.size(), out), notes);
  return notes;
}

}  // namespace sapwood::tables
