// A soft body's material. One line here puts a setting in params, in `soft.get` and in snapshot files.
#pragma once

// clang-format off
// `DO` takes its name, its member of SoftMaterial, its range, its unit and its doc.
#define SOFT_NUMBERS(DO) \
    DO(density, density, 1e-6, 1e9, NULL, \
       "kg/m for a rope, kg/m² for cloth, kg/m³ for a volume. A `mass` replaces it.") \
    DO(particle_radius, radius, 1e-4, 100, "m", "How far its surface stands off its particles.") \
    DO(damping, damping, 0, 1e4, "1/s", \
       "How fast all motion dies but that of a rigid whole; a pinned swing, at a tenth.") \
    DO(stretch, stretch, 0, 1e12, NULL, \
       "The load for each unit of strain: N for a rope, N/m for cloth, Pa for a volume. 0 turns it off.") \
    DO(shear, shear, 0, 1e12, "N/m", "The same for the diagonals of a grid.") \
    DO(bend, bend, 0, 1e12, NULL, "Flexural rigidity: N·m² for a rope, N·m for cloth.") \
    DO(bulk, bulk, 0, 1e12, "Pa", "What holds a volume's cells, or all that closed cloth encloses, to their volume.") \
    DO(pressure, pressure, 0, 1e12, "Pa", "Inside closed cloth at its rest volume, above that outside.") \
    DO(tether_slack, tether_slack, 0, 10, NULL, "The share by which a tether is longer than the way to its pin at rest.") \
    DO(youngs_modulus, young, 1, 1e12, "Pa", "For `fem`.") \
    DO(poissons_ratio, poisson, 0, 0.499, NULL, "For `fem`.") \
    DO(loss_factor, loss_factor, 0, 2, NULL, "For `fem`: twice the damping ratio of its slowest stretching.") \
    DO(wind_scale, wind_share, 0, 100, NULL, "Multiplies the wind, its own or the world's.") \
    DO(drag, drag, 0, 100, NULL, "A coefficient. With it and `lift` at 0, the body feels no air.") \
    DO(lift, lift, 0, 100, NULL, "A coefficient.")

// The same without a range or a unit.
#define SOFT_FLAGS(DO) \
    DO(tethers, tethers, "Whether each particle is kept within reach of the nearest pin.") \
    DO(self_collision, self_collision, "Whether it collides with itself.")
// clang-format on

#define SOFT_MAX_WIND 1000
