// Runs shell commands in a scratch directory, with `sapwood` as the command under test.
#pragma once

#include "host/core/process.hpp"
#include "support/refusal.hpp"

namespace sapwood::testing {

class Shell : public ScratchDirectory {
 public:
  /// fan.csv has 200 rows: `state` and `power` follow from `speed` and `mode`, and `noise` says nothing.
  Shell() {
    std::string table = "speed,noise,mode,state,power\n";
    for (int row = 0; row < 200; ++row) {
      const int speed = row * 37 % 100;
      const bool eco = row % 3 == 0;
      table += std::to_string(speed) + "," + std::to_string(row * 11 % 7) + (eco ? ",eco," : ",full,") +
               (speed < 30 ? "idle,"
                : eco      ? "warm,"
                           : "hot,") +
               std::to_string(speed * (eco ? 1 : 2)) + ".5\n";
    }
    write("fan.csv", table);
  }

  /// Standard output; the command must succeed.
  std::string operator()(const std::string& command) const {
    const ProcessResult result = execute(command);
    INFO(command, ": ", read("stderr"));
    CHECK(result.status == 0);
    return result.output;
  }

  void fails(const std::string& command, int status, const std::string& cause) const {
    INFO(command);
    CHECK(execute(command).status == status);
    check_holds(read("stderr"), cause);
  }

 private:
  [[nodiscard]] ProcessResult execute(const std::string& command) const {
    return run({"bash", "-c", "PATH=${0%/*}:$PATH; exec 2>stderr; set -eo pipefail; " + command, SAPWOOD_COMMAND});
  }
};

/// The first number after "KEY": in JSON text.
inline double number_at(const std::string& json, const std::string& key) {
  const std::size_t at = json.find('"' + key + "\":");
  REQUIRE(at != std::string::npos);
  return std::stod(json.substr(json.find_first_of("-0123456789", at + key.size() + 3)));
}

}  // namespace sapwood::testing
