"""The dialogues in which a person enters or corrects an event: tiles, their places, and deals."""

from dataclasses import replace

from firmware.table.dialogue import Choice, Dialogue
from firmware.table.hands import ask_for_hand, checked_hand, with_other_tile
from firmware.table.hints import double_to_cover, is_barred, misfits
from firmware.table.results import result
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, REFUSALS, refusal_phrase, tiles_text
from scoring import Event, Game, IllegalEventError, Kind, Reason, Tile

_ENTERED = (Kind.START, Kind.HAND, Kind.REMOVE, Kind.DEAL, Kind.PLAY)
"""The events that are entered as tiles, the most pressing first."""


def kind_due(game: Game, player: str) -> Kind | None:
    """What this player would enter now."""
    allowed = game.allowed(player) | game.allowed()
    return next((kind for kind in _ENTERED if kind in allowed), None)


def new_event(ask: Dialogue, game: Game, kind: Kind, player: str) -> Event:
    match kind:
        case Kind.START:
            tile = game.double_due or ask.tile(KINDS[kind], game)
            return Event(kind, tiles=(tile,))
        case Kind.HAND:
            return ask_for_hand(ask, game, player, joined(player))
        case Kind.REMOVE:
            return _removal(ask, game, player)
        case Kind.DEAL:
            return _deal(ask, game, player)
    tile = ask.tile(joined(player, KINDS[kind], between=" · "), game)
    return _place(ask, game, player, tile)


def other_event(ask: Dialogue, game: Game, old: Event) -> Event:
    """What `old`, one of CORRECTABLE that came after `game`, should have been."""
    player = str(old.player)
    title = Phrase("Fix {old}", old=tiles_text(old.tiles))
    match old.kind:
        case Kind.PLAY:
            return _place(ask, game, game.turn or player, ask.tile(title, game), old)
        case Kind.START:
            return replace(old, tiles=(ask.tile(title, game),))
        case Kind.REMOVE:
            return _removal(ask, game, player)
        case Kind.RESULT:
            return result(ask, game, old)
    return _other_hand_or_deal(ask, game, old)


def _other_hand_or_deal(ask: Dialogue, game: Game, old: Event) -> Event:
    """One of its tiles is replaced, or a hand is given by its total."""
    is_hand = old.kind is Kind.HAND
    choices: list[tuple[Phrase, int | None]] = [(Phrase("Total"), None)] if is_hand else []
    choices += [(joined(tile), place) for place, tile in enumerate(old.tiles)]
    place = ask.among(Phrase("Which tile?"), choices)
    if place is None:
        player = str(old.player)
        return ask_for_hand(ask, game, player, Phrase("Fix {old}", old=player), game.hand_value(old))
    changed = with_other_tile(ask, game, old, place)
    return checked_hand(ask, game, changed) if is_hand else changed


# Plays


def _place(ask: Dialogue, game: Game, player: str, tile: Tile, old: Event | None = None) -> Event:
    """The play of `tile`, with its place asked for only if that matters. `old` is the play being corrected.

    A new tile stays where the old one lay, if it fits there. The same tile is being moved, perhaps to a
    place that a rule bars.
    """
    plays = [play for play in game.legal_plays(player) if play.tile == tile]
    if old is not None and old.tile != tile:
        in_the_same_place = [play for play in plays if play.on == old.on]
        plays = in_the_same_place or plays
    is_being_moved = old is not None and old.tile == tile
    barred = _barred_places(game, player, tile) if is_being_moved and plays else []
    if barred:
        return _which_place(ask, game, [*plays, *barred])
    if len(plays) == 1:
        return plays[0]

    with_no_place = Event.play(player, tile)
    try:
        game.after(with_no_place)
    except IllegalEventError as error:
        if error.reason is Reason.AMBIGUOUS:
            return _which_place(ask, game, plays)
        return let_stand(ask, game, with_no_place, error)
    return with_no_place  # Every place gives the same game, so a later tile may yet say which it was.


def _which_place(ask: Dialogue, game: Game, plays: list[Event]) -> Event:
    places = {play.on: (_place_name(game, play), play) for play in plays}
    return ask.among(Phrase("{tile} on…", tile=plays[0].tile), places.values())


def _place_name(game: Game, play: Event) -> Phrase:
    """The tile that a play lies against, and whose train that is."""
    owners = (end.owner for end in game.ends if end.tile == play.on and not end.hub)
    return joined(play.on, next(owners, None))


def _barred_places(game: Game, player: str, tile: Tile) -> list[Event]:
    return [way for way in misfits(game, player, tile) if is_barred(game, way)]


def let_stand(ask: Dialogue, game: Game, play: Event, error: IllegalEventError) -> Event:
    """Ask where an illegal tile lies, and return the play that lets it stand there.

    That is an end which it matches but which a rule bars, or one that it does not match.
    Raises `error` if it can stand nowhere.
    """
    ways = misfits(game, str(play.player), play.tile)
    if not ways:
        raise error
    barred = [way for way in ways if is_barred(game, way)]
    mismatches = [way for way in ways if way not in barred]
    if reason := what_bars(game, error):
        ask.check(Phrase("Let it stand?"), reason)
    was_meant_for_a_barred_end = reason is not None or not mismatches
    if barred and was_meant_for_a_barred_end:
        places: list[tuple[Phrase, Event | None]] = [(_place_name(game, way), way) for way in barred]
        if mismatches:
            places.append((Phrase("Somewhere else"), None))
        if chosen := ask.among(Phrase("{tile} on…", tile=play.tile), places):
            return chosen
    choices = [(Choice(str(way), _touching(way)), way) for way in mismatches]
    return ask.pick(Phrase("Misfit. Let it stand?"), choices)


def what_bars(game: Game, error: IllegalEventError) -> Phrase | None:
    """Why a play is refused, unless it is only that the tile does not match."""
    if error.reason is not Reason.NO_MATCH:
        return refusal_phrase(error)
    double = double_to_cover(game)
    return REFUSALS[Reason.COVER_EXPECTED].filled(double=double) if double else None


def _touching(play: Event) -> Phrase:
    """A mismatch as it lies, such as 6-1|3-2."""
    assert play.anyway is not None
    assert play.on is not None
    half, value = play.anyway
    return joined(f"{play.on.other_half(value)}-{value}|{half}-{play.tile.other_half(half)}")


# A row


def _deal(ask: Dialogue, game: Game, player: str) -> Event:
    """Tiles are asked for until the rules have enough."""
    dealt: set[Tile] = set()
    for event in game.events:
        if event.kind is Kind.VOID:
            dealt.clear()
        elif event.kind is Kind.DEAL:
            dealt.update(event.tiles)
    tiles: tuple[Tile, ...] = ()
    while True:
        tile = ask.tile(Phrase("Tile {number}:", number=len(tiles) + 1), game)
        if tile in tiles or tile in dealt:
            raise IllegalEventError(Reason.TILE_TWICE, tile=tile)
        tiles += (tile,)
        try:
            return game.after(Event(Kind.DEAL, player, tiles)).events[-1]
        except IllegalEventError as error:
            if error.reason is not Reason.DEAL_SIZE:
                raise


def _removal(ask: Dialogue, game: Game, player: str) -> Event:
    removals = [
        (Choice(str(each), joined(tiles_text(each.tiles))), each) for each in game.legal_plays(player)
    ]
    if not removals:
        raise IllegalEventError(Reason.NOT_REMOVABLE)
    return ask.pick(KINDS[Kind.REMOVE], removals, brief=False)
