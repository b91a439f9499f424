// A draft's shapes.
#include "daemon/service/draft/build_shape.h"
#include "daemon/service/draft/draft.h"
#include "daemon/service/values.h"

static Shape *make_primitive(ShapeType type, float radius, float half_height, Vec3 half_extents) {
    switch (type) {
    case SHAPE_SPHERE: return shape_sphere(radius);
    case SHAPE_CAPSULE: return shape_capsule(radius, half_height);
    case SHAPE_CYLINDER: return shape_cylinder(radius, half_height);
    default: return shape_box(half_extents);
    }
}

// Many bodies of one size share one shape, which is built once.
static Shape *primitive(Draft *draft, const ShapeParams *params) {
    ShapeType type = (ShapeType)params->type.integer;
    float radius = (float)params->radius.number, half_height = (float)params->half_height.number;
    if (type == SHAPE_CYLINDER && half_height < (float)SHAPE_MIN_SIZE) {
        refuse(draft->refusal, REFUSED_INVALID, "half_height", "must be at least %g m for a cylinder, not %g",
               SHAPE_MIN_SIZE, params->half_height.number);
        return NULL;
    }
    Vec3 half = value_vec(&params->half_extents);
    const float size[] = {radius, half_height, half.x, half.y, half.z};
    uint64_t key = hash_bytes(type, size, sizeof size);
    uint32_t index = map_get(&draft->primitive_of_size, key);
    Shape *shape = index == NONE ? NULL : draft->primitives.items[index];
    if (shape && shape->type == type && float_max(shape->radius, shape->cylinder_radius) == radius &&
        shape->half_height == half_height && vec_is_zero(vec_sub(shape->half_extents, half)))
        return shape;
    shape = make_primitive(type, radius, half_height, half);
    map_set(&draft->primitive_of_size, key, draft->primitives.count);
    array_push(&draft->primitives, shape);
    return shape;
}

Shape *draft_shape(Draft *draft, const msgpack_object *shape) {
    if (shape->type == MSGPACK_OBJECT_MAP) {
        ShapeParams params;
        schema_read(&schema_shape, shape, &params);
        if (!shape_has_arrays(params.type.integer)) return primitive(draft, &params);
        draft->dropped_triangles += builds_dropped_triangles(draft->builds, shape);
        return builds_get(draft->builds, shape, draft->refusal);
    }
    const Catalog *catalog = &draft->realm->catalog;
    Text name = object_text(shape);
    uint32_t index = directory_find(&draft->shape_names, name);
    Shape *named = index == NONE ? catalog_shape(catalog, name) : draft->named_shapes.items[index];
    if (!named) directory_refuse(&catalog->shape_names, &draft->shape_names, "shape", name, NULL, draft->refusal);
    return named;
}
