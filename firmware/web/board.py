"""A game as the page draws it, live or in a replay. Nothing here adds up the ends."""

from collections.abc import Mapping, Sequence

from firmware.table import Offer
from firmware.table.hints import double_to_cover, rounds_ended, unwon_blocks, usable_ends
from firmware.table.race import positions
from firmware.table.ready_made import title
from firmware.table.recap import Recap, best_play, recap
from firmware.translations import Phrase, Translator
from firmware.translations.explaining import cause_phrase, score_phrase
from firmware.translations.wording import event_phrase, outcome_text
from firmware.web.lines import Line, lines_of
from firmware.web.messages import Message
from scoring import Award, Game, Goal, Kind, Phase, Shape, Step, Tile, Why

MOST_MOVES = 200
MOST_RACE_POINTS = 400
_MOST_ENDS_WITH_REPEATS = 4


class SideShown(Message):
    name: str
    names: tuple[str, ...]
    score: int
    won: bool
    leads: bool
    needs: int | None
    left: bool


class AwardShown(Message):
    player: str
    """The name of the side that scores: a team's, or a lone player's."""
    points: int
    why: str


class RoundShown(Message):
    void: bool
    points: list[int]
    """Each side's, as `totals` are."""
    totals: list[int]
    fix: str | None
    """The key of the offer that corrects its result, if it was given by one."""


class Move(Message):
    at: int
    round: int
    kind: Kind
    player: str | None
    text: str
    note: str | None
    awards: list[AwardShown]
    fix: str | None


class RecapShown(Message):
    title: str
    ending: str | None
    awards: list[AwardShown]
    notes: list[str]
    unseen: tuple[Tile, ...]


class Best(Message):
    title: str
    text: str


class Board(Message):
    title: str
    players: tuple[str, ...]
    sides: list[SideShown]
    scored: bool
    by_totals: bool
    lowest: bool
    target: int | None
    endless: bool
    double: str | None
    round: int
    last_round: int | None
    phase: Phase
    outcome: str | None
    turn: str | None
    to_show: tuple[str, ...]
    has_layout: bool
    lines: list[Line]
    """Between rounds, those of the round before."""
    ends: list[int]
    cover: str | None
    recap: RecapShown | None
    best: Best | None
    rounds: list[RoundShown]
    race: list[list[int]]
    """Each side's score at the start, and after each move that changed one."""
    length: int
    moves: list[Move]
    """The latest MOST_MOVES."""


def board(t: Translator, game: Game, fixes: Mapping[int, Offer], *, by_totals: bool = False) -> Board:
    steps = game.steps
    looking_back = recap(game)
    lines = lines_of(looking_back.laid_out if looking_back else game)
    awaits_tiles = not (by_totals or looking_back or game.shape is Shape.HANDS)
    shows_ends = not (game.hides_sum or game.finished or game.shape in (Shape.ROW, Shape.PILE))
    cover = double_to_cover(game) if shows_ends else None
    best = best_play(game) if game.finished else None
    target = game.options.get("target")
    return Board(
        title=t(title(game.traits.id, game.players, game.chosen_options)),
        players=game.seated,
        sides=_sides(game),
        scored=game.goal is not Goal.NO_POINTS,
        by_totals=by_totals,
        lowest=game.goal is Goal.LOWEST,
        target=None if target is None else int(target),
        endless=game.endless and not game.finished,
        double=None if game.double_due is None else str(game.double_due),
        round=max(1, len(game.rounds)) if game.finished else 1 + rounds_ended(game),
        last_round=_last_round(game),
        phase=game.phase,
        outcome=outcome_text(t, game.result()) if game.finished else None,
        turn=game.turn,
        to_show=game.to_show,
        has_layout=bool(lines) or awaits_tiles,
        lines=lines,
        ends=_ends(game) if shows_ends else [],
        cover=None if cover is None else str(cover),
        recap=_recap(t, game, looking_back) if looking_back else None,
        best=Best(title=t(best.title), text=t(best.text)) if best else None,
        rounds=_rounds(game, steps, fixes),
        race=_race(game, steps),
        length=len(steps),
        moves=_moves(t, game, steps, fixes),
    )


def round_ends(game: Game) -> list[int]:
    """For each round, how many moves had been made by its last."""
    return list({step.round: made for made, step in enumerate(game.steps, 1)}.values())


