#include "daemon/geometry/collide.h"

#include "daemon/geometry/box.h"
#include "daemon/geometry/pairs/pairs.h"

_Static_assert(sizeof(CollideCache) == sizeof(PairMemory), "the cache is a PairMemory, which has no padding");

static float collide_solid(const Placed *a, const Placed *b, float margin, PairMemory *memory, Manifold *manifold) {
    if (a->shape->type == SHAPE_CAPSULE) return collide_capsule_solid(a, b, margin, memory, manifold);
    if (a->shape->type == SHAPE_BOX && b->shape->type == SHAPE_BOX)
        return collide_boxes(a, b, margin, memory, manifold);
    return collide_hulls(a, b, margin, memory, manifold);
}

static Placed crop_around(const Placed *box, const Placed *small, float margin, CroppedBox *storage) {
    Vec3 centre = pose_apply(small->pose, small->shape->centroid);
    return box_crop(box, centre, small->shape->outer_radius + margin, storage);
}

// Kept apart, so that the round pairs do not pay for its stack.
__attribute__((noinline)) static float collide_cropped(const Placed *a, const Placed *b, float margin,
                                                       PairMemory *memory, Manifold *manifold) {
    CroppedBox storage;
    bool crop_b = box_dwarfs(b->shape, a->shape->outer_radius);
    Placed part = crop_b ? crop_around(b, a, margin, &storage) : crop_around(a, b, margin, &storage);
    return collide_solid(crop_b ? a : &part, crop_b ? &part : b, margin, memory, manifold);
}

// Spheres come first, then capsules, then boxes and hulls in either order.
static inline float collide_ordered(const Placed *a, const Placed *b, float margin, PairMemory *memory,
                                    Manifold *manifold) {
    ShapeType second = b->shape->type;
    if (second == SHAPE_SPHERE) return collide_spheres(a, b, margin, manifold);
    if (a->shape->type == SHAPE_SPHERE) {
        if (second == SHAPE_CAPSULE) return collide_sphere_capsule(a, b, margin, manifold);
        if (second == SHAPE_BOX) return collide_sphere_box(a, b, margin, manifold);
        return collide_sphere_hull(a, b, margin, memory, manifold);
    }
    if (second == SHAPE_CAPSULE) return collide_capsules(a, b, margin, manifold);
    float gap;
    if (a->shape->type == SHAPE_CAPSULE && second == SHAPE_BOX &&
        collide_capsule_box_face(a, b, margin, manifold, &gap))
        return gap;
    if (box_dwarfs(b->shape, a->shape->outer_radius) || box_dwarfs(a->shape, b->shape->outer_radius))
        return collide_cropped(a, b, margin, memory, manifold);
    return collide_solid(a, b, margin, memory, manifold);
}

// `a` is a cylinder.
__attribute__((noinline)) static float collide_cylinder(const Placed *a, const Placed *b, float margin,
                                                        Manifold *manifold) {
    switch (b->shape->type) {
    case SHAPE_SPHERE: return collide_cylinder_sphere(a, b, margin, manifold);
    case SHAPE_CAPSULE: return collide_cylinder_capsule(a, b, margin, manifold);
    case SHAPE_CYLINDER: return collide_cylinders(a, b, margin, manifold);
    default: break;
    }
    float gap;
    if (b->shape->type == SHAPE_BOX && collide_cylinder_box_face(a, b, margin, manifold, &gap)) return gap;
    if (!box_dwarfs(b->shape, a->shape->outer_radius)) return collide_cylinder_solid(a, b, margin, manifold);
    CroppedBox storage;
    Placed part = crop_around(b, a, margin, &storage);
    return collide_cylinder_solid(a, &part, margin, manifold);
}

float collide_convex(const Placed *a, const Placed *b, float margin, CollideCache *cache, Manifold *manifold) {
    manifold->count = manifold->triangle = manifold->material = manifold->on_face = 0;
    bool has_cylinder = a->shape->type == SHAPE_CYLINDER || b->shape->type == SHAPE_CYLINDER;
    bool swap = has_cylinder ? a->shape->type != SHAPE_CYLINDER : a->shape->type > b->shape->type && !b->shape->hull;
    const Placed *first = swap ? b : a, *second = swap ? a : b;
    float gap = has_cylinder ? collide_cylinder(first, second, margin, manifold)
                             : collide_ordered(first, second, margin, (PairMemory *)cache, manifold);
    if (swap && manifold->count) manifold->normal = vec_negate(manifold->normal);
    return gap;
}
