// The scene is packed as MessagePack, and any JSON is made from that.
#include "clients/import/scene.h"

#include "ipc/json.h"
#include "schemas/pack.h"

#include <errno.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "long arrays are written as they lie in memory");

// In JSON, a shape with more numbers in an array than this is written in base64, which is far quicker to read.
enum { MAX_LISTED_NUMBERS = 300000 };

typedef struct {
    msgpack_packer *out;
    bool lists; // and no bins
} Writer;

static Writer writer_for(msgpack_packer *out, const Options *options, size_t numbers) {
    return (Writer){out, !options->msgpack && numbers <= MAX_LISTED_NUMBERS};
}

// Returns true if `count` items are to follow, and otherwise writes the bytes.
static bool put_array(Writer writer, const char *key, uint32_t count, const void *items, size_t item_size) {
    if (writer.lists) {
        put_list(writer.out, key, count);
    } else {
        pack_string(writer.out, key);
        msgpack_pack_bin(writer.out, count * item_size);
        msgpack_pack_bin_body(writer.out, items, count * item_size);
    }
    return writer.lists;
}

static void put_points(Writer writer, const char *key, const Vec3 *points, uint32_t count) {
    if (!put_array(writer, key, count, points, sizeof *points)) return;
    for (uint32_t i = 0; i < count; i++) pack_floats(writer.out, (float[]){points[i].x, points[i].y, points[i].z}, 3);
}

static void put_triangles(Writer writer, const Trimesh *mesh) {
    if (!put_array(writer, "triangles", trimesh_triangle_count(mesh), mesh->corners.items, sizeof(uint32_t[3]))) return;
    for (uint32_t i = 0; i < mesh->corners.count; i++) {
        if (i % 3 == 0) msgpack_pack_array(writer.out, 3);
        msgpack_pack_uint32(writer.out, mesh->corners.items[i]);
    }
}

static void put_bytes(Writer writer, const char *key, const uint8_t *bytes, uint32_t count) {
    if (!put_array(writer, key, count, bytes, 1)) return;
    for (uint32_t i = 0; i < count; i++) msgpack_pack_uint8(writer.out, bytes[i]);
}

static bool is_default(const char *surface) {
    return strcmp(surface, "default") == 0;
}

static void put_mesh_shape(msgpack_packer *out, const Trimesh *mesh, const Options *options) {
    Writer writer = writer_for(out, options, mesh->corners.count);
    put_map(out, "shape", 3 + (mesh->surface_count > 1));
    put_string(out, "type", "mesh");
    put_points(writer, "vertices", mesh->vertices.items, mesh->vertices.count);
    put_triangles(writer, mesh);
    if (mesh->surface_count > 1) put_bytes(writer, "materials", mesh->materials.items, mesh->materials.count);
}

static void put_mesh(msgpack_packer *out, const Trimesh *mesh, const Options *options) {
    if (mesh->surface_count > 1 || !is_default(mesh->surfaces[0])) {
        put_list(out, "colliders", 1);
        msgpack_pack_map(out, 2);
        if (mesh->surface_count == 1) put_string(out, "surface", mesh->surfaces[0]);
    }
    if (mesh->surface_count > 1) {
        put_list(out, "surfaces", mesh->surface_count);
        for (uint32_t i = 0; i < mesh->surface_count; i++) pack_string(out, mesh->surfaces[i]);
    }
    put_mesh_shape(out, mesh, options);
}

static void put_hulls(msgpack_packer *out, const Hulls *hulls, const Options *options) {
    bool plain = options->form == AS_HULL && is_default(hulls->items[0].surface);
    if (!plain) put_list(out, "colliders", hulls->count);
    for (const Lump *hull = hulls->items; hull < hulls->items + hulls->count; hull++) {
        if (!plain) msgpack_pack_map(out, 1 + !is_default(hull->surface));
        if (!is_default(hull->surface)) put_string(out, "surface", hull->surface);
        ShapeSurface corners = shape_surface(hull->shape);
        put_map(out, "shape", 2);
        put_string(out, "type", "hull");
        put_points(writer_for(out, options, 0), "points", corners.vertices, corners.vertex_count);
    }
}

