// A page about a model, as one HTML file that needs no other.
#pragma once

#include <string>

#include "host/report/page/test_set.hpp"

namespace sapwood::report {

/// `test_set` may be null. `tree` is the one to draw, if the model has so many. Throws Error.
std::string html_report(const ModelFile& file, const TestSet* test_set = nullptr, std::uint32_t tree = 0);

}  // namespace sapwood::report
