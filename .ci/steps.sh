# Runs the functions of .ci/run as steps, in the foreground or the background. A step that fails ends the run,
# and the last line names it. A failure in the background shows when its step is finished.

scratch=$(mktemp -d)     # for logs and other files that end with the run
current=setup            # the step whose output is being shown
declare -A background=() # the process group of each step that has been started and not finished

heading() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# run STEP runs a step, and shows its output as it comes.
run() {
  current=$1
  heading "$1"
  "$1"
}

# start STEP runs a step in the background, and holds back its output.
start() {
  set -m # The step gets a process group, so that all of it can be stopped.
  {
    "$1"
    echo "$1 ended at $SECONDS s"
  } </dev/null >"$scratch/$1.log" 2>&1 &
  set +m
  background[$1]=$!
}

# finish STEP waits for a step that was started, shows its output, and fails if it failed.
finish() {
  local status=0
  current=$1
  heading "$1, from the background"
  wait "${background[$1]}" || status=$?
  unset "background[$1]"
  cat "$scratch/$1.log"
  return "$status"
}

# use_idle_time makes a background step take only the CPU time that the other steps leave.
use_idle_time() { renice -n 19 -p "$BASHPID" >/dev/null; }

clean_up() {
  local status=$? group
  for group in "${background[@]}"; do
    kill -- "-$group" 2>/dev/null || true
  done
  rm -rf "$scratch"
  if ((status != 0)); then
    heading "FAILED: $current"
  fi
}
trap clean_up EXIT
