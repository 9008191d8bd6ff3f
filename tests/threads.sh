#!/usr/bin/env bash
# Does each job that has threads, with a command that was built for ThreadSanitizer. A race ends it with status 66.
#   tests/threads.sh COMMAND
set -euo pipefail
command=$(realpath "$1")
satellite=$(realpath "$(dirname "$0")/../data/satellite.csv")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
if ! nm --dynamic "$command" | grep __tsan_init >/dev/null; then
  echo "$command was not built with -fsanitize=thread" >&2
  exit 1
fi

sapwood() {
  echo "sapwood $*"
  # ThreadSanitizer before GCC 14 cannot start where Linux randomises many bits of an address.
  TSAN_OPTIONS=halt_on_error=1 setarch --addr-no-randomize "$command" "$@" --threads 3 >/dev/null
}

# The table reader hands over many batches of this one, and its nodes are large enough for threads to share.
awk 'NR == 1 { print; next } { for (i = 0; i < 12; ++i) print }' "$satellite" >long.csv
awk 'NR % 64 == 1' "$satellite" | cut -d, -f17-20,37 >short.csv

sapwood train long.csv --target soil --model tree --max-depth 6 -o tree
sapwood train long.csv --target x.1 --task regress --model boost --n-estimators 2 -o model
sapwood train long.csv --target x.1 --task regress --model boost --n-estimators 8 --max-bins 32 -o model
sapwood train "$satellite" --target soil --n-estimators 8 --oob-score -o forest
sapwood train "$satellite" --target soil --n-estimators 8 --memory 1M -o model
sapwood train "$satellite" --target soil --model boost --n-estimators 2 -o model
sapwood train "$satellite" --target soil --model adaboost --n-estimators 3 -o model
sapwood train short.csv --target soil --flash 500 --input uint8 -o model
sapwood train "$satellite" --ignore soil --model isolation --n-estimators 8 --contamination 0.1 -o model
sapwood predict tree long.csv
sapwood eval forest "$satellite"
