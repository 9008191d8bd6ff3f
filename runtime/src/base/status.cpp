// The words for each status.
#include "sapwood/base/status.hpp"

namespace sapwood {

const char* describe(Code code) {
  switch (code) {
#define SAPWOOD_CASE(name, c_name, description) \
  case Code::name: return description;
    SAPWOOD_CODES(SAPWOOD_CASE)
#undef SAPWOOD_CASE
  }
  return "unknown status";
}

}  // namespace sapwood
