// Part of physics.h: what is solid around a body, gathered once for the many sweeps of a controller's move.
//
// It is all given in a frame that the caller chooses, in which the controller's capsules stand along +Y. Nothing here
// changes the world, and no answer depends on the shape of its trees.
#pragma once

#include "daemon/physics/api/body.h"

enum {
    PIECE_STATIC = 1,
    PIECE_STILL = 2, // these two are kinematic
    PIECE_MOVING = 4,
    PIECE_DYNAMIC = 8,
    PIECE_ANY = 15,
};

// A convex collider, or one triangle of a mesh, which is solid only from the front.
typedef struct {
    Bounds bounds;
    uint32_t kind;      // one of the above; or 0, to have it passed over
    const Shape *shape; // NULL for a triangle
    union {
        struct {
            Vec3 corners[3], normal;
            float offset;
        };
        struct {
            Position origin; // the frame's, in the shape's frame
            Quat to_shape;
        };
    };
    BodyId body;
    uint32_t collider; // its index within the body
    uint32_t surface;
    Vec3 one_way, surface_velocity;
} Piece;

enum { VICINITY_ROOM = 96, VICINITY_MAX_COLLIDERS = 1024 };

// The pieces of a collider are next to each other. It allocates only for more than VICINITY_ROOM, and cannot be moved.
typedef struct {
    Piece *pieces;
    uint32_t count, capacity;
    Piece room[VICINITY_ROOM];
} Vicinity;

typedef struct {
    BodyId body; // it finds what would be solid to this one's first collider, if the body were dynamic and no ghost
    Position origin;
    Quat rotation; // of the frame
    Bounds bounds; // in the frame
    uint32_t most; // pieces
} VicinityQuestion;

// Returns false if there are too many pieces or colliders. If it is dynamic colliders that make too many, it leaves all
// of those out. Free it in any case.
bool vicinity_gather(Vicinity *vicinity, const World *world, const VicinityQuestion *question);
void vicinity_free(Vicinity *vicinity);

// An upright capsule. Its place is that of its lowest point.
typedef struct {
    float radius, height;
} Pill;

// m: a sweep that goes no deeper into a piece than this has not hit it, so seams stop nothing.
#define PILL_GRAZE 1e-4F

typedef struct {
    const Piece *piece;
    float gap;   // negative in an overlap
    Vec3 normal; // unit, and out of the piece
    Vec3 point;  // on the piece
} Clearance;

// Returns false if the gap is wider than `within`, or is to the back of a triangle. It takes no notice of `one_way`.
bool piece_clearance(const Piece *piece, Pill pill, Vec3 place, float within, Clearance *clearance);
// False if the piece is one-way, and lets by what meets it with this normal.
bool piece_holds(const Piece *piece, Vec3 normal);
// The normal of the piece's face that is most like this one, which may be an edge's. A round piece gives it back.
Vec3 piece_face(const Piece *piece, Vec3 normal);

// Returns the share of the way that is free of these kinds of piece. If that is under 1, it fills `hit`. A pill that
// starts in an overlap may go anywhere but deeper.
float vicinity_sweep(const Vicinity *vicinity, uint32_t kinds, Pill pill, Vec3 place, Vec3 way, Clearance *hit);
