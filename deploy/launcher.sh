#!/usr/bin/env bash
# The command `dominoscope` on an installed Pi. It points the commands that take --data, but run, at the service's games.
set -euo pipefail

ROOT=${DOMINOSCOPE_ROOT:-}
PROGRAM=$ROOT/opt/dominoscope/current/bin/dominoscope
DATA=$ROOT/var/lib/dominoscope

if [[ ! ${1:-} =~ ^(doctor|report|history|backup|restore)$ || $* == history || " $* " == *" --help "* ]]; then
    exec "$PROGRAM" "$@"
fi
if [[ $(id -u) != 0 ]]; then
    echo "Error: run it with sudo: sudo dominoscope $1" >&2
    exit 1
fi
case $1 in
report | backup) exec "$PROGRAM" "$1" --data "$DATA" "${@:2}" ;;
history) exec "$PROGRAM" history "$2" --data "$DATA" "${@:3}" ;;
esac

# The service holds the store, the camera and the pins, and reads the settings only when it starts.
if systemctl is-active --quiet dominoscope || systemctl is-enabled --quiet dominoscope; then
    trap 'systemctl start --no-block dominoscope' EXIT
    systemctl stop dominoscope
fi
if [[ $1 == restore ]]; then
    "$PROGRAM" restore --data "$DATA" "${@:2}"
    exit
fi
# Only the service's own user can show what that user may not do.
cd / # That user may not be allowed into the folder that this was run from.
runuser -u dominoscope -- "$PROGRAM" doctor --data "$DATA" "${@:2}"
