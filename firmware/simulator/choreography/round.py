"""What every round shares: the deal, draws, callouts, the hands at its end, and the sweep."""

from collections import deque
from collections.abc import Hashable, Sequence
from itertools import count

from firmware.simulator.choreography.interruptions import interrupt
from firmware.simulator.choreography.seating import Seat
from firmware.simulator.choreography.showing import arrange_hands, either_way
from firmware.simulator.choreography.shuffling import shuffle_early, sweep
from firmware.simulator.choreography.timeline import Timeline
from firmware.simulator.disturbances import Disturbance
from scoring import STAR, Event, Game, Kind, Tile, full_set
from vision.rendering.paint import heading, pick
from vision.rendering.placing import Piece

_SEEN = frozenset({Kind.PLAY, Kind.START, Kind.DEAL, Kind.REMOVE})
_ENDS_OF_PLAY = frozenset({Kind.DOMINO, Kind.BLOCKED, Kind.STUCK})


class Round:
    """Acts out one round's `events`, applying each to `game` once it is shown. Subclasses lay the tiles.

    `position` is the index of the event being shown. `held` and `boneyard` hold keys of `pieces`.
    """

    followed = True
    """Whether the device follows the play, and so needs an opener and knows who has no tile left."""

    def __init__(self, timeline: Timeline, game: Game, events: Sequence[Event]) -> None:
        self.timeline = timeline
        self.game = game
        self.events = events
        self.rng = timeline.rng
        self.seating = timeline.seating
        self.pieces = timeline.pieces
        self.opener = next((event.player for event in events if event.player), game.players[0])
        self.tiles = full_set(int(game.options["set"]))
        self.position = 0
        self.held: dict[str, list[Hashable]] = {player: [] for player in game.players}
        self.boneyard: list[Hashable] = []
        self._faces_to_take = {player: self._faces_of(player) for player in game.players}

    # Hooks

    def lay(self, event: Event) -> None:
        """Show a play, start, deal or removal, and record it."""
        raise NotImplementedError

    def say(self, event: Event) -> None:
        """Show whatever goes with an event that has to be told."""
        if event.kind is Kind.PASS and self.timeline.happens(Disturbance.RAP):
            self._rap(self.seat(event.player))
        self.timeline.tell(event.kind, str(event))
        self.timeline.rest(0.2 * self.timeline.pace)

    def set_out(self) -> None:
        """Put the hands and the boneyard on the table."""
        for player in self.game.players:
            for _ in range(self.game.deal):
                self.take(player)
        dealt = self.game.deal * len(self.game.players)
        set_aside = 1 if self.game.double_due else 0
        self.stock(len(self.tiles) - dealt - set_aside)

    def draws_lots(self) -> bool:
        """Whether players might turn up tiles to see who opens."""
        return False

    # The course of the round

    def act(self, *, last: bool) -> None:
        """Show the whole round. The `last` one of a film may be unfinished."""
        self._deal()
        while self.position < len(self.events):
            event = self.events[self.position]
            if event.kind is Kind.HAND:
                self._show_hands()
                continue
            if event.kind in _SEEN:
                interrupt(self.timeline)
                self.lay(event)
            elif event.kind is Kind.DRAW:
                self._draw(event)
            else:
                self.say(event)
            self.advance()

        last_kind = self.events[-1].kind
        ends_game_without_hands = last_kind in _ENDS_OF_PLAY and self.game.finished
        if not last or last_kind is Kind.HAND:
            sweep(self.timeline)
        elif ends_game_without_hands:
            self.timeline.rest(1.6)
            sweep(self.timeline)
        if last:
            self.timeline.rest(1.6)

    def advance(self) -> None:
        """The event at `position` has been shown: apply it, and go on to the next."""
        self.game.apply(self.events[self.position])
        self.position += 1

    def seat(self, player: str | None) -> Seat:
        """A player's seat. For an event with no player, such as a starting double, it is the opener's."""
        return self.seating.seats[player or self.opener]

    def _deal(self) -> None:
        timeline = self.timeline
        seats = list(self.seating.seats.values())
        timeline.fidgeting_seats = [pick(self.rng, seats)] if timeline.happens(Disturbance.IDLE_HANDS) else []
        timeline.is_counting = False
        follows_a_sweep = bool(self.pieces)
        self.pieces.clear()
        self.set_out()
        if follows_a_sweep:
            timeline.hold(*((seat, seat.at(0, 3)) for seat in seats))
        timeline.rest(1)
        if self.draws_lots() and timeline.happens(Disturbance.LOTS):
            self._draw_lots(seats)
        if self.followed:
            timeline.tell("opens", f"{self.opener}: opens")
        timeline.rest(0.2)

    def _draw_lots(self, seats: list[Seat]) -> None:
        """Everybody turns up a tile, and the opener gets the heaviest."""
        lots = [self.tiles[index] for index in self.rng.permutation(len(self.tiles))[: len(seats)]]
        lots.sort(key=lambda tile: -tile.pips)
        opener = self.seat(self.opener)
        opener_first = [opener, *(seat for seat in seats if seat != opener)]
        touches = [(seat, seat.at(self.rng.normal(0, 1), self.rng.uniform(7, 9))) for seat in opener_first]
        with self.timeline.reaching(*touches):
            for tile, (seat, point) in zip(lots, touches, strict=True):
                pips = either_way(self.rng, tile)
                self.pieces["lot", seat] = self.seating.piece(point, heading(self.rng), "up", pips)
        self.timeline.rest(1.6)
        with self.timeline.reaching(*touches):
            for seat in seats:
                del self.pieces["lot", seat]
        self.timeline.rest(0.6)

    def _rap(self, seat: Seat) -> None:
        """Knock on the table, to pass."""
        right, depth = self.timeline.luck.manners_rng.uniform((0, 4.2), (4, 5.5))
        with self.timeline.reaching((seat, seat.at(right, depth)), grip="fist"):
            for drawn_back in (0, 0.5):
                self.timeline.hold((seat, seat.at(right, depth - drawn_back)))

    # Hands and the boneyard

    def stock(self, size: int) -> None:
        """Make a new boneyard of so many tiles."""
        for key in self.boneyard:
            del self.pieces[key]
        self.boneyard = [("boneyard", index) for index in range(size)]
        self.pieces.update(zip(self.boneyard, self.seating.boneyard(size), strict=True))

    def take(self, player: str) -> None:
        """Stand one more tile before a player."""
        seat = self.seat(player)
        slot = next(slot for slot in count() if (seat, slot) not in self.pieces)
        faces = self._faces_to_take[player]
        self.pieces[seat, slot] = self.seating.standing(seat, slot, faces.popleft() if faces else (0, 0))
        self.held[player].append((seat, slot))

    def _faces_of(self, player: str) -> deque[tuple[int, int]]:
        """The tiles that a player will play or show, in order. Only in a room can their faces be seen."""
        if self.timeline.room is None:
            return deque()
        tiles = (tile for event in self.events if event.player == player for tile in event.tiles)
        return deque((tile.high, tile.low) for tile in tiles if tile != STAR)

    def give_up(self, play: Event) -> None:
        """Take a play's tile out of its player's hand, which given events may have emptied already."""
        held = self.held.get(str(play.player))
        if not held:
            return
        key = held[self.rng.integers(len(held))]
        if self.timeline.room is not None:
            key = next((each for each in held if Tile(*self.pieces[each].pips) == play.tile), key)
        held.remove(key)
        del self.pieces[key]

    def put_away(self, player: str) -> int:
        """Take all of a player's tiles off the table, and say how many there were."""
        held = self.held[player]
        for key in held:
            del self.pieces[key]
        self.held[player] = []
        return len(held)

    def _draw(self, event: Event) -> None:
        if not self.boneyard:
            return
        player = str(event.player)
        wanted = event.number or 1
        if len(self.boneyard) - wanted == self.game.traits.penalty_tiles:
            wanted = len(self.boneyard)
        touch = (self.seat(player), self.pieces[self.boneyard[-1]].center)
        # One draw after another is a single trip to the boneyard.
        has_just_drawn = event in self.events[self.position - 1 : self.position]
        draws_again = event in self.events[self.position + 1 : self.position + 2]
        if not has_just_drawn:
            self.timeline.approach(touch)
        for _ in range(min(wanted, len(self.boneyard))):
            del self.pieces[self.boneyard.pop()]
            self.take(player)
        self.timeline.hold(touch)
        if not (draws_again and self.boneyard):
            self.timeline.leave(touch)
            self.timeline.rest(0.2)

    # The end

    def _show_hands(self) -> None:
        """Act out all the events that remain. Hands given as tiles are laid down, and the rest are said."""
        timeline = self.timeline
        timeline.is_counting = True
        remaining = self.events[self.position :]
        hands = [event for event in remaining if event.kind is Kind.HAND and event.tiles]
        in_hands = {key for held in self.held.values() for key in held}
        table = [piece for key, piece in self.pieces.items() if key not in in_hands]
        groups, is_heap = arrange_hands(timeline, hands, table, may_heap=self.game.only_total_matters)
        is_hurried = bool(hands) and timeline.happens(Disturbance.QUICK_SHUFFLE)
        is_brisk = timeline.room is not None and timeline.room.brisk
        pause = 0.4 if is_hurried or is_brisk else 1.2
        if is_heap:
            self._lay_down(hands, groups)
        # In a room, people show their hands as they please, and not in turn.
        showings = deque(hands)
        if timeline.room is not None:
            showings = deque(hands[index] for index in self.rng.permutation(len(hands)))

        for event in remaining:
            if event not in hands:
                is_empty_hand = event.kind is Kind.HAND and event.number == 0
                device_knows = is_empty_hand and self.followed
                if not device_knows:
                    self.say(event)
            elif not is_heap:
                hand = showings.popleft()
                timeline.tell("shows", f"{hand.player}: shows")
                self._lay_down([hand], groups)
                if event == hands[0] and self.followed:
                    shuffle_early(timeline)
                if showings:
                    timeline.rest(pause)
            self.advance()
        timeline.rest(self._seconds_to_count(is_hurried=is_hurried))

    def _seconds_to_count(self, *, is_hurried: bool) -> float:
        seconds = 0.6 if is_hurried else 2
        if self.timeline.room is not None:
            seconds += 0.6  # The last hand is still on its way back.
        return seconds

    def _lay_down(self, hands: list[Event], groups: dict[Event, list[Piece]]) -> None:
        touches = [(self.seat(hand.player), pick(self.rng, groups[hand]).center) for hand in hands]
        with self.timeline.reaching(*touches, grip="flat"):
            for hand in hands:
                self.put_away(str(hand.player))
                self.pieces.update((("shown", piece.pips), piece) for piece in groups[hand])
                self._push_boneyard_from(groups[hand])
        for hand in hands:
            self.timeline.record(hand)

    def _push_boneyard_from(self, group: list[Piece]) -> None:
        in_the_way = [key for key in self.boneyard if self.pieces[key].collides(group, 0.3)]
        for key in in_the_way:
            self.boneyard.remove(key)
            del self.pieces[key]
