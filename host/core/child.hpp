// One child process, with a time limit. It and all that it starts end no later than this program does.
#pragma once

#include <string>
#include <vector>

namespace sapwood {

/// A program, which is looked up in PATH, and its arguments.
using Command = std::vector<std::string>;

/// Runs `command` in `directory`, with no input and with both of its outputs going to the descriptor `output`.
/// Returns the exit status, 128 plus the signal that ended it, or libuv's negative code if it could not start.
/// Throws Error after SAPWOOD_TOOL_SECONDS, or half an hour.
int run_child(const Command& command, const std::string& directory, int output);

}  // namespace sapwood
