"""`dominoscope demo`: the simulated device, with a rendered game in front of its camera."""

import random
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from firmware.cli.flags import PORT
from firmware.cli.new_game import GameFlag, rules_from_flag
from firmware.cli.sheet import sheet_lines
from firmware.device.settings import Settings
from hardware.panel import SimulatedBus, to_text
from scoring import Game, Rules

_NAMES = ("Inès", "Tom", "Zoé", "Omar", "Léa", "Sam", "Noé", "Ada")
_PLAIN_COLUMNS = 80


def demo(
    game: GameFlag = "muggins",
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="Deals and draws the game; random by default.")
    ] = None,
    speed: Annotated[
        float,
        typer.Option("--speed", metavar="X", help="Times real speed; 0 is as fast as the machine allows."),
    ] = 1.5,
    port: Annotated[int, PORT] = 0,
    stay: Annotated[
        bool, typer.Option("--stay", help="Go on serving the page after the film, as in a terminal.")
    ] = False,
) -> None:
    """Watch the device score a rendered game."""
    rules = rules_from_flag(game)
    if not (speed == 0 or speed >= 0.01):
        raise typer.BadParameter("expected 0, or a number from 0.01", param_hint="--speed")
    # Imported here so that the other commands do not wait for the server and the renderer to load.
    from firmware.cli.session import reporting, serve
    from firmware.cli.terminal import is_terminal
    from firmware.device.demo.projector import Projector
    from firmware.device.simulated import Simulated
    from firmware.device.wiring import Wiring
    from firmware.simulator.film import Film, legible_shape
    from firmware.store import Store

    seed = random.randrange(100_000) if seed is None else seed
    start = _short_game(rules)
    film = Film(start, seed, shape=legible_shape(start))
    simulated = Simulated(Settings(port=port, camera=None))
    plain = None if is_terminal() else lambda: _print_panel(simulated.bus)
    projector = Projector(film, simulated.press, speed, on_change=plain, stay=stay or is_terminal())
    pins = simulated.pins.factory
    with reporting(), closing(pins), tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        wiring = Wiring(simulated.settings, store, simulated.bus, pins, frames=projector)
        wiring.device.keeper.begin(start)
        match = wiring.device.keeper.match
        assert match is not None
        projector.play_to(wiring.device)
        serve(wiring, simulated.settings, simulated, f"{rules.traits.name.en}, seed {seed}.")
    scored = match.game
    print("\n".join(["", *sheet_lines(scored)]))
    if projector.ended and scored.summary() != film.truth.summary():
        truth = ", ".join(f"{name} {score}" for name, score in film.truth.scores.items())
        print(f"The game as filmed ended otherwise ({truth}): this is seed {seed}.", file=sys.stderr)
        raise typer.Exit(0 if scored.finished else 1)


def _short_game(rules: type[Rules]) -> Game:
    """One round, which is about a minute."""
    traits = rules.traits
    return Game(rules, _NAMES[: min(traits.deal)], {"rounds": 1} if "rounds" in traits.options else {})


def _print_panel(bus: SimulatedBus) -> None:
    if sys.stdout.encoding.lower().startswith("utf"):
        print(to_text(bus.picture(), columns=_PLAIN_COLUMNS), end="\n\n", flush=True)
