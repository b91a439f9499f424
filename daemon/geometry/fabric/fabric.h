// A fabric is what a soft body is made of: its particles at rest, and the elements that join them. It is built from a
// form, alike on every machine. It is immutable, and shared by counted reference between bodies, worlds and threads.
#pragma once

#include "daemon/base/array.h"
#include "daemon/geometry/fabric/elastic.h"
#include "daemon/geometry/shape.h"

enum {
    FABRIC_MAX_PARTICLES = 1 << 20,
    FABRIC_MAX_CELLS = 1 << 20,
    FABRIC_MAX_TRIANGLES = 1 << 21, // of a fabric, and of a form's mesh
    FABRIC_MAX_VERTICES = 3 * FABRIC_MAX_TRIANGLES,
    FABRIC_MAX_NEIGHBOURS = 1024, // of one particle
};

// In metres: the shortest edge, and the furthest that a particle may be from the origin along an axis.
#define FABRIC_MIN_EDGE 1e-5F
#define FABRIC_MAX_COORDINATE 1e4F

typedef enum { FORM_ROPE, FORM_GRID, FORM_BOX, FORM_SPHERE, FORM_MESH, FORM_TYPES } FormType;

// Each type reads only its own members. Arrays are borrowed for the call.
//
//   rope    A path through `points`, each leg of which is cut into segments[0] equal parts. Particles are numbered
//           along it.
//   grid    size.x by size.z, centred in the plane y = 0 and facing +Y, of segments[0] by segments[2] squares. Particle
//           x + (segments[0] + 1) * z is the x-th from -X and the z-th from -Z.
//   box     Centred, of `size` and `segments`. If it is filled, particle x + (segments[0] + 1) * (y + (segments[1] + 1)
//           * z) is the x-th from -X, and so on. A hollow one has that order too, without the particles inside.
//   sphere  Centred, of `radius`, with edges about `cell_size` long.
//   mesh    `points` and `corners`, welded where points are within FABRIC_MIN_EDGE.
//           As cloth, its particles are the welded points that are in some triangle, in the order given. If it is
//           filled it must be closed, and its particles are those of a cage that has 12 cells to each cube of
//           `cell_size`, or of half the mesh's length if that is less.
typedef struct {
    FormType type;
    bool filled; // with cells; else a box, a sphere or a mesh is a skin
    Vec3 size;   // from side to side
    uint32_t segments[3];
    float radius, cell_size;
    const Vec3 *points;
    const uint32_t *corners; // three points a triangle, counter-clockwise seen from outside
    uint32_t point_count, triangle_count;
} FabricForm;

// A spring of stiffness `modulus * weight` gives the whole that modulus, whatever its resolution: for a rope the force
// per unit strain (EA, in N), for a sheet the force per width per unit strain (Et, in N/m), for a solid Young's (Pa).
typedef struct {
    uint32_t particles[2];
    float length;
    float weight;
} FabricEdge;

// Two triangles (hinge[0], hinge[1], tips[0]) and (hinge[1], hinge[0], tips[1]) of a sheet. In a rope, two edges from
// the tips to a hinge whose two particles are the same. To fold it by an angle t from rest takes an energy of
// `rigidity * weight * t * t / 2`, where rigidity is EI for a rope (N m²) and that per width for a sheet (N m).
typedef struct {
    uint32_t tips[2], hinge[2];
    float span; // between the tips
    // Of the angle at rest, which is 0 if flat or straight. With unit normals n0 and n1, and e the unit vector from
    // hinge[0] to hinge[1], they are n0 . n1 and (n0 x n1) . e. A rope's sine is never negative.
    float cosine, sine;
    float weight;
} FabricBend;

// A tetrahedron abcd, whose volume (b - a) x (c - a) . (d - a) / 6 is positive.
typedef struct {
    uint32_t particles[4];
    float volume;
} FabricCell;

// Counter-clockwise seen from outside.
typedef struct {
    uint32_t particles[3];
} FabricTriangle;

// Colour c is the elements from starts[c] up to starts[c + 1]. No two of them share a particle, and they rise by their
// least particle.
typedef struct {
    uint32_t *starts;
    uint32_t count;
} FabricColours;

