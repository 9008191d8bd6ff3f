#include "host/core/output_file.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "host/core/process.hpp"
#include "support/refusal.hpp"

using namespace sapwood;
namespace fs = std::filesystem;

TEST_CASE_FIXTURE(ScratchDirectory, "an output file appears only when it is committed") {
  write("out", "old");
  fs::permissions(path() / "out", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("out", path() / "link");
  OutputFile(path() / "out").write("abandoned");
  OutputFile file(path() / "link");
  file.write("new");
  CHECK(read("out") == "old");
  file.commit();
  CHECK(read("out") == "new");
  CHECK(fs::is_symlink(path() / "link"));
  CHECK(fs::status(path() / "out").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator(path()), {}) == 2);
  testing::check_refused([&] { check_writable(path()); }, "Is a directory");
}

TEST_CASE_FIXTURE(ScratchDirectory, "a kill in mid-write leaves the old file") {
  write("out", "old");
  const pid_t child = fork();
  if (child == 0) {
    OutputFile file(path() / "out");
    file.write("half of the new");
    raise(SIGKILL);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WTERMSIG(status) == SIGKILL);
  CHECK(read("out") == "old");
}
