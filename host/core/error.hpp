// The one exception that host code throws.
#pragma once

#include <stdexcept>

namespace sapwood {

/// Its message is for the user: it names the cause, the file, row and column where there is one, and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sapwood
