from scoring.games.multiples import MUGGINS, Multiples, multiples_traits


class Muggins(Multiples):
    multiple = 5
    traits = multiples_traits(
        id="muggins",
        name="Muggins",
        multiple=multiple,
        example="6-6 + 3 = 15",
        call=MUGGINS,
        deal={2: 7, 3: 5, 4: 5},
    )
