#!/bin/sh
# Run by `helm plugin install` and `helm plugin update`: makes sure that there is a helmloupe to call.
set -eu

root="$HELM_PLUGIN_DIR/target/plugin"
if [ ! -d "$root" ] && command -v helmloupe >/dev/null; then
  echo "helm loupe will run $(command -v helmloupe)"
elif command -v cargo >/dev/null; then
  cargo install --locked --profile dist --force --path "$HELM_PLUGIN_DIR" --root "$root"
else
  echo "helm loupe needs helmloupe on PATH, or cargo to build it" >&2
  exit 1
fi
