#!/usr/bin/env bash
# Installs this checkout as a service on Raspberry Pi OS. See docs/build.md.
set -Eeuo pipefail
umask 022

ROOT=${DOMINOSCOPE_ROOT:-} # Tests install under a scratch folder.
HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
NAME=dominoscope
PROGRAM=$ROOT/opt/$NAME
DATA=$ROOT/var/lib/$NAME
SETTINGS=$ROOT/etc/$NAME.toml
UNIT=$ROOT/etc/systemd/system/$NAME.service
POWER_RULE=$ROOT/etc/polkit-1/rules.d/50-$NAME.rules
LAUNCHER=$ROOT/usr/local/bin/$NAME
BOOT=$ROOT/boot/firmware/config.txt
BEGIN="# $NAME: begin"
END="# $NAME: end"
PI5_SERIAL=dtoverlay=uart0-pi5
NEEDED_MB=800

serial=false dry=false uninstall=false reboot=false
step=starting
board='' scratch=''

usage() {
    cat <<TEXT
Usage: sudo deploy/install.sh [--serial] [--dry-run] [--uninstall]

Installs or upgrades Dominoscope. Games and settings are never changed.
  --serial     Also free the serial port on GPIO 14 and 15.
  --dry-run    Print what would be done, and change nothing.
  --uninstall  Remove the program and its service.
TEXT
}

die() {
    echo "install.sh: $1" >&2
    exit "${2:-1}"
}

begin() {
    step=$1
    echo "== ${step^}"
}

run() {
    if $dry; then echo "would run: $*"; else "$@"; fi
}

# Copies by renaming, so that a power cut leaves the old file or the new one.
put() {
    local from=$1 to=$2 mode=${3:-}
    if $dry; then
        echo "would write: $to"
    elif ! cmp -s "$from" "$to"; then
        mkdir -p "$(dirname "$to")"
        cat "$from" >"$to.new"
        [[ -z $mode ]] || chmod "$mode" "$to.new"
        sync "$to.new"
        mv -f "$to.new" "$to"
    fi
}

check_system() {
    local model='' release architecture free
    [[ ! -r $ROOT/proc/device-tree/model ]] || model=$(tr -d '\0' <"$ROOT/proc/device-tree/model")
    case $model in
    "Raspberry Pi 4"* | "Raspberry Pi Compute Module 4"*) board=4 ;;
    "Raspberry Pi 5"* | "Raspberry Pi Compute Module 5"*) board=5 ;;
    "Raspberry Pi"*) die "this is a $model; a Pi 4 or 5 is needed" ;;
    *) die "this is not a Raspberry Pi; to try Dominoscope here, run: make demo" ;;
    esac
    release=$(sed -n 's/^VERSION_CODENAME=//p' "$ROOT/etc/os-release" | tr -d '"')
    [[ $release == bookworm || $release == trixie ]] ||
        die "this system is ${release:-unknown}; Raspberry Pi OS Bookworm or Trixie is needed"
    # Not uname: the 32-bit system runs a 64-bit kernel on these boards.
    architecture=$(dpkg --print-architecture)
    [[ $architecture == arm64 ]] || die "this system is $architecture; the 64-bit Raspberry Pi OS is needed"
    if [[ ! -f $BOOT ]] || ! command -v raspi-config >/dev/null; then
        die "raspi-config or $BOOT is missing; Raspberry Pi OS is needed"
    fi
    free=$(df --output=avail -m "$ROOT/" | tail -n 1)
    ((free >= NEEDED_MB)) || die "the card has $((free)) MB free; $NEEDED_MB MB are needed"
    [[ -f $HERE/../pyproject.toml ]] || die "run the script from a whole copy of the project"
}

install_packages() {
    begin "installing system packages"
    local package missing=() packages=(python3-venv polkitd i2c-tools)
    command -v rpicam-vid >/dev/null || packages+=(rpicam-apps-lite)
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true) == installed ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        run apt-get update
        run env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
    fi
}

# A virtual environment cannot be moved, so two take turns, and the one in use stays until the other works.
install_program() {
    begin "installing the program"
    local old=a new=b
    [[ $(readlink "$PROGRAM/current" || true) == a ]] || old=b new=a
    # Built from a copy, as pip would leave root's files in the checkout.
    run mkdir -p "$scratch/source" "$PROGRAM"
    run cp -R "$HERE"/../{pyproject.toml,README.md,LICENSE,firmware,hardware,scoring,vision} "$scratch/source"
    run python3 -m venv --clear "$PROGRAM/$new"
    run "$PROGRAM/$new/bin/pip" install --no-cache-dir --prefer-binary "$scratch/source"
    run "$PROGRAM/$new/bin/python" -I -c 'import firmware.cli.app, vision.reading.reader; vision.reading.reader.Reader()'
    run sync
    [[ ! -f $UNIT ]] || run systemctl stop $NAME
    run ln -sfn $new "$PROGRAM/current"
    run rm -rf "${PROGRAM:?}/$old"
}