static void put_heightfield(msgpack_packer *out, const Heightmap *map, const Options *options) {
    uint32_t count = map->rows * map->columns;
    Writer writer = writer_for(out, options, count);
    put_map(out, "shape", 5 + (map->holes != NULL));
    put_string(out, "type", "heightfield");
    put_integer(out, "rows", map->rows);
    put_integer(out, "columns", map->columns);
    put_numbers(out, "spacing", map->spacing, 2);
    if (put_array(writer, "heights", count, map->heights, sizeof *map->heights))
        for (uint32_t i = 0; i < count; i++) msgpack_pack_float(out, map->heights[i]);
    if (map->holes) put_bytes(writer, "holes", map->holes, count);
}

// The file's name without its folder and extension, unless another was given.
static Name body_name(const Options *options) {
    if (options->name) return name_clean(text_of(options->name));
    const char *name = basename(options->source), *dot = strrchr(name, '.');
    return name_clean(dot && dot != name ? (Text){name, (uint32_t)(dot - name)} : text_of(name));
}

static bool is_declared(const Source *source, const char *surface) {
    bool used = source->hulls.count == 0;
    for (uint32_t i = 0; i < source->hulls.count; i++) used |= source->hulls.items[i].surface == surface;
    return used && !is_default(surface);
}

// A surface with no fields is made if it is new, and otherwise stays as it is.
static void pack_scene(msgpack_packer *out, const Source *source, const Options *options) {
    const Trimesh *mesh = &source->mesh;
    uint32_t surfaces = 0;
    for (uint32_t i = 0; i < mesh->surface_count; i++) surfaces += is_declared(source, mesh->surfaces[i]);
    msgpack_pack_map(out, 2 + (surfaces > 0));
    put_integer(out, "format", SCENE_FORMAT);
    if (surfaces > 0) put_map(out, "surfaces", surfaces);
    for (uint32_t i = 0; i < mesh->surface_count; i++)
        if (is_declared(source, mesh->surfaces[i])) put_map(out, mesh->surfaces[i], 0);
    put_list(out, "bodies", 1);
    msgpack_pack_map(out, 3 + options->has_position);
    put_string(out, "name", body_name(options).string);
    put_string(out, "type", options->type);
    if (options->has_position) put_numbers(out, "position", options->position, 3);
    switch (options->form) {
    case AS_MESH: put_mesh(out, mesh, options); break;
    case AS_HULL:
    case AS_HULLS: put_hulls(out, &source->hulls, options); break;
    case AS_HEIGHTFIELD: put_heightfield(out, &source->heightmap, options); break;
    }
}

static int write_to_stream(void *stream, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

static bool write_packed(FILE *out, const Source *source, const Options *options) {
    pack_scene(&(msgpack_packer){out, write_to_stream}, source, options);
    return fflush(out) == 0 && !ferror(out);
}

static char *make_json(const Source *source, const Options *options) {
    Bytes packed = {0};
    FILE *memory = open_memstream(&packed.data, &packed.size);
    if (!memory) return NULL;
    bool whole = write_packed(memory, source, options);
    whole &= fclose(memory) == 0;
    msgpack_unpacked scene;
    msgpack_unpacked_init(&scene);
    whole = whole && msgpack_unpack_next(&scene, packed.data, packed.size, NULL) == MSGPACK_UNPACK_SUCCESS;
    char *text = whole ? json_from_msgpack(&scene.data, JSON_STYLE_INDENTED) : NULL;
    msgpack_unpacked_destroy(&scene);
    free(packed.data);
    return text;
}

bool scene_write(FILE *out, const Source *source, const Options *options) {
    if (options->msgpack) return write_packed(out, source, options);
    char *text = make_json(source, options);
    if (!text) {
        errno = ENOMEM;
        return false;
    }
    bool written = fputs(text, out) >= 0 && fputc('\n', out) >= 0 && fflush(out) == 0;
    free(text);
    return written;
}
