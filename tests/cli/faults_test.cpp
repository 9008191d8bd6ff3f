// When the system gets in the way, no partial file is left and no old one is damaged.
#include <csignal>

#include "cli/shell.hpp"

using namespace sapwood::testing;

namespace {

const std::string train = "sapwood train fan.csv --target state ";

}  // namespace

TEST_CASE_FIXTURE(Shell, "a write that fails keeps the old file") {
  write("m", "old");
  fails("ulimit -f 2; " + train + "-o m", 1, "cannot write m: File too large");
  fails(train + "-o /dev/full", 1, "No space left");
  fails(train + "-o nowhere/m", 1, "cannot write nowhere/m");
  CHECK(read("m") == "old");

  (*this)(train + "-o m");
  fails("sapwood predict m fan.csv >/dev/full", 1, "cannot write standard output");
  // The small header fits the limit, and must not appear without its source.
  fails("ulimit -f 12; sapwood generate m -o fan.c", 1, "cannot write fan.c");
  CHECK((*this)("ls -A -I .output") == "fan.csv\nm\nstderr\n");
}

TEST_CASE_FIXTURE(Shell, "Ctrl-C keeps the old file") {
  write("m", "old");
  fails("timeout --preserve-status -s INT 0.2 " + train + "--n-estimators 5000000 --threads 1 -o m", 130, "");
  CHECK(read("m") == "old");
  CHECK((*this)("ls -A -I .output") == "fan.csv\nm\nstderr\n");
}

TEST_CASE_FIXTURE(Shell, "a signal during verify leaves no temporary directory") {
  (*this)(train + "--n-estimators 2 -o m; mkdir bin tmp");
  // This compiler signals the command that started it, and then never finishes.
  write("bin/cc", "#!/bin/sh\nwhile kill -$SIGNAL $PPID; do sleep 0.1; done\n");
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    fails("chmod +x bin/cc; PATH=$PWD/bin:$PATH TMPDIR=tmp SIGNAL=" + std::to_string(number) +
              " env --default-signal sapwood verify m fan.csv",
          128 + number, "");
    CHECK(is_empty(path() / "tmp"));
  }
}

TEST_CASE_FIXTURE(Shell, "a closed pipe ends the command quietly") {
  (*this)(train + "-o m");
  fails("(cat fan.csv; for i in {1..20}; do tail -n +2 fan.csv; done) | sapwood predict m - --leaves | head -1", 141,
        "");
  CHECK(read("stderr").empty());
}
