# Everything here is optional: the OLED Bonnet and the camera only plug in.
options:
  fontname: DejaVu Sans
  bgcolor: WH

connectors:
  Pi:
    type: 40-pin header, through the stacking header
    show_pincount: false
    notes: "Numbers are pins of the header.\nSettings use the GPIO numbers."
    pins: [1, 3, 5, 9, 6, 8, 10, 12, 14, 32, 33, 36, 35, 38, 40, 18, 22, 39]
    pinlabels: [3.3 V, GPIO 2 SDA, GPIO 3 SCL, GND, GND, GPIO 14 TX, GPIO 15 RX, GPIO 18, GND,
                GPIO 12, GPIO 13, GPIO 16, GPIO 19, GPIO 20, GPIO 21, GPIO 24, GPIO 25, GND]
  Panel:
    type: Bare 128x64 I2C module
    notes: "Only in place of the Bonnet.\nPin order varies: follow its labels."
    pinlabels: [VCC, SDA, SCL, GND]
  Serial:
    type: Serial display or adapter
    notes: 3.3 V only
    pinlabels: [GND, RX, TX]
  Buzzer:
    type: Passive piezo
    notes: 330 ohms in series with +
    pinlabels: ["+", "-"]
  Seats:
    type: Push buttons, normally open
    notes: Each joins its wire to Common.
    pinlabels: [Seat 1, Seat 2, Seat 3, Seat 4, Seat 5, Seat 6, Seat 7, Seat 8, Common]

cables:
  I2C: {category: bundle, colors: [RD, BU, YE, BK], length: 0.2, show_name: false}
  Link: {category: bundle, colors: [BK, GN, OG], length: 0.5, show_name: false}
  Sound: {category: bundle, colors: [RD, BK], length: 0.2, show_name: false}
  Calls: {category: bundle, colors: [BN, RD, OG, YE, GN, BU, VT, GY, BK], length: 1.5, show_name: false}

connections:
  - [Pi: [1, 3, 5, 9], I2C: [1-4], Panel: [1-4]]
  - [Pi: [6, 8, 10], Link: [1-3], Serial: [1-3]]
  - [Pi: [12, 14], Sound: [1-2], Buzzer: [1-2]]
  - [Pi: [32, 33, 36, 35, 38, 40, 18, 22, 39], Calls: [1-9], Seats: [1-9]]
