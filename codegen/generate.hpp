// Compiles a model into standalone C and C++ source.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/model/description.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

enum class Layout { automatic, if_else, table, vector };

struct GenerateOptions {
  /// The prefix of every generated name. It must be a C identifier.
  std::string name = "model";
  Layout layout = Layout::automatic;
  /// The type of the predictor's features: any Element but float64.
  Element input = Element::float32;
  /// Empty for one self-contained header. Otherwise the file name under which the source includes its small header.
  std::string header_name{};
  /// If it has rows, a few of them go into a function NAME_self_test, with the runtime's answers.
  Matrix test_rows{};
};

struct GeneratedCode {
  std::string header;
  /// Empty for a self-contained header.
  std::string source;
  /// What Layout::automatic chose.
  Layout layout = Layout::if_else;
};

/// Throws Error for options that cannot give the model's answers.
GeneratedCode generate(const Model& model, const Description& description, const GenerateOptions& options);

/// Whether a file that begins with `text` is a header or a source from generate(), of any version.
bool is_generated(std::string_view text);

/// Throws Error if a header of this file name would hide one of the system's from a compiler that searches its folder.
void check_header_name(std::string_view file_name);

/// Throws Error, naming the column, unless `input` can hold the training values of every feature.
void check_input_type(const Description& description, Element input);

/// What NAME_predict returns for each class: its label if all labels are whole numbers, otherwise its number.
std::vector<std::int32_t> class_values(const Description& description);

/// A valid GenerateOptions::name that resembles `text`, such as a file's stem.
std::string default_name(std::string_view text);

/// The names that users write, such as "if-else" and "uint8".
const char* name_of(Layout layout);
const char* name_of(Element input);

}  // namespace sapwood
