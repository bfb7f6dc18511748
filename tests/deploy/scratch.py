"""A Raspberry Pi that is only a folder. The scripts' PATH holds nothing but fakes and plain file tools."""

import shutil
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BOOT = "dtparam=audio=on\n#dtparam=i2c_arm=on\n\n[cm4]\notg_mode=1\n"

_REAL = """awk basename bash cat chmod cmp cp cut dirname du env find flock grep head install ln mkdir mktemp
    mv readlink rm sed tail tar tr"""
# A start runs the release's `at-start`, which stands for a migration.
_SYSTEMCTL = """
case $1 in
start | restart)
    cd "$DOMINOSCOPE_ROOT/var/lib/dominoscope"
    source "$DOMINOSCOPE_ROOT/opt/dominoscope/current/at-start" ;;
show) echo "ActiveState=active InvocationID=${RESTARTS:+$$}" ;;
esac
"""
_RASPI_CONFIG = """
case $2 in
do_i2c) sed -i "/i2c_arm=/s/^#//" "$DOMINOSCOPE_ROOT"/boot/*/*.txt ;;
do_wifi_country) echo "$3" >"$STATE/country" ;;
get_wifi_country) cat "$STATE/country" 2>/dev/null ;;
esac
"""
_FAKES = {
    "apt-get": '[ "$1" != install ] || for word; do echo "$word" >>"$STATE/packages"; done',
    "chown": "",
    "df": 'echo Avail; echo " ${FREE_MB:-9000}"',
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "dpkg-query": 'grep -qsx "$4" "$STATE/packages" && printf installed',
    "getent": 'grep -qsx "$2" "$STATE/$1"',
    "groupadd": 'echo "$2" >>"$STATE/group"',
    "id": 'echo "${USER_ID:-0}"',
    "journalctl": "",
    "nmcli": "",
    "raspi-config": _RASPI_CONFIG,
    "runuser": 'shift 3; "$@"',
    "sleep": '[ -z "$SIGNAL" ] || kill -"$SIGNAL" $PPID',
    "sync": "",
    "systemctl": _SYSTEMCTL,
    "useradd": 'echo "${!#}" >>"$STATE/passwd"',
    "usermod": "",
    # The environment gets a pip that "installs" a program, which prints its release and its arguments.
    "python3": 'rm -rf "$4"; mkdir -p "$4/bin"; cp "$STATE"/{pip,python} "$4/bin"',
}
_PIP = """
release=$(sed -n 's/^version = //p' "${!#}/pyproject.toml")
printf '#!/usr/bin/env bash\\necho %s "$@"; exit "${STATUS:-0}"\\n' "$release" >"$(dirname "$0")/dominoscope"
chmod +x "$(dirname "$0")/dominoscope"
cp "${!#}/firmware/at-start" "$(dirname "$0")/.."
cp "$PIP_CONSTRAINT" "$(dirname "$0")/.."
"""


class ScratchPi:
    def __init__(self, folder, model="Raspberry Pi 4 Model B Rev 1.5", release="bookworm"):
        self.root = folder / "root"
        self.checkout = folder / "my checkout"
        self._state = folder / "state"
        self.write("proc/device-tree/model", f"{model}\0")
        self.write("etc/os-release", f'NAME="Debian GNU/Linux"\nVERSION_CODENAME={release}\n')
        self.write("boot/firmware/config.txt", BOOT)
        self.write("usr/share/zoneinfo/iso3166.tab", "# ISO 3166\nFR\tFrance\nGB\tBritain (UK)\n")
        (self._state / "bin").mkdir(parents=True)
        for name in _REAL.split():
            (self._state / "bin" / name).symlink_to(shutil.which(name))
        for name, script in _FAKES.items():
            self._fake(self._state / "bin" / name, script)
        self._fake(self._state / "pip", _PIP)
        self._fake(self._state / "python", "")
        shutil.copytree(PROJECT / "deploy", self.checkout / "deploy", ignore=shutil.ignore_patterns("boot"))
        for name in ("firmware", "hardware", "scoring", "vision"):
            (self.checkout / name).mkdir()
        for name in ("README.md", "LICENSE"):
            (self.checkout / name).touch()
        self.check_out("1.0")

    def _fake(self, path, script):
        note = (
            f'echo "{path.name} $*" >>"$STATE/calls"\n[[ "{path.name} $*" != "${{FAILING:-?}}"* ]] || exit 1'
        )
        path.write_text(f"#!/usr/bin/env bash\n{note}\n{script}\n")
        path.chmod(0o755)

    def check_out(self, release, at_start=""):
        (self.checkout / "firmware/at-start").write_text(at_start)
        (self.checkout / "pyproject.toml").write_text(f'version = "{release}"\n')

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def read(self, name):
        return (self.root / name).read_text()

    def files(self):
        return {str(p.relative_to(self.root)): p.read_bytes() for p in self.root.rglob("*") if p.is_file()}

    def install(self, *flags, **variables):
        return self._run(self.checkout / "deploy/install.sh", flags, variables)

    def roll_back_at_boot(self):
        return self._run(self.root / "opt/dominoscope/roll-back.sh", (), {})

    def dominoscope(self, *words, **variables):
        return self._run(self.root / "usr/local/bin/dominoscope", words, variables)

    def _run(self, program, words, variables):
        (self._state / "calls").write_text("")
        places = {"PATH": self._state / "bin", "DOMINOSCOPE_ROOT": self.root, "STATE": self._state}
        result = subprocess.run(
            # A shell cannot catch a signal that it was started ignoring, as all is under nohup.
            [shutil.which("env"), "--default-signal", program, *words],
            env=places | variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
        self.calls = (self._state / "calls").read_text().splitlines()
        return result

    def called(self, start):
        return [call for call in self.calls if call.startswith(start)]
