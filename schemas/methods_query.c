// The methods that search a world.
#include "schemas/tables.h"

const SchemaType schema_query_direction = {.kind = KIND_DIRECTION};
const SchemaType schema_query_distance = {.kind = KIND_NUMBER, .low = 0, .high = 1e9, .unit = "m"};
const SchemaType schema_query_column = {CHOICES("hit", "visible", "hits", "more", "tick", "liquid_body",
                                                "liquid_surface", "liquid_distance", "body", "user_id", "collider",
                                                "collider_user_id", "rig", "in_parent", "surface", "triangle",
                                                "distance", "started_inside", "point", "normal", "depth")};

// clang-format off
#define QUERY(...) FIELD(QueryParams, __VA_ARGS__)

#define FILTER_PARAMS \
    QUERY(layers, LIST(&type_name, 1024), "The layers that it can hit. Left out, all."), \
    QUERY(types, LIST(&schema_body_type, 16), "The types of body that it can hit. Left out, all."), \
    QUERY(channel, &schema_channel, "It hits only colliders in this.", DEFAULT(.integer = 0)), \
    QUERY(groups, INTEGER(0, UINT32_MAX), "A mask: it hits only colliders in one of these groups. Left out, all."), \
    QUERY(exclude, LIST(&type_reference, MAX_QUERY_EXCLUDED), "Bodies, or names of whole rigs, that it passes over."), \
    QUERY(exclude_rigs, LIST(&type_reference, MAX_QUERY_EXCLUDED), "Rigs, by name or id, that it passes over."), \
    QUERY(hit_sensors, &type_boolean, "Whether sensors can be hit.", DEFAULT(.flag = false)), \
    QUERY(hit_liquids, &type_boolean, "Whether liquids are hit, rather than crossed.", DEFAULT(.flag = false))

#define MAX_DISTANCE QUERY(max_distance, &schema_query_distance, "How far it reaches.", DEFAULT(.number = 1e8))
#define FRAME QUERY(frame, &type_reference, "A body in whose frame the query is given. The answer is in the world's.")
#define SHAPE QUERY(shape, &schema_shape_or_name, "A convex shape, or its name.", REQUIRED)
#define ROTATION QUERY(rotation, &type_rotation, "The shape's.", DEFAULT(.numbers = {0, 0, 0, 1}))
#define ROTATIONS QUERY(rotations, CELLS(f32, 4), "The shape's: 4 float32 each. Left out, it is not turned.")

#define RAY_PARAMS \
    QUERY(origin, &type_position, "Where it starts.", REQUIRED), \
    QUERY(direction, &schema_query_direction, "Of any length. A zero one hits nothing.", REQUIRED), \
    MAX_DISTANCE, FRAME

#define FRAMES QUERY(frames, CELLS(u64, 1), "The body in whose frame each is given: a uint64 id, with 0 for the world.")

#define RAYS_PARAMS \
    QUERY(origins, CELLS(f64, 3), "3 float64 each.", REQUIRED), \
    QUERY(directions, CELLS(f32, 3), "3 float32 each, of any length.", REQUIRED), \
    QUERY(max_distances, CELLS(f32, 1), "A float32 each, in place of `max_distance`."), \
    MAX_DISTANCE, FRAMES

#define BATCH_PARAMS \
    QUERY(excludes, CELLS(u64, 1), \
          "What each passes over besides: a list each, or equally many uint64 ids, padded with 0."), \
    QUERY(columns, LIST(&schema_query_column, 64), "The arrays of the result that are wanted. Left out, all."), \
    FILTER_PARAMS

#define TICK OUT("tick", &type_count, "That the answer is from.", REQUIRED)
#define HITS TYPE(KIND_LIST, .item = &schema_hit)
#define LIQUIDS OUT("liquids", HITS, "The liquids that it crossed or overlapped, nearest first.", REQUIRED)
#define MORE OUT("more", &type_boolean, "Whether `max_hits` left any out.", REQUIRED)

#define HIT_FIELDS \
    OUT("body", &type_count, "The id of the body that was hit.", REQUIRED), \
    OUT("name", &type_name, "The body's name, or nil."), \
    OUT("user_id", &type_count, "The body's.", REQUIRED), \
    OUT("collider", &type_count, "The collider's index within the body.", REQUIRED), \
    OUT("collider_user_id", &type_count, "The collider's.", REQUIRED), \
    OUT("rig", &type_count, "The id of the body's rig, or nil."), \
    OUT("rig_user_id", &type_count, "The rig's, or nil."), \
    OUT("in_parent", &type_boolean, "In a cosmetic world: whether `body` is an id in the parent.", REQUIRED), \
    OUT("distance", OUT_NUMBER("m"), "From the start; for a sweep, how far the shape travels.", REQUIRED), \
    OUT("point", OUT_VECTOR("m"), "On what was hit; from inside, the start.", REQUIRED), \
    OUT("normal", OUT_VECTOR(NULL), "Unit and outward; from inside, that of the shortest way out.", REQUIRED), \
    OUT("depth", OUT_NUMBER("m"), "The length of that way out; 0 from outside, and for a ray.", REQUIRED), \
    OUT("surface", &type_name, "The collider's surface, or its triangle's.", REQUIRED), \
    OUT("triangle", &type_count, "The triangle of a mesh, a heightfield or a soft body, a rope's segment, or nil."), \
    OUT("started_inside", &type_boolean, "Of a solid shape. The distance is then 0.", REQUIRED)

