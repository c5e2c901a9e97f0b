#!/usr/bin/env bash
# usage: interrupt.sh SIGNAL COMMAND...
#
# Signals COMMAND alone once a mock hangs, and fails if that leaves a
# process or a temporary file behind.
set -eu
signal=$1
shift
rm -rf temporary sleeper
mkdir temporary
# With job control, a background command does not ignore SIGINT.
set -m
TMPDIR=$PWD/temporary MOCK_HANGS=$PWD/sleeper "$@" &
tool=$!
until [[ -s sleeper ]]; do kill -0 "$tool" && sleep 0.05 || exit 1; done
kill "-$signal" "$tool"
status=0
wait "$tool" || status=$?
[[ $(kill -l "$status") == "$signal" ]]
rmdir temporary

# It is dead if it is gone, or only waits for its new parent to notice.
for _ in {1..200}; do
  grep -qs '^State:.[^Z]' "/proc/$(<sleeper)/status" || exit 0
  sleep 0.05
done
kill "$(<sleeper)"
exit 1
