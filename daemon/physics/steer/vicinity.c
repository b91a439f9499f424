// Gathers the pieces around a body.
#include "daemon/geometry/mesh.h"
#include "daemon/geometry/mesh/triangles.h"
#include "daemon/geometry/tree/walk.h"
#include "daemon/physics/world/stepper.h"

typedef struct {
    const World *world;
    const VicinityQuestion *question;
    Vicinity *vicinity;
    const Collider *own;
    uint32_t colliders[VICINITY_MAX_COLLIDERS], collider_count;
    bool overflowed;

    // The collider in hand.
    const Collider *collider;
    Piece model;
    Quat to_frame;
    bool turned;
    Bounds bounds; // of the search of its triangles
} Gathering;

static float offer_collider(void *context, uint32_t index, float reach) {
    Gathering *gathering = context;
    if (!filter_blocks(gathering->world, gathering->own, collider_at(gathering->world, index))) return reach;
    gathering->overflowed = gathering->collider_count == VICINITY_MAX_COLLIDERS;
    if (gathering->overflowed) return -1;
    gathering->colliders[gathering->collider_count++] = index;
    return reach;
}

// Returns false if they do not fit.
static bool list_colliders(Gathering *gathering, BodyType first, BodyType last, Bounds bounds) {
    const Node *roots[BODY_TYPES];
    Forest forest = {roots, .count = 0};
    for (BodyType type = first; type <= last; type++) {
        const Node *root = tree_nodes(gathering->world->trees[type]);
        if (root->count) roots[forest.count++] = root;
    }
    gathering->overflowed = false;
    forest_near(&forest, bounds, 0, offer_collider, gathering);
    return !gathering->overflowed;
}

