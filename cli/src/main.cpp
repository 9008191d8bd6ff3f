// The `sapwood` command. It exits with 0 on success, 1 for bad input or a failed check, and 2 for bad usage.
#include <csignal>
#include <new>

#include "commands/commands.hpp"
#include "output/console.hpp"
#include "sapwood/host/process.hpp"

int main(int count, char** words) {
  using namespace sapwood::cli;
  // Past `ulimit -f`, a write then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  sapwood::ScratchDirectory::clean_up_on_signals();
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
    notice(
        "there is not enough memory. A table takes 4 bytes a cell; --memory, --threads and --max-depth limit "
        "what training adds");
  } catch (const std::exception& error) {
    notice(error.what());
  }
  return 1;
}
