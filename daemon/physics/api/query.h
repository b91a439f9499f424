// Part of physics.h: questions about space. A query changes nothing and allocates nothing, so any number of threads
// may ask at once, and its answer depends on the world's state alone.
//
// Rays and sweeps hit only the front faces of a mesh. Shapes that only touch do not overlap, and a shape that slides
// along a surface does not hit it.
#pragma once

#include "daemon/geometry/cast.h"
#include "daemon/physics/api/body.h"

// It is asked about each collider that the rest of a filter lets by, in no fixed order.
typedef bool QueryPredicate(const void *context, BodyId body, uint64_t collider_user_id);

// Which colliders can be hit.
typedef struct {
    uint64_t layers;       // a bit for each
    const BodyId *exclude; // in rising order; they need not exist
    uint32_t exclude_count;
    uint32_t types;    // a bit for each BodyType
    uint32_t channels; // a collider must be in one of these
    uint32_t groups;   // and in one of these, unless they are all
    bool sensors;
    bool softs;   // soft bodies, as geometry/figure/figure.h has them. A hit on one names collider 0, which it lacks
    bool liquids; // otherwise a liquid stops nothing, and is reported as crossed, be it a sensor or not
    QueryPredicate *accepts; // or NULL
    const void *context;
    bool (*accepts_slot)(const void *context, uint32_t collider); // the same by its slot, for the engine itself
} QueryFilter;

// All that is in CHANNEL_PHYSICS, but for sensors, liquids and soft bodies.
QueryFilter query_default_filter(void);

typedef struct {
    BodyId body;
    uint32_t collider; // its index within the body
    uint32_t surface;
    uint32_t triangle; // of a mesh or a heightfield; otherwise NO_TRIANGLE
    float distance;    // how far a ray or a sweep travels; 0 from inside, and for an overlap
    float depth;       // how far along the normal the way out is; a ray has none
    Vec3 normal;       // unit and outward; from inside, that of the shortest way out
    Position point;    // on what was hit; the start from inside, but for an overlap
    uint64_t user_id, collider_user_id;
    bool started_inside;
} QueryHit;

#define NO_TRIANGLE UINT32_MAX

typedef enum { QUERY_RAY, QUERY_SWEEP, QUERY_OVERLAP, QUERY_CLOSEST } QueryKind;

typedef struct {
    QueryKind kind;
    // A zero direction hits nothing. An overlap uses only the origin, and a closest point no direction.
    Ray ray;
    const Shape *shape; // of a sweep or an overlap: a convex one
    Quat rotation;
    bool measure;   // whether an overlap finds points, normals and depths
    BodyId ends[2]; // it passes over these; 0 for none
} Query;

// A query that is given in a body's frame, in the world's.
Query query_from_frame(const World *world, BodyId body, Query query);

// The ray from a point in one body's frame to a point in another's, which passes over both bodies. An id of 0 stands
// for the world's frame. It stops just short, so that a point on a surface can be seen; `length` gets the whole way.
Query query_between(const World *world, BodyId a, Position from, BodyId b, Position to, double *length);

// The caller's room for hits. The first so many are kept: the nearest first, and those at one distance by body id.
// A ray hits a mesh each time that it goes in; otherwise a collider is hit once.
typedef struct {
    QueryHit *items;
    uint32_t room, count;
} QueryHits;

typedef struct {
    QueryHits hits;    // with no room, the search stops at the first that it finds, and then reports no liquids
    QueryHits liquids; // that were crossed, or overlapped; if `hits` is full, only up to the last of those
    // A unit of work is about a look at one triangle's bounds. A search that needs more than a limit which is not 0
    // gives up, and reports nothing. The work does depend on the shape of the trees.
    uint64_t work_limit, work;
    bool gave_up;
} QueryAnswer;

// Returns whether anything is hit.
bool query_run(const World *world, const Query *query, const QueryFilter *filter, QueryAnswer *answer);
