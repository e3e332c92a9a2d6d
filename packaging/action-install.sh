#!/usr/bin/env bash
# For the GitHub Action: puts the helmloupe of the action's own revision on the job's PATH.
# A version tag has a released binary. Any other revision is built.
set -euo pipefail

root="$RUNNER_TEMP/helmloupe"
mkdir -p "$root/bin"

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) target=x86_64-unknown-linux-musl ;;
  Linux-ARM64) target=aarch64-unknown-linux-musl ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  *) target= ;;
esac

if [ -x "$root/bin/helmloupe" ]; then
  echo "An earlier step installed helmloupe."
elif [[ -n $target && $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
  archive="helmloupe-$target.tar.gz"
  cd "$root"
  gh release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --pattern "$archive*"
  shasum --algorithm 256 --check "$archive.sha256"
  tar --extract --gzip --file "$archive" --directory bin helmloupe
else
  cargo install --locked --profile dist --path "$GITHUB_ACTION_PATH" --root "$root"
fi

echo "$root/bin" >>"$GITHUB_PATH"
