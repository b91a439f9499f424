// How a fabric is made. A form is cut into a pattern of particles and triangles or cells, and that is woven into the
// rest. Stored tables are woven in just the same way.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "daemon/geometry/mesh/layout.h"
#include "daemon/geometry/precise.h"

typedef Array(Vec3) PointArray;

// FabricTables that grow.
typedef struct {
    PointArray positions;
    Array(FabricUv) uvs;
    IndexArray corners, vertex_particles, skin_corners;
    Array(FabricBinding) bindings;
} Pattern;

// One making of a fabric.
typedef struct {
    const atomic_bool *cancel; // or NULL
    ShapeError *error;
    const char *field; // to blame for what is wrong with the pattern
} Making;

// False, with the error filled, once it is cancelled.
static inline bool making_goes_on(const Making *making) {
    // Relaxed, since the flag publishes nothing.
    if (!making->cancel || !atomic_load_explicit(making->cancel, memory_order_relaxed)) return true;
    return mesh_refuse(making->error, false, making->field, "the build was cancelled");
}

// These take a form that fabric_predict has passed.
void pattern_rope(const FabricForm *form, Pattern *pattern);
void pattern_grid(const FabricForm *form, Pattern *pattern);
void pattern_box(const FabricForm *form, Pattern *pattern);
void pattern_sphere(const FabricForm *form, Pattern *pattern);
bool pattern_cloth(const FabricForm *form, const Making *making, Pattern *pattern);

// Into how many parts a sphere cuts each edge of an icosahedron.
double sphere_frequency(const FabricForm *form);

// The corners may be in either order.
void pattern_add_cell(Pattern *pattern, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
void pattern_add_triangle(Pattern *pattern, uint32_t a, uint32_t b, uint32_t c);

bool fabric_tables_check(const FabricTables *tables, const Making *making);
// Checks the tables first. Returns NULL with the error filled if they are unsound.
Fabric *tables_weave(const FabricTables *tables, const Making *making);

// Of a fabric with these counts, apart from its colours and what it keeps of a mesh.
uint64_t fabric_bytes(const FabricSize *size);

static inline uint32_t corners_per_element(FabricKind kind) {
    return kind == FABRIC_SOLID ? 4 : kind == FABRIC_SHEET ? 3 : 0;
}

static inline bool point_is_in_reach(Vec3 point) {
    Vec3 size = vec_abs(point);
    return size.x <= FABRIC_MAX_COORDINATE && size.y <= FABRIC_MAX_COORDINATE && size.z <= FABRIC_MAX_COORDINATE;
}

static inline Precise offset_between(Vec3 from, Vec3 to) {
    return precise_sub(precise_from(to), precise_from(from));
}

static inline double precise_length(Precise v) {
    return sqrt(precise_dot(v, v));
}

// Along its normal, and as long as its area.
static inline Precise area_between(Vec3 a, Vec3 b, Vec3 c) {
    return precise_scale(precise_cross(offset_between(a, b), offset_between(a, c)), 0.5);
}

static inline double volume_between(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return precise_dot(area_between(a, b, c), offset_between(a, d)) / 3;
}

static inline double cell_volume(const Vec3 *positions, const uint32_t corners[4]) {
    return volume_between(positions[corners[0]], positions[corners[1]], positions[corners[2]], positions[corners[3]]);
}

// Of the points that corners name.
Bounds corners_bounds(const Vec3 *points, const uint32_t *corners, uint32_t corner_count);

static inline double bounds_extent(Bounds bounds) {
    Precise size = offset_between(bounds.low, bounds.high);
    return fmax(size.x, fmax(size.y, size.z));
}

// Whether what is inside a surface is more than rounding. A sphere's volume is 0.094 of its area to the power of 1.5.
static inline bool volume_is_real(double volume, double area) {
    return volume > 1e-7 * area * sqrt(area);
}

// What closed triangles hold. It is negative if they face inward.
double triangles_volume(const Vec3 *points, const uint32_t *corners, uint32_t triangle_count);
