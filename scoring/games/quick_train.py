from scoring.errors import IllegalEventError, Reason
from scoring.events import Event, Kind
from scoring.games.blanks import BLANK_HALF_RULE, blank_options, count_with_blanks
from scoring.layout import End
from scoring.rules import Rules
from scoring.scores import Score
from scoring.state import Phase
from scoring.tiles import Tile
from scoring.traits import ROUND_EVENTS, Drawing, Goal, Shape, Traits
from scoring.translations import Text


class QuickTrain(Rules):
    traits = Traits(
        id="quick-train",
        name=Text("Quick Mexican Train"),
        brief=Text("Build trains from a central double; passing opens yours to all. Fewest pips left wins."),
        rules=(
            "The highest double held goes in the starting piece, and its player starts a train or passes.",
            "Your first tile on that double starts your own train, and each later one a bonus train.",
            "On your first turn you may only start your own train. After that, play on your own, on a bonus "
            "train, or on one that carries its owner's marker.",
            "If you cannot play, draw one tile. If you still cannot, pass, and put your marker on your train "
            "if you have one.",
            "After laying a double, play again to cover it. Until somebody has, no other play is allowed; "
            "the turn then goes to that player's left.",
            "Knock twice (warn) when you are down to one tile. If you are caught first (catch), draw one, "
            "provided that the boneyard has any. Neither uses a turn.",
            "Your score is the pips left in your hand, which also ranks those who did not go out.",
            "The option blank is what 0-0 costs in a hand.",
            BLANK_HALF_RULE,
        ),
        rulings=(
            "You may play on your own train while your marker is on it, and doing so removes the marker.",
            "A double that nothing can cover, all its matches being on the table, simply ends the turn.",
            "Your last tile may be a double.",
            "There can be any number of bonus trains.",
        ),
        deal={2: 7, 3: 7, 4: 7},
        shape=Shape.TRAINS,
        goal=Goal.LOWEST,
        rounds=1,
        drawing=Drawing.ONE,
        opens_with_double=True,
        own_events=ROUND_EVENTS | {Kind.WARN, Kind.CATCH},
        own_options=blank_options(0),
    )

    had_a_turn: frozenset[str] = frozenset()
    warned: frozenset[str] = frozenset()

    def ends(self) -> tuple[End, ...]:
        # Derived here, since revising a guess can move tiles from one bonus train to another.
        trains: dict[Tile, Tile | None] = {}  # For each tile, the first of its train. The hub is in none.
        for laid in self.layout.laid:
            if laid.on is None:
                trains[laid.tile] = None
            else:
                trains[laid.tile] = trains[laid.on] or laid.tile
        return tuple(
            end._replace(train=trains[end.tile], marker=end.owner in self.markers) for end in self.layout.ends
        )

    def _too_late(self, kind: Kind) -> bool:
        """Whether this is a last-tile call made once play has stopped, which is harmless."""
        return kind in (Kind.WARN, Kind.CATCH) and self.phase is Phase.SHOWING

    def check(self, kind: Kind, player: str | None) -> None:
        if not self._too_late(kind):
            super().check(kind, player)

    def offers(self, kind: Kind, player: str | None) -> bool:
        return not self._too_late(kind) and super().offers(kind, player)

    def may_use(self, player: str, end: End) -> bool:
        if player not in self.had_a_turn:
            return end.hub
        return end.owner in (None, player) or end.owner in self.markers

    def refuse_barred(self, player: str, event: Event) -> None:
        if self.to_cover:
            raise IllegalEventError(Reason.COVER_EXPECTED, double=self.to_cover)
        if event.on:
            meant = [end for end in self.layout.places() if end.tile == event.on]
        else:
            meant = [end for end in self.layout.places() if end.value in event.tile]
        for end in meant:
            if end.owner not in (None, player, *self.markers):
                raise IllegalEventError(Reason.TRAIN_CLOSED, owner=end.owner, on=end.tile)
        if meant and player not in self.had_a_turn:
            raise IllegalEventError(Reason.OWN_TRAIN_FIRST, player=player)
        if meant:
            raise IllegalEventError(Reason.NO_TRAIN_TO_START, player=player)

    def count_hand(self, hand: Event) -> Score:
        return count_with_blanks(hand, self.setup) or super().count_hand(hand)

    def first_ends(self, player: str | None, tile: Tile) -> tuple[End, ...]:
        return (End(tile, tile.high, hub=True),)

    def new_ends(self, player: str, tile: Tile, value: int, place: End) -> tuple[End, ...]:
        owner = player if place.hub and not self.has_train(player) else place.owner
        return (End(tile, value, owner),)

    def has_train(self, player: str) -> bool:
        return any(end.owner == player for end in self.layout.ends)

    def after_play(self, player: str, event: Event) -> None:
        tile = event.tile
        if len(self.layout.laid) == 1:
            return
        self.had_a_turn |= {player}
        if any(end.tile == tile and end.owner == player for end in self.layout.ends):
            self.markers -= {player}
        # An earlier double still waits if a tile was let stand elsewhere.
        doubles = [end.tile for end in self.layout.ends if end.tile.is_double and not end.hub]
        uncovered = [double for double in doubles if self.can_be_covered(double)]
        if tile in uncovered:
            self.to_cover = tile
        else:
            self.to_cover = next(iter(uncovered), None)
            self.turn = self.left_of(player)

    def pass_opens_train(self, player: str) -> bool:
        return self.has_train(player)

    def on_pass(self, player: str, event: Event) -> None:
        if self.pass_opens_train(player):
            self.markers |= {player}
        if self.layout.laid:
            self.had_a_turn |= {player}
        super().on_pass(player, event)

    def on_draw(self, player: str, event: Event) -> None:
        self.warned -= {player}
        super().on_draw(player, event)

    def on_warn(self, player: str, event: Event) -> None:
        self.warned |= {player}

    def on_catch(self, player: str, event: Event) -> None:
        other = str(event.other)
        if other == player:
            raise IllegalEventError(Reason.CATCH_SELF, player=player)
        # An estimate can be too low but not too high, so a hand above one tile was wrongly caught.
        forgot_to_warn = other not in self.warned and self.hand_sizes[other] <= 1
        if forgot_to_warn and not self._too_late(Kind.CATCH):
            self.take_from_boneyard(other, 1)
