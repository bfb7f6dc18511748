"""A round of which the camera sees only the hands left at its end."""

from firmware.simulator.choreography.round import Round


class HandsRound(Round):
    followed = False

    def set_out(self) -> None:
        """Stand before each player the tiles that they will show."""
        for event in self.events:
            for _ in event.tiles:
                self.take(str(event.player))
