// A draft's shapes.
#include "daemon/service/draft.h"
#include "daemon/service/values.h"

// Many bodies of one size share one shape, which is built once.
static Shape *primitive(Draft *draft, const ShapeParams *params) {
    ShapeType type = (ShapeType)params->type.integer;
    float radius = (float)params->radius.number, half_height = (float)params->half_height.number;
    Vec3 half = value_vec(&params->half_extents);
    const float size[] = {radius, half_height, half.x, half.y, half.z};
    uint64_t key = hash_bytes(type, size, sizeof size);
    uint32_t index = map_get(&draft->primitive_of_size, key);
    Shape *shape = index == NONE ? NULL : draft->primitives.items[index];
    if (shape && shape->type == type && shape->radius == radius && shape->half_height == half_height &&
        vec_is_zero(vec_sub(shape->half_extents, half)))
        return shape;
    shape = type == SHAPE_SPHERE    ? shape_sphere(radius)
            : type == SHAPE_CAPSULE ? shape_capsule(radius, half_height)
                                    : shape_box(half);
    map_set(&draft->primitive_of_size, key, draft->primitives.count);
    array_push(&draft->primitives, shape);
    return shape;
}

Shape *draft_shape(Draft *draft, const msgpack_object *shape) {
    if (shape->type == MSGPACK_OBJECT_MAP) {
        ShapeParams params;
        schema_read(&schema_shape, shape, &params);
        bool built_ahead = params.type.integer == TYPE_HULL || params.type.integer == TYPE_MESH;
        return built_ahead ? builds_get(draft->builds, shape, draft->refusal) : primitive(draft, &params);
    }
    const Catalog *catalog = &draft->realm->catalog;
    Text name = object_text(shape);
    uint32_t index = directory_find(&draft->shape_names, name);
    Shape *named = index == NONE ? catalog_shape(catalog, name) : draft->named_shapes.items[index];
    if (!named) directory_refuse(&catalog->shape_names, &draft->shape_names, "shape", name, NULL, draft->refusal);
    return named;
}
