#!/usr/bin/env bash
# For the GitHub Action: annotates the pull request, and writes the job's summary; or runs the tests.
# The inputs come as variables, so that no text of theirs is ever run.
set -euo pipefail

case "${COMMAND:-check}" in
  check)
    arguments=(--check --format github --report "markdown=$GITHUB_STEP_SUMMARY")
    [ -z "${FAIL_ON-}" ] || arguments+=(--fail-on "$FAIL_ON")
    [ -z "${CHANGED_SINCE-}" ] || arguments+=(--changed-since "$CHANGED_SINCE")
    [ -z "${SHARD-}" ] || arguments+=(--shard "$SHARD")
    [ -z "${SARIF-}" ] || arguments+=(--report "sarif=$SARIF")
    ;;
  test) arguments=(test) ;;
  *) echo 'The input "command" must be check or test.' >&2 && exit 2 ;;
esac
while IFS= read -r line; do
  [ -z "$line" ] || arguments+=("$line")
done <<<"${ARGUMENTS-}"

exec helmloupe "${arguments[@]}"
