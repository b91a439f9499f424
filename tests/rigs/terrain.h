// Static ground for boards. Each piece is given in the frame of a `site`: it is ridden along Z, and its flat is y = 0.
#pragma once

#include "daemon/rigs/placement.h"
#include "tests/worlds/lab.h"

#define SITE_AT_ORIGIN ((Placement){{0, 0, 0}, QUAT_IDENTITY})

// A box between two corners.
BodyId terrain_box(Lab *lab, Placement site, Vec3 low, Vec3 high);
// A slab 1 km square.
BodyId terrain_floor(Lab *lab, Placement site);
// A level mesh, 8 m wide, of square cells that are split in two.
BodyId terrain_tiles(Lab *lab, Placement site, float from_z, float to_z, float cell);
// The same as a heightfield.
BodyId terrain_field(Lab *lab, Placement site, float from_z, float to_z, float cell);

// These are meshes 20 m wide. This one's section goes through these points (z, y), and it faces up where z rises.
BodyId terrain_section(Lab *lab, Placement site, const float (*points)[2], uint32_t count);
// 50 m of flat up to z = 0, a slope up to a height, and 50 m of flat on top.
BodyId terrain_bank(Lab *lab, Placement site, float angle, float height);
// 50 m of flat up to z = 0, a quarter circle of up to 128 facets, a vertical part that may be 0 high, and a platform.
BodyId terrain_quarter_pipe(Lab *lab, Placement site, float radius, uint32_t facets, float vertical);
// Two of those that face each other, with a flat of this length, which may be 0, about z = 0.
BodyId terrain_half_pipe(Lab *lab, Placement site, float radius, uint32_t facets, float vertical, float flat);

// A box 3 m high, whose face is at this z and looks toward -Z.
BodyId terrain_wall(Lab *lab, Placement site, float z);
// A round bar along Z, 5 cm thick, whose top is at this height.
BodyId terrain_rail(Lab *lab, Placement site, float from_z, float to_z, float height);
