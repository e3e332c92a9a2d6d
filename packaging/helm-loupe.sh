#!/bin/sh
# `helm loupe`: runs helmloupe as the Helm that called it would render.
set -eu

program="$HELM_PLUGIN_DIR/target/plugin/bin/helmloupe"
[ -x "$program" ] || program=helmloupe

command=
case "${1-}" in
  render | diff | snapshot) command=$1 && shift ;;
  test | read | explain | completions | help) exec "$program" "$@" ;;
esac

# Helm keeps -n and --namespace for itself, and hands the result on.
[ "${HELM_NAMESPACE:-default}" = default ] || set -- --namespace "$HELM_NAMESPACE" "$@"

case " $* " in
  *" --helm "* | *" --helm="*) ;;
  *) version=$("$HELM_BIN" version --short) && set -- --helm "$version" "$@" ;;
esac

exec "$program" ${command:+"$command"} "$@"
