"""Disturbances that can come before a play of any game: light, the stand, and arms that play nothing."""

from dataclasses import replace

from firmware.simulator.choreography.timeline import Timeline
from firmware.simulator.disturbances import Disturbance
from vision.rendering.film_shot import Conditions
from vision.rendering.paint import Rng, heading, pick


def interrupt(timeline: Timeline) -> None:
    _change_conditions(timeline)
    if timeline.happens(Disturbance.REACH):
        _touch_a_tile(timeline, seconds=0.4)
    if timeline.happens(Disturbance.RESTING_ARM):
        _touch_a_tile(timeline, seconds=2.4)


def _change_conditions(timeline: Timeline) -> None:
    rng = timeline.rng
    conditions = timeline.conditions
    if timeline.happens(Disturbance.LAMP):
        conditions = replace(conditions, lamp=not conditions.lamp)
    if timeline.happens(Disturbance.SHADOW):
        shade = None if conditions.shade else heading(rng) * rng.uniform(0.5, 5)
        conditions = replace(conditions, shade=shade)
    if timeline.happens(Disturbance.KNOCK):
        conditions = _knocked(rng, conditions)
        timeline.shake(0.6)
    if timeline.happens(Disturbance.SHAKE):
        timeline.shake(timeline.pace * 1.5)
    if conditions != timeline.conditions:
        timeline.conditions = conditions
        timeline.rest(0.4)


def _knocked(rng: Rng, conditions: Conditions) -> Conditions:
    """Each knock moves the picture back across where it first was, so that knocks do not add up."""
    away = heading(rng)
    if conditions.shift:
        away = -conditions.shift / abs(conditions.shift) * (1 + 0.5 * away)
    shift = away / abs(away) * rng.uniform(0.45, 0.7)
    return replace(conditions, shift=shift, turn=rng.uniform(-0.015, 0.015))


def _touch_a_tile(timeline: Timeline, seconds: float) -> None:
    """Somebody lays a hand on a face-up tile, or on the bare table if there is none."""
    seat = pick(timeline.rng, list(timeline.seating.seats.values()))
    points = [piece.center for piece in timeline.pieces.values() if piece.posture == "up"]
    touch = (seat, pick(timeline.rng, points or [0j]))
    timeline.approach(touch, grip="flat")
    timeline.hold(touch, seconds=seconds)
    timeline.leave(touch)
    timeline.rest(0.4)