def awards_shown(t: Translator, game: Game, awards: Sequence[Award]) -> list[AwardShown]:
    return [
        AwardShown(player=_side_name(game, player), points=score.points, why=t(score_phrase(score)))
        for player, score in awards
    ]


def _side_name(game: Game, player: str) -> str:
    return next((side.name for side in game.sides if player in side.players), player)


def _sides(game: Game) -> list[SideShown]:
    return [
        SideShown(
            name=position.side.name,
            names=position.side.players,
            score=position.score,
            won=position.side.players[0] in game.winners,
            leads=position.leads,
            needs=position.needs,
            left=position.has_left,
        )
        for position in positions(game)
    ]


def _last_round(game: Game) -> int | None:
    """The number of the game's last round, if it has one. Each void round makes it one later."""
    most = game.options.get("rounds")
    if most is None:
        return None
    return int(most) + sum(each.ending is Kind.VOID for each in game.rounds)


def _ends(game: Game) -> list[int]:
    values = [end.value for end in usable_ends(game)]
    return values if len(values) <= _MOST_ENDS_WITH_REPEATS else list(dict.fromkeys(values))


def _recap(t: Translator, game: Game, looking_back: Recap) -> RecapShown:
    """The points of a round that was given by its result are shown with no reason."""
    awards = [
        AwardShown(
            player=_side_name(game, player),
            points=score.points,
            why="" if score.why is Why.RESULT else t(score_phrase(score)),
        )
        for player, score in looking_back.awards
    ]
    return RecapShown(
        title=t(looking_back.title),
        ending=t(looking_back.ending) if looking_back.ending else None,
        awards=awards,
        notes=[t(note) for note in looking_back.notes],
        unseen=looking_back.unseen,
    )


def _rounds(game: Game, steps: Sequence[Step], fixes: Mapping[int, Offer]) -> list[RoundShown]:
    results = {steps[at].round: fix.key for at, fix in fixes.items() if steps[at].event.kind is Kind.RESULT}
    players = [side.players[0] for side in game.sides]
    totals = [0] * len(players)
    rounds = []
    for each in game.rounds:
        points = [each.points[player] for player in players]
        totals = [total + gain for total, gain in zip(totals, points, strict=True)]
        is_void = each.ending is Kind.VOID
        rounds.append(RoundShown(void=is_void, points=points, totals=totals, fix=results.get(each.number)))
    return rounds


def _race(game: Game, steps: Sequence[Step]) -> list[list[int]]:
    """Each side's score at the start and after each award, thinned to about MOST_RACE_POINTS."""
    sides = game.sides
    places = {player: place for place, side in enumerate(sides) for player in side.players}
    race = [[0] * len(sides)]
    for step in steps:
        if step.awards:
            scores = race[-1].copy()
            for player, score in step.awards:
                scores[places[player]] += score.points
            race.append(scores)
    stride = 1 + len(race) // MOST_RACE_POINTS
    return [*race[:-1:stride], race[-1]]


def _moves(t: Translator, game: Game, steps: Sequence[Step], fixes: Mapping[int, Offer]) -> list[Move]:
    last_hands = {step.round: at for at, step in enumerate(steps) if step.event.kind is Kind.HAND}
    verdicts = {last_hands[number]: cause_phrase(cause) for number, cause in unwon_blocks(game).items()}
    moves = []
    for at in range(len(steps))[-MOST_MOVES:]:
        step = steps[at]
        note = verdicts.get(at) or _what_a_pass_lacked(game, step)
        move = Move(
            at=at,
            round=step.round,
            kind=step.event.kind,
            player=step.event.player,
            text=t(event_phrase(game, step.event)),
            note=t(note) if note else None,
            awards=awards_shown(t, game, step.awards),
            fix=fixes[at].key if at in fixes else None,
        )
        moves.append(move)
    return moves


def _what_a_pass_lacked(game: Game, step: Step) -> Phrase | None:
    """The values that were open at a pass, which everybody may remember that the player lacks."""
    is_a_pass_on_tiles = step.event.kind is Kind.PASS and bool(step.ends)
    may_show_ends = game.shape is Shape.LINE and not game.hides_sum
    if not (is_a_pass_on_tiles and may_show_ends):
        return None
    values = sorted({end.value for end in step.ends})
    return Phrase("Open ends: {ends}", ends=", ".join(map(str, values)))
