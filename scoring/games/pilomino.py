from collections.abc import Iterator
from typing import NamedTuple

from scoring.errors import IllegalEventError, Reason
from scoring.events import Event, Kind
from scoring.layout import End, Laid
from scoring.rules import Rules
from scoring.tiles import STAR, Tile, full_set
from scoring.traits import Goal, Shape, Traits
from scoring.translations import Text


class _Pile(NamedTuple):
    """The pile as a linked list, since tiles may repeat without end and a play must not copy them all."""

    top: Laid
    below: "_Pile | None"


class Pilomino(Rules):
    traits = Traits(
        id="pilomino",
        name=Text("Pilomino"),
        brief=Text("Stack tiles that share a value with the top one. Go out first, and topple nothing."),
        rules=(
            "The highest double held opens or, failing that, the youngest player with any tile.",
            "Stack a tile that has a value in common with the top one. If you cannot, draw until you can.",
            "The star fits on any tile, and any tile fits on it. After the star, play again or pass; there "
            "is no other passing.",
            "You are out if you cannot play and the boneyard is empty (stuck), or if you knock the pile over "
            "(topple). Your tiles return to the boneyard, and so does a fallen pile.",
            "The first to go out wins. No hand is counted.",
        ),
        rulings=(
            "A fall is the fault of the player on turn or of the one who laid the top tile. The player to "
            "their left begins a new pile.",
            "If all the others are out, you win.",
            "Any tile may turn up again and again, the star too, since the make-up of the 30 pieces is not "
            "given. A double-six set and a token for the star will do.",
        ),
        deal={2: 6, 3: 6, 4: 6},
        shape=Shape.PILE,
        goal=Goal.NO_POINTS,
        tiles_repeat=True,
        own_events=frozenset({Kind.PLAY, Kind.PASS, Kind.DOMINO, Kind.STUCK, Kind.TOPPLE}),
    )

    pile: _Pile | None = None
    out: frozenset[str] = frozenset()

    def table(self) -> tuple[Laid, ...]:
        laid = []
        pile = self.pile
        while pile:
            laid.append(pile.top)
            pile = pile.below
        return tuple(reversed(laid))

    def _top(self) -> Tile | None:
        return self.pile.top.tile if self.pile else None

    def ends(self) -> tuple[End, ...]:
        top = self._top()
        return () if top is None or top == STAR else (End(top, top.high), End(top, top.low))

    def _fits(self, tile: Tile) -> bool:
        top = self._top()
        return top is None or STAR in (tile, top) or tile.high in top or tile.low in top

    def legal_plays(self, player: str) -> Iterator[Event]:
        return (Event.play(player, t, self._top()) for t in (*full_set(self.highest), STAR) if self._fits(t))

    def left_of(self, player: str) -> str:
        player = super().left_of(player)
        return self.left_of(player) if player in self.out else player

    def check(self, kind: Kind, player: str | None) -> None:
        super().check(kind, player)
        has_just_laid_the_star = self._top() == STAR and player == self.last_player
        if kind is Kind.PASS and not has_just_laid_the_star:
            raise IllegalEventError(Reason.PASS_WITHOUT_STAR)
        if kind is Kind.TOPPLE:
            suspects = [name for name in self.players if name in (self.turn, self.last_player)]
            if player not in suspects:
                raise IllegalEventError(Reason.NOT_AT_PILE, choices=suspects, player=player)

    def offers(self, kind: Kind, player: str | None) -> bool:
        return self.pile is not None if kind in (Kind.TOPPLE, Kind.STUCK) else super().offers(kind, player)

    def lay(self, player: str, event: Event) -> None:
        tile = event.tile
        top = self._top()
        if tile != STAR:
            self.reveal(event.tiles)
        if event.on and top is None:
            raise IllegalEventError(Reason.FIRST_TILE, tile=tile)
        if event.on and event.on != top:
            raise IllegalEventError(Reason.NOT_AN_END, on=event.on, choices=[top])
        if top and not (event.anyway or self._fits(tile)):
            raise IllegalEventError(Reason.NO_MATCH, tile=tile, choices=sorted(set(top)))
        self.pile = _Pile(Laid(tile, top, player), self.pile)

    def after_play(self, player: str, event: Event) -> None:
        if event.tile != STAR:
            self.turn = self.left_of(player)

    def on_draw(self, player: str, event: Event) -> None:
        # How many pieces the box holds is unknown, so a reported draw is believed.
        self.change_hand(player, event.number or 1)

    def on_topple(self, player: str, event: Event) -> None:
        self.pile = None
        self._eliminate(player)

    def on_stuck(self, player: str, event: Event) -> None:
        self._eliminate(player)

    def _eliminate(self, player: str) -> None:
        self.out |= {player}
        self.hand_sizes = {**self.hand_sizes, player: 0}
        if self.last_player == player:
            self.last_player = None
        self.turn = self.left_of(player)
        if len(self.out) == len(self.players) - 1:
            self.finish([self.turn])
