# shellcheck shell=bash
# What test-package.sh and test-arm64.sh share. They set `tools` first.
: "${tools:?}"
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$1" >&2
    exit 1
}

# Sets `wheel`. It is built from a copy, so that no stale file under build/ gets in.
build_wheel() {
    mkdir "$work/source"
    cp -R "$project"/{pyproject.toml,README.md,LICENSE,firmware,hardware,scoring,vision} "$work/source"
    "$tools/uv" build --quiet --system-certs --python "$tools/python" --wheel --out-dir "$work/dist" "$work/source"
    wheel=$(echo "$work"/dist/*.whl)
    if "$tools/python" -m zipfile --list "$wheel" | grep hardware/drawings; then
        fail "the wheel holds drawings"
    fi
}

# Has the given command watch a game, and compares its plays and scores with the game's record.
scores_a_game() {
    local photos=${PHOTOS:-} record=${RECORD:-}
    if [[ -z $photos ]]; then
        echo "No real game was given (PHOTOS and RECORD), so a rendered one is scored."
        photos=$work/game record=$work/game.txt
        "$tools/python" "$project/deploy/sample_game.py" render "$photos" "$record"
    fi
    "$@" watch "$photos" --game "$(sed -n 's/^game //p' "$record")" \
        --players "$(sed -n 's/^players //p' "$record")" --json >"$work/watched.json"
    "$tools/python" "$project/deploy/sample_game.py" compare "$work/watched.json" "$record"
}
