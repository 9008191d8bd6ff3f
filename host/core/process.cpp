#include "host/core/process.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <cerrno>
#include <fstream>
#include <memory>
#include <sstream>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

constexpr const char* output_name = ".output";

[[noreturn]] void fail(std::string_view action, std::string_view subject, int code) {
  throw Error(fmt::format("cannot {} {}: {}", action, subject, std::generic_category().message(code)),
              ErrorCode::system);
}

}  // namespace

ScratchDirectory::ScratchDirectory() {
  std::error_code problem;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
  if (problem) fail("use", "the temporary directory that TMPDIR names", problem.value());
  const std::string pattern = std::filesystem::absolute(parent / "sapwood-XXXXXX").string();
  uv_fs_t request;
  const int code = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
  if (code == 0) path_ = request.path;
  uv_fs_req_cleanup(&request);
  if (code != 0) fail("create a directory in", parent.string(), -code);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void ScratchDirectory::write(std::string_view name, std::string_view content) const {
  std::ofstream file(path_ / name, std::ios::binary);
  file << content;
  file.close();
  if (!file) fail("write", (path_ / name).string(), errno);
}

std::string ScratchDirectory::read(std::string_view name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file) fail("read", (path_ / name).string(), errno);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

ProcessResult ScratchDirectory::run(const Command& command, std::string_view packages) const {
  const std::string log = (path_ / output_name).string();
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> output(std::fopen(log.c_str(), "we"));
  if (!output) fail("write", log, errno);
  const int status = run_child(command, path_.string(), fileno(output.get()));
  if (status == UV_ENOENT && !packages.empty()) {
    throw Error(fmt::format("cannot find {}; on Debian or Ubuntu: apt install {}", command[0], packages),
                ErrorCode::system);
  }
  if (status < 0) fail("run", command[0], -status);
  return {status, read(output_name)};
}

}  // namespace sapwood
