// The `sapwood` command. It exits with 0 on success, 1 for bad input or a failed check, and 2 for bad usage.
#include <new>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "host/core/signals.hpp"

int main(int count, char** words) {
  using namespace sapwood::cli;
  sapwood::prepare_process();
  try {
    const std::vector<NamedCommand> commands = {
        {"train", train_command()},     {"predict", predict_command()},   {"eval", eval_command()},
        {"inspect", inspect_command()}, {"report", report_command()},     {"generate", generate_command()},
        {"verify", verify_command()},   {"merge", merge_command()},       {"strip", strip_command()},
        {"plan", plan_command()},       {"features", features_command()}, {"convert", convert_command()}};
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
