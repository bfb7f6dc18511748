// Holds a Raspberry Pi Camera Module 2 or 3, lens down, on the side of a 20 mm extrusion.
// One M5 screw is both fixing and hinge. Print it as it lies, with no supports. Millimetres.

holes = [21, 12.5];  // between the camera's screws
board = [25, 24];
edge = 2;            // from the board's far edge to the nearest screws
screw = 2.4;         // M2, loose
bolt = 5.4;          // M5, loose
floor = 2.4;
standoff = 3;        // clears the parts on the board's face, and still lets the lens through
window = 14;         // across, for the lens housing and its small ribbon
wall = 4;
hinge = 30;          // high enough for the camera to tilt 30 degrees under the arm
ear = 20;
$fn = 48;

half = board.x / 2 + 1.5;
// The lens lies between the screws at y = 0, and the ribbon leaves towards -y.
near = holes.y + edge - board.y - 4;
far = holes.y + edge + 5;

module at_screws() {
    for (x = [-1, 1] * holes.x / 2, y = [0, holes.y]) translate([x, y, 0]) children();
}

module plate() {
    difference() {
        union() {
            translate([-half, near, 0]) cube([2 * half + wall, far - near, floor]);
            at_screws() cylinder(d = 4.6, h = floor + standoff);
        }
        at_screws() translate([0, 0, -1]) cylinder(d = screw, h = floor + standoff + 2);
        translate([-window / 2, -window / 2, -1]) cube([window, window / 2 + holes.y + edge, floor + 2]);
    }
}

module hinge_ear() {
    difference() {
        hull() {
            translate([half, near, 0]) cube([wall, far - near, floor]);
            translate([half, 0, hinge]) rotate([0, 90, 0]) cylinder(d = ear, h = wall);
        }
        translate([half - 1, 0, hinge]) rotate([0, 90, 0]) cylinder(d = bolt, h = wall + 2);
    }
}

plate();
hinge_ear();

// The camera is drawn in the preview only.
if ($preview) translate([0, 0, floor + standoff]) {
    color("seagreen") difference() {
        translate([-board.x / 2, holes.y + edge - board.y, 0]) cube([board.x, board.y, 1]);
        at_screws() translate([0, 0, -1]) cylinder(d = 2.2, h = 3);
    }
    color("dimgray") translate([-5.4, -5.4, -7]) cube([10.8, 10.8, 7]);
    color("ivory") translate([-10, holes.y + edge - board.y, 1]) cube([20, 5.5, 2.5]);
    color("white") translate([-8, -32, 2]) cube([16, 23, 0.3]);
}