add_user() {
    begin "adding the user $NAME"
    local group
    getent passwd $NAME >/dev/null ||
        run useradd --system --user-group --home-dir /var/lib/$NAME --shell /usr/sbin/nologin $NAME
    for group in gpio i2c video dialout; do
        getent group $group >/dev/null || run groupadd --system $group
    done
    run usermod --append --groups gpio,i2c,video,dialout $NAME
    run mkdir -p "$DATA"
    run chown -R $NAME:$NAME "$DATA"
}

# Prints config.txt without our lines. If their end mark was deleted, what follows is the owner's, and stays.
boot_without_block() {
    awk -v begin="$BEGIN" -v end="$END" '
        { line = $0; sub(/\r$/, "", line) }
        line == begin { printf "%s", held; held = ""; inside = 1; next }
        inside && line == end { held = ""; inside = 0; next }
        inside { held = held $0 "\n"; next }
        { print }
        END { printf "%s", held }' "$BOOT"
}

set_up_buses() {
    begin "setting the boot options"
    local before overlay=false
    before=$(cat "$BOOT")
    run raspi-config nonint do_i2c 0
    if $serial; then
        run raspi-config nonint do_serial_cons 1
        run raspi-config nonint do_serial_hw 0
    fi
    if [[ $board == 5 ]] && { $serial || sed -n "/^$BEGIN/,/^$END/p" "$BOOT" | grep -q "^$PI5_SERIAL"; }; then
        overlay=true
    fi
    {
        boot_without_block
        printf '%s\n' "$BEGIN" "[all]" "dtparam=i2c_arm_baudrate=400000"
        if $overlay; then echo $PI5_SERIAL; fi
        echo "$END"
    } >"$scratch/config.txt"
    put "$scratch/config.txt" "$BOOT"
    if $serial || [[ $before != "$(cat "$BOOT")" ]]; then reboot=true; fi
}

write_settings() {
    local port=/dev/serial0 script=''
    [[ $board == 4 ]] || port=/dev/ttyAMA0 # A Pi 5's serial0 is its debug socket.
    if [[ -e $SETTINGS ]]; then
        begin "keeping $SETTINGS"
        if $serial; then echo "To use the serial port, set port = \"$port\" under [serial] there."; fi
        return
    fi
    begin "writing $SETTINGS"
    if $serial; then script="s|^#port = \"/dev/serial0\"|port = \"$port\"|"; fi
    sed "$script" "$HERE/$NAME.toml" >"$scratch/settings.toml"
    put "$scratch/settings.toml" "$SETTINGS" 644
}

start_service() {
    begin "starting the service"
    put "$HERE/launcher.sh" "$LAUNCHER" 755
    put "$HERE/power-off.rules" "$POWER_RULE" 644
    put "$HERE/$NAME.service" "$UNIT" 644
    run systemctl daemon-reload
    run systemctl enable $NAME
    run systemctl restart $NAME || die "it is installed but does not start; run: sudo $NAME doctor"
}

remove() {
    begin "removing the service and the program"
    [[ ! -f $UNIT ]] || run systemctl disable --now $NAME
    run rm -rf "$UNIT" "$POWER_RULE" "$LAUNCHER" "$PROGRAM"
    run systemctl daemon-reload
    if grep -qs "^$BEGIN" "$BOOT"; then
        boot_without_block >"$scratch/config.txt"
        put "$scratch/config.txt" "$BOOT"
    fi
}

for argument; do
    case $argument in
    --serial) serial=true ;;
    --dry-run) dry=true ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit ;;
    *) die "unknown option $argument; the options are --serial, --dry-run and --uninstall" 2 ;;
    esac
done

$uninstall || check_system
$dry || [[ $(id -u) == 0 ]] || die "run it with sudo, or add --dry-run"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'die "stopped while $step; fix the cause above and run it again"' ERR

if $uninstall; then
    remove
    outcome="Removed. The games in $DATA, their user $NAME and $SETTINGS are kept."
else
    install_packages
    add_user
    install_program
    set_up_buses
    write_settings
    start_service
    outcome="Installed and running. To check the parts: sudo $NAME doctor"
    if $reboot; then outcome="Installed. Run: sudo reboot. Then, to check the parts: sudo $NAME doctor"; fi
fi
if $dry; then echo "Nothing was changed."; else echo "$outcome"; fi
