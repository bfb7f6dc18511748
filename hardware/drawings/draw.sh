#!/usr/bin/env bash
# Redraws docs/drawings from the sources here. Usage: draw.sh TOOLS, a bin folder that holds wireviz.
set -euo pipefail
tools=$(cd "$1" && pwd)
cd "$(dirname "$0")"
out=../../docs/drawings

for tool in dot openscad xvfb-run; do
    command -v $tool >/dev/null || { echo "$tool is missing: install graphviz, openscad and xvfb" >&2 && exit 1; }
done
"$tools/python" -X utf8 stand.py >$out/stand.svg
"$tools/wireviz" --format p --output-dir $out wiring.yml
openscad --export-format binstl -o $out/mount.stl mount.scad
# With no display, OpenSCAD writes an empty picture and reports success.
xvfb-run --auto-servernum openscad --colorscheme Tomorrow --imgsize 640,520 --camera 0,-4,14,62,0,300,165 \
    -o $out/mount.png mount.scad
