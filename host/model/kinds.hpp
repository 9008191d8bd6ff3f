// The names of kinds and tasks.
#pragma once

#include <string_view>

#include "host/core/choice.hpp"
#include "sapwood/model/kinds.hpp"

namespace sapwood {

inline constexpr Choice<Task> task_names[] = {
    {Task::classify, "classify"}, {Task::regress, "regress"}, {Task::none, "none"}};

/// The names that users write, such as "extra-trees" and "classify".
inline const char* name_of(Kind kind) { return traits_of(kind).name; }
inline const char* name_of(Task task) { return name_in(task_names, task); }
/// The inverse of name_of(). Throws Error, with the list of names, for any other text.
inline Kind kind_named(std::string_view name) { return choose(name, kind_traits).kind; }

}  // namespace sapwood
