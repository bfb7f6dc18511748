"""The score sheet, as plain lines for a terminal."""

from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len

from scoring import Game, Goal, Kind, Phase, Step


def _padding(text: str, width: int) -> str:
    return " " * (width - cell_len(text))


def step_line(game: Game, step: Step) -> str:
    """An event, the ends that a play leaves, and what it scores and why."""
    event = str(step.event)
    notes = []
    if step.event.kind is Kind.PLAY and step.ends and not game.hides_sum:
        notes.append("ends " + " ".join(str(end.value) for end in step.ends))
    notes += [f"{award.player} {award.score.points:+} ({award.score})" for award in step.awards]
    width = max(map(cell_len, game.everyone)) + len(": play 6-6 on 6-6")
    return "   ".join([event + _padding(event, width), *notes]).rstrip()


def totals_lines(game: Game) -> Iterator[str]:
    """Each round's points and the totals in columns, then who won or who is awaited."""
    if game.traits.goal is not Goal.NO_POINTS:
        rows = [["", *game.everyone]]
        for each in game.rounds:
            label = f"Round {each.number}" + (" (void)" if each.ending is Kind.VOID else "")
            points = (str(n) if n or name in each.seated else "-" for name, n in each.points.items())
            rows.append([label, *points])
        rows.append(["Total", *map(str, game.scores.values())])
        first, *widths = (max(map(cell_len, column)) for column in zip(*rows, strict=True))
        for label, *cells in rows:
            right = (_padding(cell, width) + cell for cell, width in zip(cells, widths, strict=True))
            yield "   ".join([label.ljust(first), *right])
        yield ""
    if game.finished and game.goal is Goal.LOWEST and len(game.teams) > 2:
        yield _ranking(game)
    yield _status(game)


def _ranking(game: Game) -> str:
    """The winners, then the others from the fewest pips up. Equal totals share a place."""
    standing = {name: (name not in game.winners, game.scores[name]) for name in game.seated}
    order = sorted(standing.values())
    names = sorted(standing, key=standing.__getitem__)
    return "Ranking: " + ", ".join(f"{order.index(standing[name]) + 1}. {name}" for name in names)


def _status(game: Game) -> str:
    if game.finished:
        if not game.winners:
            return "The game was ended." if game.events[-1].kind is Kind.END else "The game is lost."
        return " and ".join(game.winners) + (" wins." if len(game.winners) == 1 else " share the win.")
    if game.phase is Phase.SHOWING:
        return f"Waiting for a hand from {', '.join(game.to_show)}."
    if game.turn is not None:
        return f"{game.turn} to play."
    return f"{game.suggested_opener} to open." if game.suggested_opener else "Waiting for the opener."


def sheet_lines(game: Game) -> Iterator[str]:
    """The whole game, round by round."""
    options = (f"{key}={value}" for key, value in game.chosen_options.items())
    yield "; ".join([f"{game.traits.name.en}: {', '.join(game.players)}", *options])
    unwon = {each.number: each.verdict for each in game.rounds if each.verdict and not each.verdict.player}
    for number, steps in groupby(game.steps, lambda step: step.round):
        yield ""
        yield f"Round {number}"
        yield from (f"  {step_line(game, step)}" for step in steps)
        if number in unwon:
            yield f"  {unwon[number]}"
    yield ""
    yield from totals_lines(game)
