// How deep two cores are in each other, by van den Bergen's expanding polytope. A polytope inside their difference
// grows through its face nearest the origin, until that face is on the difference's surface.
#include "daemon/geometry/probe/couple.h"

enum { MAX_VERTICES = 192, MAX_FACES = 2 * MAX_VERTICES };

// Shares of the difference's size: the gain at which the search ends, and the height that counts as none.
#define PROGRESS 1e-12
#define FLAT 1e-13

typedef struct {
    Precise normal;
    double offset;
    uint8_t corners[3];
} Face;

typedef struct {
    Precise vertices[MAX_VERTICES];
    Face faces[MAX_FACES];
    uint32_t vertex_count, face_count;
    double size;
} Polytope;

typedef struct {
    uint8_t tail, head;
} Side;

// A direction, and how far the difference reaches along it. The probe is out once it has gone that far the other way.
typedef struct {
    Precise direction;
    double reach;
} Exit;

static Precise farthest(const Couple *couple, Precise direction) {
    return couple_support(couple, direction, 0).point;
}

static Precise without(Precise v, Precise unit) {
    return precise_add_scaled(v, unit, -precise_dot(v, unit));
}

// Each vertex is the farthest from the point, the line or the plane of those before it. If the difference has no
// volume, this returns false with a direction in which it has no thickness.
static bool seed(Polytope *polytope, const Couple *couple, Precise *thin) {
    Precise free[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; // from `spanned` on, they are square to what is spanned
    Precise first = polytope->vertices[0] = farthest(couple, (Precise){1, 1, 1});
    polytope->size = 0;
    for (uint32_t spanned = 0; spanned < 3; spanned++) {
        double greatest = 0;
        for (uint32_t i = 2 * spanned; i < 6; i++) {
            Precise direction = precise_scale(free[i / 2], i % 2 ? -1 : 1), point = farthest(couple, direction);
            double height = precise_dot(precise_sub(point, first), direction);
            if (height <= greatest) continue;
            greatest = height;
            polytope->vertices[spanned + 1] = point;
        }
        polytope->size = fmax(polytope->size, greatest);
        *thin = free[spanned];
        if (greatest <= FLAT * polytope->size) return false;
        Precise side = precise_sub(polytope->vertices[spanned + 1], first);
        if (spanned == 0) {
            free[0] = precise_normalize(side);
            free[1] = precise_normalize(without(fabs(free[0].x) < 0.6 ? (Precise){1, 0, 0} : free[1], free[0]));
            free[2] = precise_cross(free[0], free[1]);
        } else if (spanned == 1) {
            free[2] = precise_normalize(precise_cross(free[0], side));
        }
    }
    polytope->vertex_count = 4;
    return true;
}

static void add_face(Polytope *polytope, uint8_t a, uint8_t b, uint8_t c) {
    const Precise *vertices = polytope->vertices;
    Precise normal = precise_normalize(triangle_area((Precise[]){vertices[a], vertices[b], vertices[c]}));
    double offset = precise_dot(normal, normal) > 0 ? precise_dot(normal, vertices[a]) : INFINITY;
    polytope->faces[polytope->face_count++] = (Face){normal, offset, {a, b, c}};
}

static void close_tetrahedron(Polytope *polytope) {
    const Precise *vertices = polytope->vertices;
    bool above = precise_dot(triangle_area(vertices), precise_sub(vertices[3], vertices[0])) > 0;
    uint8_t b = above ? 2 : 1, c = above ? 1 : 2;
    polytope->face_count = 0;
    add_face(polytope, 0, b, c);
    add_face(polytope, b, 0, 3);
    add_face(polytope, c, b, 3);
    add_face(polytope, 0, c, 3);
}

// A side that two removed faces share is not on the rim of the hole.
static uint32_t toggle_side(Side *rim, uint32_t count, Side side) {
    for (uint32_t i = 0; i < count; i++) {
        if (rim[i].tail != side.head || rim[i].head != side.tail) continue;
        rim[i] = rim[count - 1];
        return count - 1;
    }
    rim[count] = side;
    return count + 1;
}

// Replaces the faces that a point is above with a fan. False if there is no room.
static bool grow(Polytope *polytope, Precise point) {
    Side rim[3 * MAX_FACES];
    uint32_t sides = 0, kept = 0;
    for (uint32_t i = 0; i < polytope->face_count; i++) {
        const Face *face = &polytope->faces[i];
        if (precise_dot(face->normal, point) - face->offset <= FLAT * polytope->size) {
            polytope->faces[kept++] = *face;
            continue;
        }
        for (int k = 0; k < 3; k++)
            sides = toggle_side(rim, sides, (Side){face->corners[k], face->corners[(k + 1) % 3]});
    }
    if (polytope->vertex_count == MAX_VERTICES || sides == 0 || kept + sides > MAX_FACES) return false;
    uint8_t apex = (uint8_t)polytope->vertex_count++;
    polytope->vertices[apex] = point;
    polytope->face_count = kept;
    for (uint32_t i = 0; i < sides; i++) add_face(polytope, rim[i].tail, rim[i].head, apex);
    return true;
}

static Precise try_exit(const Couple *couple, Precise direction, Exit *best) {
    Precise point = farthest(couple, direction);
    double reach = precise_dot(point, direction);
    if (reach < best->reach) *best = (Exit){direction, reach};
    return point;
}

// Every direction tried is a true way out, so the best of them serves even if the polytope runs out of room.
static Exit expand(Polytope *polytope, const Couple *couple) {
    Exit best = {{-1, 0, 0}, INFINITY};
    for (;;) {
        const Face *nearest = polytope->faces;
        for (uint32_t i = 1; i < polytope->face_count; i++)
            if (polytope->faces[i].offset < nearest->offset) nearest = &polytope->faces[i];
        *couple->work -= 8 + polytope->face_count / 4;
        if (isinf(nearest->offset)) return best;
        Precise point = try_exit(couple, nearest->normal, &best);
        if (best.reach - nearest->offset <= PROGRESS * polytope->size || !grow(polytope, point)) return best;
    }
}

// Near a cylinder's axis all ways through its side are about as short, and no polytope has room to settle on one.
// So two more are tried, square to the axis: the best so far, and the line between the two shapes.
static void try_side(const Couple *couple, const Shape *shape, Precise axis, Exit *best) {
    if (!shape || shape->type != SHAPE_CYLINDER) return;
    Precise middle = couple->target ? precise_add(couple->target_position, precise_from(couple->target->centroid))
                                    : couple->corners[0];
    const Precise guesses[] = {best->direction, precise_sub(middle, couple->centroid)};
    for (int i = 0; i < 2; i++) {
        Precise across = precise_normalize(without(guesses[i], axis));
        if (precise_dot(across, across) > 0) try_exit(couple, across, best);
    }
}

double couple_depth(const Couple *couple, Precise *way_out) {
    Polytope polytope;
    if (!seed(&polytope, couple, way_out)) {
        if (!couple->target && precise_dot(*way_out, triangle_area(couple->corners)) < 0)
            *way_out = precise_scale(*way_out, -1);
        return 0;
    }
    close_tetrahedron(&polytope);
    Exit best = expand(&polytope, couple);
    try_side(couple, couple->shape, couple->axes[1], &best);
    try_side(couple, couple->target, (Precise){0, 1, 0}, &best);
    *way_out = precise_scale(best.direction, -1);
    return best.reach;
}