// A point that moves with a cell: the sum of its particles by these weights, which add up to 1. Some are negative if
// the point is outside the cell.
typedef struct {
    uint32_t cell;
    float weights[4];
} FabricBinding;

typedef struct {
    float u, v;
} FabricUv;

typedef enum { FABRIC_ROPE, FABRIC_SHEET, FABRIC_SOLID } FabricKind;

typedef struct Fabric {
    FabricKind kind;
    uint32_t particle_count, edge_count, bend_count, cell_count, triangle_count;

    Vec3 *positions; // at rest, in the form's frame
    float *shares;   // of the mass: each is positive, and they add up to 1
    FabricUv *uvs;   // from 0 to 1 along a rope and across a grid; otherwise NULL

    FabricEdge *edges;         // a rope's segments, or every side of every triangle or cell
    FabricBend *bends;         // none in a solid
    FabricCell *cells;         // only in a solid
    FabricTriangle *triangles; // a sheet, or the boundary of a solid's cells; none in a rope
    uint32_t *corners;         // the particles of a sheet's triangles or of a solid's cells, with nothing between
    FabricColours bend_colours, cell_colours;
    Elastic elastic; // only of a solid

    // Those that share an edge with particle p are neighbours[neighbour_starts[p]] up to that of p + 1, rising.
    uint32_t *neighbour_starts, *neighbours;

    // The points of a form's mesh, by the numbers that it gave them. Other forms have none.
    uint32_t vertex_count;
    uint32_t *vertex_particles; // the particle that each became, or NONE; in a solid, the one that moves it most
    FabricBinding *bindings;    // in a solid, one for each; otherwise NULL
    uint32_t *skin_corners;     // in a solid, the mesh's triangles, three vertices each
    uint32_t skin_triangle_count;

    struct Strands *strands; // the edges, as the solver takes them

    float measure;         // a rope's length, a sheet's area or a solid's volume
    float area;            // of the triangles
    bool closed;           // the triangles bound a volume; a solid always is
    float enclosed_volume; // 0 unless it is closed
    Vec3 centroid;         // of the mass
    Bounds bounds;
    float shortest_edge, mean_edge, longest_edge;

    struct FabricShell *shell; // figure/shell.h

    uint64_t digest; // equal for equal fabrics, on any machine
    size_t bytes;    // of memory
    atomic_uint references;
} Fabric;

// How large a form's fabric will be. It is exact for a rope, a grid, a box or a sphere. For a mesh as cloth it is at
// most this, and for a cage about this.
typedef struct {
    uint64_t particles, edges, bends, cells, triangles, bytes;
} FabricSize;

// Checks all that can be checked in one pass over the form. `error->field` is one of "size", "segments", "radius",
// "cell_size", "points" (a rope's), "vertices" and "triangles" (a mesh's).
bool fabric_predict(const FabricForm *form, FabricSize *size, ShapeError *error);

// Returns one reference, or NULL with `error` filled. It gives up soon after another thread sets `cancel`, which may be
// NULL.
Fabric *fabric_build(const FabricForm *form, const atomic_bool *cancel, ShapeError *error);

// What must be stored of a fabric. All the rest follows from it.
typedef struct {
    FabricKind kind;
    const Vec3 *positions;
    const FabricUv *uvs;              // or NULL
    const uint32_t *corners;          // three particles for each triangle of a sheet, four for each cell of a solid
    const uint32_t *vertex_particles; // a sheet's, or NULL
    const FabricBinding *bindings;    // a solid's, or NULL
    const uint32_t *skin_corners;
    uint32_t particle_count, element_count, vertex_count, skin_triangle_count;
} FabricTables;

// They last as long as the fabric.
FabricTables fabric_tables(const Fabric *fabric);

// Copies tables, of which it trusts only that each is as long as its count. Given a fabric's own, it makes an equal
// one. Returns one reference, or NULL with `error` filled.
Fabric *fabric_restore(const FabricTables *tables, ShapeError *error);

Fabric *fabric_retain(Fabric *fabric);
// It may be NULL.
void fabric_release(Fabric *fabric);
