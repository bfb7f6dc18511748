"""What the players may do in the ordinary course of a game."""

from functools import partial

from firmware.table.calls import call_kinds, make_call, who_laid
from firmware.table.commands import Begin, Outcome
from firmware.table.corrections import CALLS
from firmware.table.dialogue import Dialogue
from firmware.table.entry import kind_due, new_event
from firmware.table.offering import Offering
from firmware.table.prompts import Offer, Question, Role, Topic
from firmware.table.series import Series
from firmware.table.setting_up import draft
from firmware.table.state import State
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, kind_phrase
from scoring import Event, Kind

_PLAIN = (Kind.DOMINO, Kind.DRAW, Kind.PASS, Kind.STUCK, Kind.TOPPLE)
_KEEP_THE_TURN = CALLS | {Kind.ADJUST, Kind.DRAW}


def moves(offering: Offering) -> list[Offer]:
    """An offer of each thing that moves the round on: a tile, a pass, its end, a hand, the next player."""
    state = offering.state
    game = state.game
    moves_made = sum(event.kind not in _KEEP_THE_TURN for event in game.events)
    turn = offering.round, moves_made  # An offer that is about this turn lapses with it.
    allowed = {name: game.allowed(name) for name in game.seated}

    offers = _entries(offering, turn)
    for kind in _PLAIN:
        players = [name for name in game.seated if kind in allowed[name]]
        if kind in (Kind.DRAW, Kind.PASS):
            players = [name for name in players if name == (game.turn or state.credited)]
        if players:
            made_already = offering.times_logged(kind)  # Two who tap together draw once.
            deed = partial(_plain, state, kind, players)
            only_player = players[0] if len(players) == 1 else None
            offers.append(offering.make(Role.MOVE, KINDS[kind], deed, turn, made_already, player=only_player))
    if Kind.BLOCKED in game.allowed():
        offers.append(
            offering.make(Role.MOVE, KINDS[Kind.BLOCKED], lambda _: state.add(Event(Kind.BLOCKED)), turn)
        )
    if any(Kind.CATCH in kinds for kinds in allowed.values()):
        meaning = offering.round, offering.times_logged(Kind.CATCH)
        offers.append(offering.make(Role.AMEND, KINDS[Kind.CATCH], partial(_catch, state), meaning))
    guessed_ending = state.found.guess
    if guessed_ending is not None:
        heed = partial(_heed, state, guessed_ending.key)
        offers.append(offering.make(Role.COUNT, Phrase("Count the hands"), heed, guessed_ending.key))
    hands_may_come = Kind.HAND in game.traits.events and bool(game.table or game.to_show)
    camera_sees_several_players = state.found.has_camera and len(game.seated) > 1
    if hands_may_come and camera_sees_several_players:
        offers.append(offering.make(Role.SHOW, Phrase("Show a hand"), partial(_show, state), offering.round))
    if _turn_can_move_on(state):
        label = Phrase("Next player")
        offers.append(offering.make(Role.NEXT, label, lambda _: state.credit_next(), turn, state.credited))
    return offers


def _turn_can_move_on(state: State) -> bool:
    game = state.game
    awaits_a_play = not game.to_show and Kind.START not in game.allowed()
    has_a_next_player = state.credited is not None and len(game.seated) > 1
    if not (awaits_a_play and has_a_next_player):
        return False
    return game.turn is None or Kind.PASS in game.allowed(game.turn)


def _entries(offering: Offering, turn: object) -> list[Offer]:
    """An offer for each hand that is due, or else one for the tile or the deal that is."""
    state = offering.state
    game = state.game

    def enter(kind: Kind, player: str, ask: Dialogue) -> None:
        state.add(new_event(ask, game, kind, player))

    def entry(kind: Kind, player: str | None, *meaning: object) -> Offer:
        label = joined(KINDS[kind], game.double_due)
        return offering.make(Role.ENTER, label, partial(enter, kind, str(player)), *meaning, player=player)

    if game.to_show:
        return [entry(Kind.HAND, name, offering.round, game.went_out) for name in game.to_show]
    if Kind.START in game.allowed():
        return [entry(Kind.START, None, offering.round)]
    player = game.turn or state.credited
    kind = kind_due(game, player) if player else None
    return [entry(kind, player, turn)] if kind else []


def _plain(state: State, kind: Kind, players: list[str], ask: Dialogue) -> None:
    state.add(Event(kind, ask.player(KINDS[kind], players)))


def _catch(state: State, ask: Dialogue) -> None:
    """Enter a catch of any player. The callout button can catch only whoever laid the last tile."""
    players = state.game.seated
    other = ask.player(Phrase("Who is caught?"), players)
    caller = ask.player(Phrase("Who called?"), [name for name in players if name != other])
    state.add(Event(Kind.CATCH, caller, other=other))


def _show(state: State, ask: Dialogue) -> None:
    game = state.game
    state.name_next_hand(ask.player(Phrase("Whose hand?"), game.to_show or game.seated))


def _heed(state: State, key: str, _: Dialogue) -> None:
    """Let the camera's guess that the round is over come forward, to be answered like any reading."""
    state.readings.heeded = key
    state.look()


def callouts(offering: Offering, asked: Question | None) -> list[Offer]:
    """An offer of each call for each player and for "somebody", and one for each seat's button.

    Their keys last for the whole round, so that a call made in haste is not refused as out of date.
    """
    state = offering.state
    game = state.game
    kinds = call_kinds(game)

    def call(kind: Kind, player: str | None, _: Dialogue) -> None:
        make_call(state, kind, player)

    def press_seat(player: str, ask: Dialogue) -> Outcome | None:
        """It answers "Who?". Else it is one's own call on one's own tile, and a challenge on any other."""
        if asked is not None and asked.topic in (Topic.OPENER, Topic.CALLER):
            keys = [answer.key for answer in asked.answers if answer.player == player]
            return offering.deeds[keys[0]](ask) if keys else None
        if kinds is not None:
            make_call(state, kinds.own if player == who_laid(state) else kinds.challenge, player)
        return None

    offers = []
    calls = {Role.CALL: kinds.own, Role.CHALLENGE: kinds.challenge} if kinds else {}
    for role, kind in calls.items():
        label = kind_phrase(game, kind)
        for name in (None, *game.seated):
            offers.append(offering.make(role, label, partial(call, kind, name), offering.round, player=name))
    for name in game.seated:
        offers.append(offering.make(Role.SEAT, joined(name), partial(press_seat, name), player=name))
    return offers


def rematch(offering: Offering, series: Series) -> Offer:
    """The same game for those still seated. It goes on with the series, unless that has been won."""
    game = offering.state.game
    again = draft(game.rules, game.seated, game.chosen_options, game.team_names)
    begin = Begin(again, offering.state.totals, series.best_of, continues_series=series.winner(game) is None)
    label = Phrase("Rematch") if len(game.seated) > 1 else Phrase("Same again")
    return offering.make(Role.AGAIN, label, lambda _: Outcome(begins=begin))
