#!/bin/sh
# Installs helmloupe from the .crate files that `cargo package --workspace` left in a folder, without
# a registry that has them. Further arguments go to `cargo install`.
set -eu

packages=${1:?usage: install-packages.sh FOLDER [ARGUMENT...]}
shift
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT

for package in "$packages"/helmloupe-*.crate; do
  tar -xzf "$package" -C "$unpacked"
done
for folder in "$unpacked"/helmloupe-[a-z]*; do
  name=$(basename "$folder" | sed 's/-[0-9].*//')
  [ "$name" = helmloupe-fuzz ] || set -- --config "patch.crates-io.$name.path='$folder'" "$@"
done

# The lock file expects the parts in a registry. This points it at the folders, and keeps the rest.
program=$(echo "$unpacked"/helmloupe-[0-9]*)
sed '/^name = "helmloupe-/,/^$/{/^source = /d;/^checksum = /d;}' "$program/Cargo.lock" >"$unpacked/lock"
mv "$unpacked/lock" "$program/Cargo.lock"

cargo install --locked --path "$program" "$@"
