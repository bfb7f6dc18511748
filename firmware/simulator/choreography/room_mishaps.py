"""Disturbances that can come before a play of any game: light, the stand, and arms that play nothing."""

from dataclasses import replace

from firmware.simulator.choreography.timeline import Timeline
from firmware.simulator.disturbances import Disturbance
from vision.rendering.paint import heading, pick


def disturb(timeline: Timeline) -> None:
    rng, room = timeline.rng, timeline.room
    if timeline.happens(Disturbance.LAMP):
        room = replace(room, lamp=not room.lamp)
    if timeline.happens(Disturbance.SHADOW):
        room = replace(room, shade=None if room.shade else heading(rng) * rng.uniform(0.5, 5))
    if timeline.happens(Disturbance.KNOCK):
        # It lands on the far side of where it began, so that many knocks never lose sight of the hands.
        away = -room.shift / abs(room.shift) * (1 + 0.5 * heading(rng)) if room.shift else heading(rng)
        room = replace(room, shift=away / abs(away) * rng.uniform(0.45, 0.7), turn=rng.uniform(-0.015, 0.015))
        timeline.shake(0.6)
    if timeline.happens(Disturbance.SHAKE):
        timeline.shake(timeline.pace * 1.5)
    if room != timeline.room:
        timeline.room = room
        timeline.rest(0.4)
    for disturbance, seconds in ((Disturbance.REACH, 0.4), (Disturbance.RESTING_ARM, 2.4)):
        if timeline.happens(disturbance):
            points = [piece.center for piece in timeline.pieces.values() if piece.posture == "up"]
            touch = (pick(rng, list(timeline.seating.seats.values())), pick(rng, points or [0j]))
            timeline.approach(touch)
            timeline.hold(touch, seconds=seconds)
            timeline.leave(touch)
            timeline.rest(0.4)
