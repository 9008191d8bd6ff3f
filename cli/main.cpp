// The `sapwood` command. It exits with 0 on success, 1 for bad input or a failed check, and 2 for bad usage.
#include <new>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "host/core/signals.hpp"

int main(int count, char** words) {
  using namespace sapwood::cli;
  sapwood::prepare_process();
  try {
    std::vector<NamedCommand> commands;
    commands.push_back({"train", train_command()});
    commands.push_back({"predict", predict_command()});
    commands.push_back({"eval", eval_command()});
    commands.push_back({"inspect", inspect_command()});
    commands.push_back({"report", report_command()});
    commands.push_back({"generate", generate_command()});
    commands.push_back({"verify", verify_command()});
    commands.push_back({"merge", merge_command()});
    commands.push_back({"plan", plan_command()});
    if (Command* command = parse_command_line(count, words, commands)) command->run();
    return 0;
  } catch (const UsageError& error) {
    notice(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    notice("there is not enough memory for the files given: a model is held whole, and a table takes 4 bytes a cell");
  } catch (const std::exception& error) {
    notice(error.what());
  }
  return 1;
}
