#include "daemon/service/draft/builds.h"

#include "daemon/base/memory.h"
#include "daemon/geometry/mesh.h"
#include "daemon/service/draft/build_shape.h"
#include "daemon/service/realm/library.h"

static bool names_a_type_with_arrays(const msgpack_object *map) {
    const msgpack_object *type = object_find(map, "type");
    if (!type || (type->type != MSGPACK_OBJECT_STR && type->type != MSGPACK_OBJECT_BIN)) return false;
    for (uint32_t i = 0; schema_shape_type.choices[i]; i++)
        if (shape_has_arrays(i) && text_equal(object_text(type), text_of(schema_shape_type.choices[i]))) return true;
    return false;
}

static char *copy_string(const char *string) {
    size_t size = strlen(string) + 1;
    return memcpy(memory_resize(NULL, size, 1), string, size);
}

static void add_build(Builds *builds, const msgpack_object *map) {
    ShapeParams params;
    schema_read(&schema_shape, map, &params);
    Refusal refusal = {0};
    Shape *shape = build_shape(&params, &refusal);
    if (shape && shape->mesh) map_set(&builds->dropped, (uintptr_t)map, mesh_dropped_triangles(shape->mesh));
    uint32_t index = shape ? map_get(&builds->of_digest, shape->digest) : NONE;
    if (index != NONE && shapes_equal(builds->builds.items[index].shape, shape)) {
        shape_release(shape);
    } else {
        index = builds->builds.count;
        if (shape) map_set(&builds->of_digest, shape->digest, index);
        array_push(&builds->builds,
                   shape ? (Build){.shape = shape}
                         : (Build){NULL, refusal.code, copy_string(refusal.field), copy_string(refusal.message)});
    }
    map_set(&builds->of_object, (uintptr_t)map, index);
}

// Shapes are known by their looks, so that any method can take them, in a batch or not. Without `builds` it stops at
// the first. Returns whether it found any.
static bool search(const msgpack_object *value, Builds *builds) {
    bool is_map = value->type == MSGPACK_OBJECT_MAP, found = false;
    if (!is_map && value->type != MSGPACK_OBJECT_ARRAY) return false;
    Refusal malformed;
    if (is_map && names_a_type_with_arrays(value) && schema_check(&schema_shape, value, &malformed)) {
        if (builds) add_build(builds, value);
        return true;
    }
    uint32_t count = is_map ? value->via.map.size : value->via.array.size;
    for (uint32_t i = 0; i < count && (builds || !found); i++)
        found |= search(is_map ? &value->via.map.ptr[i].val : &value->via.array.ptr[i], builds);
    return found;
}

bool builds_needed(const msgpack_object *params) {
    return params && search(params, NULL);
}

void builds_run(Builds *builds, const msgpack_object *params) {
    if (params) search(params, builds);
}

void builds_free(Builds *builds) {
    if (!builds->builds.items) return;
    for (uint32_t i = 0; i < builds->builds.count; i++) {
        Build *build = &builds->builds.items[i];
        if (build->shape) shape_release(build->shape);
        free(build->field);
        free(build->message);
    }
    array_free(&builds->builds);
    map_free(&builds->of_object);
    map_free(&builds->of_digest);
    map_free(&builds->dropped);
}

Shape *builds_get(const Builds *builds, const msgpack_object *shape, Refusal *refusal) {
    const Build *build = &builds->builds.items[map_get(&builds->of_object, (uintptr_t)shape)];
    if (!build->shape) refuse(refusal, build->code, build->field[0] ? build->field : NULL, "%s", build->message);
    return build->shape;
}

uint32_t builds_dropped_triangles(const Builds *builds, const msgpack_object *shape) {
    uint32_t count = map_get(&builds->dropped, (uintptr_t)shape);
    return count == NONE ? 0 : count;
}
