"""`make test-boot`: `run.py TOOLS [STEP...]` takes an emulated Pi through steps.py. See docs/boot-test.md."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from machine import GuestError, Machine
from steps import STEPS

HERE = Path(__file__).resolve().parent
FOLDER = HERE.parents[1] / "build/boot"


def main(tools: str, names: list[str]) -> None:
    """Run the named steps, or all. `tools` is the bin folder of an environment that holds the product."""
    known = [step.__name__ for step in STEPS]
    if set(names) - set(known):
        sys.exit(f"the steps are {', '.join(known)}")
    pi = Machine(FOLDER)
    loaded_card = None  # the name of the saved card from which the guest is running
    if not (FOLDER / "card.qcow2").exists() or "bare" not in pi.snapshots():
        print("Making the card", flush=True)
        shutil.rmtree(FOLDER, ignore_errors=True)
        subprocess.run(["fakeroot", HERE / "image.sh", tools, FOLDER], check=True)
        pi.finish_card()
    subprocess.run([HERE / "supplies.sh", tools, FOLDER / "supplies"], check=True)
    try:
        for step, (card_needed, card_made) in STEPS.items():
            if names and step.__name__ not in names:
                continue
            print(f"{step.__name__}: {step.__doc__}", flush=True)
            started = time.monotonic()
            if loaded_card != card_needed:
                pi.load(card_needed)
            step(pi)
            loaded_card = card_made or card_needed
            if card_made:
                pi.save(card_made)
            print(f"  passed in {time.monotonic() - started:.0f} s", flush=True)
    except GuestError:
        pi.note_journal()
        raise
    finally:
        pi.cut_power()


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2:])
    except GuestError as error:
        sys.exit(f"{error}\nThe guest's logs are in {FOLDER}.")
