// The commands of `sapwood`. Each has a file of its name.
#pragma once

#include "cli/options/command.hpp"

namespace sapwood::cli {

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> eval_command();
std::unique_ptr<Command> features_command();
std::unique_ptr<Command> inspect_command();
std::unique_ptr<Command> generate_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> strip_command();
std::unique_ptr<Command> plan_command();
std::unique_ptr<Command> report_command();

}  // namespace sapwood::cli
