"""Which films the benchmark follows: every game in turn, in changing rooms and with changing numbers."""

import itertools
from dataclasses import dataclass

from firmware.simulator.film import Film, legible_shape
from firmware.simulator.rooms import ROOMS
from scoring import GAMES, Game, Shape
from tests.tables import NAMES

NO_ROOM = "plain"
ROOM_NAMES = [NO_ROOM, *ROOMS]
STEEP = 30  # degrees of slant, from which the far tiles need a larger picture
MOST_WITH_DOUBLE_SIX = 4  # players of a game that is meant for a large set


@dataclass(frozen=True)
class Showing:
    """One film. `settings` are those of `Film`."""

    game: Game
    seed: int
    room: str
    settings: dict

    def film(self):
        return Film(self.game, self.seed, room=None if self.room == NO_ROOM else self.room, **self.settings)

    def __str__(self):
        return f"{self.game.traits.id}-{len(self.game.players)}-{self.room}-{self.seed}"


def new_game(name, seed, seats=None):
    """Seeds go through every number of players and, one time in three, the game's house rules."""
    traits = GAMES[name].traits
    sizes = sorted(traits.deal)
    if seats not in sizes:
        seats = sizes[seed // 3 % len(sizes)]
    house_rules = {}
    if seed % 3 == 2:
        offered = [option for option in traits.own_options if option.choices and option.suits(seats)]
        house_rules = {option.key: option.choices[-1] for option in offered}
    return Game(name, NAMES[:seats], house_rules)


def is_long(game):
    """A round with a large set takes as long to film as ten with a double-six."""
    return game.options["set"] > 6 and game.shape is not Shape.HANDS


def showings(args, **settings):
    """Each game for each seed, without end unless `args.seeds` are given."""
    for seed in args.seeds or itertools.count(args.seed):
        for name in args.games:
            yield _showing(args, name, seed, settings)


def _showing(args, name, seed, settings):
    # The steps are prime to the numbers of rooms and of sizes, so that each game comes to all of them.
    position = list(GAMES).index(name)
    room = args.rooms[(position + 3 * seed) % len(args.rooms)]
    sizes = sorted(GAMES[name].traits.deal)
    game = new_game(name, seed, args.seats or sizes[(position + 5 * seed) % len(sizes)])
    if is_long(game):
        smallest_set = 6 if len(game.players) <= MOST_WITH_DOUBLE_SIX else 9
        game = Game(name, game.players, {**game.chosen_options, "set": args.set or smallest_set})
    shape = legible_shape(game, args.width or _width(game, room), None if room == NO_ROOM else room)
    rounds = args.rounds or (1 if is_long(game) else 2)
    return Showing(game, seed, room, {"rounds": rounds, "shape": shape, **settings})


def _width(game, room):
    """In pixels, for a table of the size that a double-six set needs."""
    is_steep = room != NO_ROOM and ROOMS[room].slant >= STEEP
    if not is_steep:
        return 1280
    # Beyond nine, four pips must be told apart where there were three.
    return 2560 if game.options["set"] > 9 else 1920
