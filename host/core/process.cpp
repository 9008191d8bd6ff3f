#include "host/core/process.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "host/core/error.hpp"
#include "host/core/file_calls.hpp"
#include "host/core/path.hpp"

namespace sapwood {
namespace {

constexpr const char* output_name = ".output";

[[noreturn]] void fail(std::string_view action, std::string_view subject, std::string_view reason) {
  throw Error(fmt::format("cannot {} {}: {}", action, subject, reason), ErrorCode::system);
}

}  // namespace

ScratchDirectory::ScratchDirectory() {
  std::error_code problem;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
  if (problem) fail("use", "the temporary directory that TMPDIR names", problem.message());
  const std::string pattern = std::filesystem::absolute(parent / "sapwood-XXXXXX").string();
  uv_fs_t request;
  const int code = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
  if (code == 0) path_ = to_path(request.path);
  uv_fs_req_cleanup(&request);
  if (code != 0) fail("create a directory in", parent.string(), reason_for(code));
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void ScratchDirectory::write(std::string_view name, std::string_view content) const {
  std::ofstream file(path_ / to_path(name), std::ios::binary);
  file << content;
  file.close();
  if (!file) fail("write", (path_ / to_path(name)).string(), std::strerror(errno));
}

std::string ScratchDirectory::read(std::string_view name) const {
  const std::ifstream file(path_ / to_path(name), std::ios::binary);
  if (!file) fail("read", (path_ / to_path(name)).string(), std::strerror(errno));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

ProcessResult ScratchDirectory::run(const Command& command, std::string_view packages) const {
  const std::string log = (path_ / output_name).string();
  const Descriptor output(file_call(uv_fs_open, log.c_str(), UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, 0600));
  if (output.number < 0) fail("write", log, reason_for(output.number));
  const int status = run_child(command, path_.string(), output.number);
  if (status == UV_ENOENT && !packages.empty()) {
    throw Error(fmt::format("cannot find {}; on Debian or Ubuntu: apt install {}", command[0], packages),
                ErrorCode::system);
  }
  if (status < 0) fail("run", command[0], reason_for(status));
  return {status, read(output_name)};
}

}  // namespace sapwood
