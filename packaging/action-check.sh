#!/usr/bin/env bash
# For the GitHub Action: annotates the pull request, and writes the job's summary.
# The inputs come as variables, so that no text of theirs is ever run.
set -euo pipefail

arguments=(--check --format github --report "markdown=$GITHUB_STEP_SUMMARY")
[ -z "${FAIL_ON-}" ] || arguments+=(--fail-on "$FAIL_ON")
[ -z "${CHANGED_SINCE-}" ] || arguments+=(--changed-since "$CHANGED_SINCE")
[ -z "${SHARD-}" ] || arguments+=(--shard "$SHARD")
[ -z "${SARIF-}" ] || arguments+=(--report "sarif=$SARIF")
while IFS= read -r line; do
  [ -z "$line" ] || arguments+=("$line")
done <<<"${ARGUMENTS-}"

exec helmloupe "${arguments[@]}"