// By insertion, since there are seldom more than a few.
static void sort_colliders(Gathering *gathering) {
    uint32_t *items = gathering->colliders;
    for (uint32_t i = 1; i < gathering->collider_count; i++) {
        uint32_t item = items[i], place = i;
        for (; place > 0 && items[place - 1] > item; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

// A copy of the model; or NULL, which ends the search.
static Piece *add_piece(Gathering *gathering) {
    Vicinity *vicinity = gathering->vicinity;
    if (vicinity->count >= gathering->question->most) {
        gathering->overflowed = true;
        gathering->bounds = BOUNDS_EMPTY;
        return NULL;
    }
    if (vicinity->count == vicinity->capacity) {
        vicinity->capacity *= 4;
        Piece *pieces = memory_resize(NULL, vicinity->capacity, sizeof *pieces);
        memcpy(pieces, vicinity->pieces, vicinity->count * sizeof *pieces);
        vicinity_free(vicinity);
        vicinity->pieces = pieces;
    }
    vicinity->pieces[vicinity->count] = gathering->model;
    return &vicinity->pieces[vicinity->count++];
}

static void add_triangle(void *context, const Triangle *triangle) {
    Gathering *gathering = context;
    Piece *piece = add_piece(gathering);
    if (!piece) return;
    memcpy(piece->corners, triangle->corners, sizeof piece->corners);
    piece->normal = triangle->plane.normal;
    piece->offset = triangle->plane.offset;
    if (gathering->turned) {
        for (int i = 0; i < 3; i++) piece->corners[i] = quat_rotate(gathering->to_frame, piece->corners[i]);
        piece->normal = quat_rotate(gathering->to_frame, piece->normal);
    }
    piece->bounds = triangle_bounds(piece->corners);
    piece->surface = collider_surface(gathering->world, gathering->collider, triangle->material);
}

static Bounds turned_bounds(Bounds bounds, Quat rotation) {
    Mat3 axes = mat_from_quat(rotation);
    Vec3 middle = mat_apply(axes, vec_scale(vec_add(bounds.low, bounds.high), 0.5F));
    Vec3 half = mat_apply((Mat3){vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)},
                          vec_scale(vec_sub(bounds.high, bounds.low), 0.5F));
    return (Bounds){vec_sub(middle, half), vec_add(middle, half)};
}

static void add_convex(Gathering *gathering, const Shape *shape, Position origin, Quat to_shape) {
    Vec3 place = vec_negate(precise_round(position_rotate(gathering->to_frame, origin)));
    Bounds bounds = shape_bounds(shape, (Pose){place, gathering->to_frame});
    bounds = bounds_grow(bounds, (shape->outer_radius + vec_length(place)) * 0x1p-20F);
    Piece *piece = bounds_overlap(bounds, gathering->question->bounds) ? add_piece(gathering) : NULL;
    if (!piece) return;
    piece->bounds = bounds;
    piece->shape = shape;
    piece->origin = origin;
    piece->to_shape = to_shape;
}

static uint32_t kind_of(const World *world, uint32_t body) {
    if (node_at(world, body)->type != BODY_KINEMATIC)
        return body_is_dynamic(world, body) ? PIECE_DYNAMIC : PIECE_STATIC;
    // One that has just arrived is no longer awake, though the pilot sees its velocity.
    const BodyVelocity *velocity = &body_at(world, body)->velocity;
    bool moves = body_is_awake(world, body) || !vec_is_zero(velocity->linear) || !vec_is_zero(velocity->angular);
    return moves ? PIECE_MOVING : PIECE_STILL;
}

static void add_collider(Gathering *gathering, uint32_t index) {
    const World *world = gathering->world;
    const Collider *collider = gathering->collider = collider_at(world, index);
    const Body *body = body_at(world, collider->body);
    const ColliderDetail *detail = collider_detail(world, collider);
    Quat body_to_frame = quat_multiply(quat_inverse(gathering->question->rotation), body->attitude.rotation);
    gathering->model = (Piece){.kind = kind_of(world, collider->body),
                               .body = slots_id(&world->body_slots, collider->body),
                               .collider = detail->rank,
                               .surface = collider->surface};
    if (collider->is_one_way) gathering->model.one_way = quat_rotate(body_to_frame, detail->one_way);
    if (collider->is_belt) gathering->model.surface_velocity = quat_rotate(body_to_frame, detail->surface_velocity);

    ColliderView view = collider_view(collider, body, gathering->question->origin);
    Quat to_shape = quat_multiply(view.to_local, gathering->question->rotation);
    gathering->to_frame = quat_inverse(to_shape);
    gathering->turned = !vec_is_zero((Vec3){to_shape.x, to_shape.y, to_shape.z});
    const Shape *shape = collider_shape(world, collider);
    if (!shape->mesh) {
        add_convex(gathering, shape, view.place, to_shape);
        return;
    }
    gathering->bounds = turned_bounds(gathering->question->bounds, to_shape);
    TriangleSource source = mesh_source(shape->mesh, view.place, collider_liquids(world, collider));
    source.search(&source, &gathering->bounds, add_triangle, gathering);
}

bool vicinity_gather(Vicinity *vicinity, const World *world, const VicinityQuestion *question) {
    vicinity->pieces = vicinity->room;
    vicinity->count = 0;
    vicinity->capacity = VICINITY_ROOM;
    uint32_t own = body_at(world, slot_of_id(question->body))->first_collider;
    if (own == NONE) return true;

    Gathering gathering; // its list is left unset, since clearing it is slow
    gathering.world = world, gathering.question = question, gathering.vicinity = vicinity;
    gathering.own = collider_at(world, own), gathering.collider_count = 0;
    Bounds bounds = bounds_at(turned_bounds(question->bounds, question->rotation), question->origin);
    if (!list_colliders(&gathering, BODY_STATIC, BODY_DYNAMIC, bounds)) {
        gathering.collider_count = 0;
        if (!list_colliders(&gathering, BODY_STATIC, BODY_KINEMATIC, bounds)) return false;
    }
    sort_colliders(&gathering);
    for (uint32_t i = 0; i < gathering.collider_count && !gathering.overflowed; i++)
        add_collider(&gathering, gathering.colliders[i]);
    return !gathering.overflowed;
}

void vicinity_free(Vicinity *vicinity) {
    if (vicinity->pieces != vicinity->room) free(vicinity->pieces);
}
