#include "daemon/service/command.h"

#include <inttypes.h>

// How many of `count` triples are in the chunk that starts at `offset`.
static uint32_t chunk_length(uint32_t count, uint32_t offset) {
    uint32_t left = offset < count ? count - offset : 0;
    return left < MAX_SHAPE_CHUNK ? left : MAX_SHAPE_CHUNK;
}

static void put_packed(msgpack_packer *out, const char *key, const void *triples, uint32_t offset, uint32_t length) {
    pack_string(out, key);
    msgpack_pack_bin(out, length * sizeof(Vec3));
    if (length > 0) msgpack_pack_bin_body(out, (const char *)triples + offset * sizeof(Vec3), length * sizeof(Vec3));
}

static void put_surface(msgpack_packer *out, const Shape *shape, uint32_t offset, bool packed) {
    ShapeSurface surface = shape_surface(shape);
    const char *points = shape->type == SHAPE_HULL ? "points" : "vertices";
    uint32_t vertices = chunk_length(surface.vertex_count, offset);
    uint32_t triangles = chunk_length(surface.triangle_count, offset), next = offset + MAX_SHAPE_CHUNK;
    put_integer(out, "vertex_count", surface.vertex_count);
    put_integer(out, "triangle_count", surface.triangle_count);
    put_id(out, "next", next < surface.vertex_count || next < surface.triangle_count ? next : 0);
    if (packed) {
        put_packed(out, points, surface.vertices, offset, vertices);
        put_packed(out, "triangles", surface.corners, offset, triangles);
        return;
    }
    put_list(out, points, vertices);
    for (uint32_t i = offset; i < offset + vertices; i++) pack_vec(out, surface.vertices[i]);
    put_list(out, "triangles", triangles);
    for (size_t i = offset; i < offset + triangles; i++) {
        msgpack_pack_array(out, 3);
        for (size_t k = 0; k < 3; k++) msgpack_pack_uint32(out, surface.corners[3 * i + k]);
    }
}

static bool get_shape(Call *call, const void *given) {
    static const uint32_t own_fields[] = {
        [SHAPE_SPHERE] = 1, [SHAPE_CAPSULE] = 2, [SHAPE_BOX] = 1, [SHAPE_HULL] = 5, [SHAPE_MESH] = 5};
    const ShapeGetParams *params = given;
    const Catalog *catalog = &call->realm->catalog;
    Reference wanted = params->shape.reference;
    const Shape *shape =
        wanted.name.data ? catalog_shape(catalog, wanted.name) : library_find(&catalog->shapes, wanted.id);
    if (!shape && wanted.name.data)
        return directory_refuse(&catalog->shape_names, NULL, "shape", wanted.name, "shape", call->refusal);
    if (!shape)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "shape", "there is no shape with id %" PRIu64, wanted.id);

    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 3 + own_fields[shape->type]);
    put_integer(out, "id", shape->id);
    put_string(out, "type", schema_shape_type.choices[shape->type]);
    put_list(out, "bounds", 2);
    pack_vec(out, shape->bounds.low);
    pack_vec(out, shape->bounds.high);
    if (shape->type == SHAPE_SPHERE || shape->type == SHAPE_CAPSULE) put_float(out, "radius", shape->radius);
    if (shape->type == SHAPE_CAPSULE) put_float(out, "half_height", shape->half_height);
    if (shape->type == SHAPE_BOX) put_vec(out, "half_extents", shape->half_extents);
    if (shape->type == SHAPE_HULL || shape->type == SHAPE_MESH)
        put_surface(out, shape, (uint32_t)params->offset.integer, params->packed.flag);
    return true;
}

const Command shape_commands[] = {
    {"shape.get", get_shape, CONFINED},
    {0},
};
