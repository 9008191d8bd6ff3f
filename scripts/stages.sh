# shellcheck shell=bash
# Runs a script's stage_NAME functions side by side, so that one stage's tests and another's compiler share the cores.

# run_stage NAME: prints the stage's output in one piece when it ends, and adds a line to $stage_logs/summary.
run_stage() {
  local log=$stage_logs/$1 TIMEFORMAT='%0R %0U %0S' verdict=passed wall user system
  trap - INT # background jobs ignore Ctrl-C unless told otherwise
  # Not `stage || verdict=FAILED`: that would turn `set -e` off inside the stage.
  set +e
  { time { (set -e && "stage_$1") </dev/null >"$log" 2>&1; }; } 2>"$log.time"
  (($? == 0)) || verdict=FAILED
  read -r wall user system < <(tail -n 1 "$log.time")
  {
    flock 9
    echo "==> $1"
    cat "$log"
    printf '%-10s %s in %4d s, with %4d s of CPU\n' "$1" $verdict "$wall" $((user + system)) |
      tee --append "$stage_logs/summary" | sed 's/^/<== /'
  } 9>>"$stage_logs/summary"
}

# run_stages [NAME...]: runs those, or all of $stages, $stages_at_once at a time. Fails at the end if any has failed.
run_stages() {
  local name running=0
  (($# > 0)) || set -- "${stages[@]}"
  for name; do
    if [[ " ${stages[*]} " != *" $name "* ]]; then
      echo "usage: $0 [STAGE...], with stages from: ${stages[*]}" >&2
      exit 2
    fi
  done
  local stage_logs
  stage_logs=$root/build/logs/$(basename "$0")
  rm -rf "$stage_logs"
  mkdir -p "$stage_logs"
  for name; do
    ((running++ < ${stages_at_once:-$CMAKE_BUILD_PARALLEL_LEVEL})) || wait -n || true
    echo "Started $name; its output goes to $stage_logs/$name"
    run_stage "$name" &
  done
  wait
  echo
  cat "$stage_logs/summary"
  (($(grep -c ' passed in ' "$stage_logs/summary") == $#))
}