#define BATCH_FIELDS \
    OUT("count", &type_count, "Of the entries.", REQUIRED), \
    OUT("tick", CELLS(u64, 1), "uint64: the tick that each saw."), \
    OUT("liquid_body", CELLS(u64, 1), "uint64: that of the first liquid crossed, or 0."), \
    OUT("liquid_surface", CELLS(u32, 1), "uint32: its surface."), \
    OUT("liquid_distance", CELLS(f32, 1), "float32: its distance."), \
    OUT("body", CELLS(u64, 1), "uint64, or 0."), \
    OUT("user_id", CELLS(u64, 1), "uint64."), \
    OUT("collider", CELLS(u32, 1), "uint32."), \
    OUT("collider_user_id", CELLS(u64, 1), "uint64."), \
    OUT("rig", CELLS(u64, 1), "uint64, or 0."), \
    OUT("in_parent", CELLS(bool, 1), "uint8."), \
    OUT("surface", CELLS(u32, 1), "uint32: an index into `surface_names`."), \
    OUT("triangle", CELLS(u32, 1), "uint32, with all bits set for none."), \
    OUT("point", CELLS(f64, 3), "3 float64."), \
    OUT("normal", CELLS(f32, 3), "3 float32."), \
    OUT("surface_names", TYPE(KIND_LIST, .item = &type_text), "By index; empty where none was hit.", REQUIRED)

#define CAST_FIELDS \
    OUT("distance", CELLS(f32, 1), "float32."), \
    OUT("started_inside", CELLS(bool, 1), "uint8.")

#define HIT_COLUMN OUT("hit", CELLS(bool, 1), "uint8: whether each hit anything.")
#define DEPTH_COLUMN OUT("depth", CELLS(f32, 1), "float32.")
// clang-format on

static const SchemaField ray_params[] = {RAY_PARAMS, FILTER_PARAMS};
static const SchemaField sweep_params[] = {SHAPE, ROTATION, RAY_PARAMS, FILTER_PARAMS};

static const SchemaField ray_all_params[] = {
    RAY_PARAMS,
    QUERY(max_hits, INTEGER(1, MAX_QUERY_RAY_HITS), "The nearest so many are given.", DEFAULT(.integer = 256)),
    FILTER_PARAMS,
};

static const SchemaField overlap_params[] = {
    SHAPE,
    QUERY(position, &type_position, "The shape's.", REQUIRED),
    ROTATION,
    FRAME,
    QUERY(details, &type_boolean, "Whether to give `hits`.", DEFAULT(.flag = false)),
    QUERY(max_hits, INTEGER(1, MAX_QUERY_OVERLAPS), "The most colliders.", DEFAULT(.integer = MAX_QUERY_OVERLAPS)),
    FILTER_PARAMS,
};

static const SchemaField closest_params[] = {
    QUERY(position, &type_position, "Where to measure from.", REQUIRED),
    MAX_DISTANCE,
    FRAME,
    FILTER_PARAMS,
};

static const SchemaField sight_params[] = {
    QUERY(a, &type_reference, "The body that looks."),
    QUERY(b, &type_reference, "The body that is looked at."),
    QUERY(from, &type_position, "In the frame of `a`, by default its origin. Without `a`, in the world's."),
    QUERY(to, &type_position, "The same for `b`."),
    FILTER_PARAMS,
};

static const SchemaField rays_params[] = {RAYS_PARAMS, BATCH_PARAMS};
static const SchemaField sweeps_params[] = {SHAPE, ROTATIONS, RAYS_PARAMS, BATCH_PARAMS};

static const SchemaField overlaps_params[] = {
    SHAPE,
    QUERY(positions, CELLS(f64, 3), "3 float64 each.", REQUIRED),
    ROTATIONS,
    FRAMES,
    QUERY(details, &type_boolean, "Whether to give points, normals and depths.", DEFAULT(.flag = false)),
    QUERY(max_hits, INTEGER(1, MAX_ENTRY_OVERLAPS), "Each entry's room for colliders.", DEFAULT(.integer = 8)),
    BATCH_PARAMS,
};

