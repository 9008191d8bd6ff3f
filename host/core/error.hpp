// The one exception that host code throws.
#pragma once

#include <stdexcept>
#include <string>

namespace sapwood {

/// What a program can act on. Nothing compares messages.
enum class ErrorCode {
  bad_input,
  /// A setting that the kind of model, or its task, does not have.
  not_applicable,
  /// The data and the parameters are valid, but boosting diverged or was no better than chance.
  cannot_learn,
  /// The operating system refused memory, a file or a program.
  system,
  timed_out,
};

/// Its message is for the user: it names the cause, the file, row and column where there is one, and the remedy.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ErrorCode code = ErrorCode::bad_input)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace sapwood
