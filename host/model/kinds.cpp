#include "host/model/kinds.hpp"

#include "host/core/choice.hpp"

namespace sapwood {

constexpr Choice<Task> tasks[] = {{Task::classify, "classify"}, {Task::regress, "regress"}, {Task::none, "none"}};

const char* name_of(Kind kind) { return traits_of(kind).name; }
const char* name_of(Task task) { return name_in(tasks, task); }
Kind kind_named(std::string_view name) { return choose(name, kind_traits).kind; }

}  // namespace sapwood