static const SchemaField sights_params[] = {
    QUERY(a_bodies, CELLS(u64, 1), "A uint64 id each, with 0 for none."),
    QUERY(b_bodies, CELLS(u64, 1), "The same."),
    QUERY(from_points, CELLS(f64, 3), "3 float64 each, as `from`."),
    QUERY(to_points, CELLS(f64, 3), "3 float64 each, as `to`."),
    BATCH_PARAMS,
};

static const SchemaField hit[] = {HIT_FIELDS};
const SchemaType schema_hit = {FIELDS(hit), .name = "hit", .doc = "Where a query met a collider."};

static const SchemaField first_hit[] = {HIT_FIELDS, LIQUIDS, TICK};
static const SchemaField any_hit[] = {OUT("hit", &type_boolean, "Whether it hit anything.", REQUIRED), LIQUIDS, TICK};
static const SchemaField all_hits[] = {OUT("hits", HITS, "Nearest first.", REQUIRED), MORE, LIQUIDS, TICK};

static const SchemaField overlap[] = {
    OUT("bodies", TYPE(KIND_LIST, .item = &type_count), "Their ids, each once.", REQUIRED),
    OUT("hits", HITS, "With `details`, one for each collider, whose `point` is on it; otherwise nil."),
    MORE,
    LIQUIDS,
    TICK,
};

static const SchemaField sight[] = {
    OUT("visible", &type_boolean, "Whether nothing is in the way.", REQUIRED),
    OUT("distance", OUT_NUMBER("m"), "From end to end.", REQUIRED),
    OUT("hit", &schema_hit, "The first thing in the way, or nil."),
    LIQUIDS,
    TICK,
};

static const SchemaField rays[] = {HIT_COLUMN, CAST_FIELDS, BATCH_FIELDS};
static const SchemaField sweeps[] = {HIT_COLUMN, CAST_FIELDS, DEPTH_COLUMN, BATCH_FIELDS};
static const SchemaField sights[] = {OUT("visible", CELLS(bool, 1), "uint8."), CAST_FIELDS, BATCH_FIELDS};

static const SchemaField overlaps[] = {
    OUT("hits", CELLS(u32, 1), "uint32: how many of each entry's `max_hits` places are filled."),
    OUT("more", CELLS(bool, 1), "uint8: whether any was left out."),
    DEPTH_COLUMN,
    BATCH_FIELDS,
};

static const char BATCH_DETAILS[] =
    "Each array given is a list, little-endian `bin` or base64, with an item for each entry or one for all. Each array "
    "of the result is little-endian `bin`, with zeros for a miss. For a caller who may change the world, all entries "
    "see one tick.";

#define TAKES(table) PARAMS(QueryParams, table)
#define FIRST_HIT .result = TYPE(FIELDS(first_hit), .or_nil = true)

const SchemaMethod query_methods[] = {
    {LITERAL("query.ray"), "Find the first thing that a ray hits.", "It hits only the front faces of a mesh.",
     TAKES(ray_params), FIRST_HIT},
    {LITERAL("query.ray_any"), "Find whether a ray hits anything.", "It gives `liquids` only for a miss.",
     TAKES(ray_params), .result = RESULT(any_hit)},
    {LITERAL("query.ray_all"), "Find all that a ray hits, in order.", "It hits a mesh each time that it goes in.",
     TAKES(ray_all_params), .result = RESULT(all_hits)},
    {LITERAL("query.sweep"), "Find the first thing that a sliding shape hits.",
     "It does not hit what it only slides along. It has started inside a mesh if it cuts any triangle.",
     TAKES(sweep_params), FIRST_HIT},
    {LITERAL("query.overlap"), "Find all that a shape overlaps.", "To touch is not to overlap.", TAKES(overlap_params),
     .result = RESULT(overlap)},
    {LITERAL("query.closest"), "Find the nearest point of any collider.",
     "Its `liquids` are those that are nearer still.", TAKES(closest_params), FIRST_HIT},
    {LITERAL("query.sight"), "Cast a ray between two bodies or points.", "It passes over both bodies' own colliders.",
     TAKES(sight_params), .result = RESULT(sight)},
    {LITERAL("query.rays"), "Do query.ray for many rays.", BATCH_DETAILS, TAKES(rays_params), RESULT(rays),
     .heavy = true},
    {LITERAL("query.sweeps"), "Do query.sweep for many ways of one shape.", BATCH_DETAILS, TAKES(sweeps_params),
     RESULT(sweeps), .heavy = true},
    {LITERAL("query.overlaps"), "Do query.overlap for many places of one shape.", BATCH_DETAILS, TAKES(overlaps_params),
     RESULT(overlaps), .heavy = true},
    {LITERAL("query.sights"), "Do query.sight for many pairs.", BATCH_DETAILS, TAKES(sights_params), RESULT(sights),
     .heavy = true},
    {.summary = NULL},
};
