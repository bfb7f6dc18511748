"""People who watch the panel: they accept a reading that is right, and key in what is misread or missed."""

from firmware.table import Topic
from hardware.gpio import Key
from scoring import Kind, Phase

_MOST_READINGS = 30


def play_attentively(rig, film):
    """Play a film of stills, of one round. Returns the share of its tiles that the camera had right."""
    frames = iter(film)
    laying = list(film.plays)
    read = 0
    truth = rig.game.copy()
    shown = -1

    def show_until(index):
        nonlocal shown
        while shown < index:
            frame = next(frames)
            shown = frame.index
            rig.show(frame)

    for event in film.truth.events:
        truth.apply(event)
        if rig.topic is Topic.OPENER:
            rig.choose(event.player)
        if laying and laying[0].event == event:
            show_until(laying.pop(0).frame)
            if _accept(rig, truth):
                read += 1
                continue
        elif event.kind is Kind.HAND:
            show_until(film.hands[-1].frame)
            if _count(rig, film.truth):
                break
        _ignore_readings(rig)
        rig.enter(event)
    return read / len(film.plays)


def _same(game, truth):
    return [laid.tile for laid in game.table] == [laid.tile for laid in truth.table] and (
        (game.result(), sorted(end.value for end in game.ends))
        == (truth.result(), sorted(end.value for end in truth.ends))
    )


def _accept(rig, truth):
    for _ in range(_MOST_READINGS):
        proposal = rig.reading
        if _same(rig.game, truth) or proposal is None:
            break
        if proposal.answer and _same(proposal.answer.after(rig.game), truth):
            rig.press(Key.A)
        else:
            rig.menu("Ignore the reading")
    return _same(rig.game, truth)


def _count(rig, truth):
    if rig.topic is not Topic.COUNT:
        return False
    owners = [rig.reading.answer, *rig.reading.choices]
    right = [at for at, answer in enumerate(owners) if answer.after(rig.game).rounds == truth.rounds]
    if right:
        rig.press(*[Key.RIGHT] * right[0])
        while rig.game.phase is Phase.SHOWING:
            rig.press(Key.A)
    return bool(right)


def _ignore_readings(rig):
    for _ in range(_MOST_READINGS):
        if rig.reading is not None:
            rig.menu("Ignore the reading")
