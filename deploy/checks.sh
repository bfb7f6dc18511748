# shellcheck shell=bash
# What the tests of the installed product share. They set `tools` first.
: "${tools:?}"
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
constraints=$project/deploy/constraints.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$1" >&2
    exit 1
}

# apt-get for any architecture, on this machine's sources, as if nothing were installed.
apt_for() {
    local state=$work/apt-$1
    command -v apt-get >/dev/null || fail "this test needs Debian 12, to fetch arm64 packages"
    local apt=(apt-get -qq -o "APT::Architecture=$1" -o "APT::Architectures=$1"
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)")
    if [[ ! -d $state ]]; then
        mkdir -p "$state"/{lists,archives}/partial
        : >"$state/status"
        "${apt[@]}" update
    fi
    "${apt[@]}" "${@:2}"
}

# fetch ARCHITECTURE FOLDER PACKAGE...: downloads the packages and all that they need.
fetch() {
    mkdir -p "$2"
    apt_for "$1" install --yes --download-only --no-install-recommends "${@:3}" >/dev/null
    mv "$work/apt-$1"/archives/*.deb "$2"
}

# As fetch, but it leaves their files.
unpack() {
    local package
    fetch "$1" "$work/packages" "${@:3}"
    mkdir -p "$2"
    for package in "$work"/packages/*.deb; do dpkg-deb -x "$package" "$2"; done
    rm -r "$work/packages"
}

copy_project() {
    mkdir "$1"
    tar -C "$project" -c --exclude __pycache__ pyproject.toml README.md LICENSE deploy firmware hardware scoring vision |
        tar -C "$1" -x
}

# Sets `wheel`. It is built from a copy, so that no stale file under build/ gets in.
build_wheel() {
    copy_project "$work/source"
    "$tools/uv" build --quiet --system-certs --python "$tools/python" --build-constraints "$constraints" \
        --wheel --out-dir "$work/dist" "$work/source"
    wheel=$(echo "$work"/dist/*.whl)
    if "$tools/python" -m zipfile --list "$wheel" | grep -E 'hardware/drawings|vision/training'; then
        fail "the wheel holds drawings or training code"
    fi
}

# scores SOURCE RECORD COMMAND...: has the command watch a game, and compares the result with its record.
scores() {
    local source=$1 record=$2
    "${@:3}" watch "$source" --game "$(sed -n 's/^game //p' "$record")" \
        --players "$(sed -n 's/^players //p' "$record")" --json >"$work/watched.json"
    "$tools/python" "$project/deploy/sample_game.py" compare "$work/watched.json" "$record"
}

scores_a_video() {
    if [[ ! -e $work/game.mp4 ]]; then
        "$tools/python" "$project/deploy/sample_game.py" render "$work/game.mp4" "$work/game.txt"
    fi
    scores "$work/game.mp4" "$work/game.txt" "$@"
}

# Which decoder notices depends on the version of Python.
refuses_a_damaged_picture() {
    local said
    "$tools/python" "$project/deploy/sample_game.py" noise "$work/noise.jpg"
    if said=$("$@" read "$work/noise.jpg" 2>&1) || [[ $said != *"cut short or damaged"* ]]; then
        fail "a JPEG of noise was not refused: $said"
    fi
}

# A rendered video, and the stills of a real game if PHOTOS and RECORD give one.
scores_a_game() {
    scores_a_video "$@"
    if [[ -n ${PHOTOS:-} ]]; then
        scores "$PHOTOS" "${RECORD:?}" "$@"
    fi
}
