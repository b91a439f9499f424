// The scene is packed as MessagePack, and any JSON is made from that.
#include "clients/import/scene.h"

#include "clients/import/packing.h"
#include "ipc/json.h"

#include <errno.h>
#include <string.h>

static bool is_default(const char *surface) {
    return strcmp(surface, "default") == 0;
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
    pack_string(out, "shape");
    pack_mesh(out, mesh, options);
}

static void put_hulls(msgpack_packer *out, const Hulls *hulls, const Options *options) {
    bool plain = options->form == AS_HULL && is_default(hulls->items[0].surface);
    if (!plain) put_list(out, "colliders", hulls->count);
    for (const Lump *hull = hulls->items; hull < hulls->items + hulls->count; hull++) {
        if (!plain) msgpack_pack_map(out, 1 + !is_default(hull->surface));
        if (!is_default(hull->surface)) put_string(out, "surface", hull->surface);
        pack_string(out, "shape");
        pack_convex(out, hull->shape, options);
    }
}

static bool is_declared(const Source *source, const char *surface) {
    bool used = source->hulls.count == 0;
    for (uint32_t i = 0; i < source->hulls.count; i++) used |= source->hulls.items[i].surface == surface;
    return used && !is_default(surface);
}

// A surface with no fields is made if it is new, and otherwise stays as it is.
static void pack_one_body(msgpack_packer *out, const Source *source, const Options *options) {
    const Trimesh *mesh = &source->mesh;
    uint32_t surfaces = 0;
    for (uint32_t i = 0; i < mesh->surface_count; i++) surfaces += is_declared(source, mesh->surfaces[i]);
    msgpack_pack_map(out, 2 + (surfaces > 0));
    put_integer(out, "format", SCENE_FORMAT);
    if (surfaces > 0) put_map(out, "surfaces", surfaces);
    for (uint32_t i = 0; i < mesh->surface_count; i++)
        if (is_declared(source, mesh->surfaces[i])) put_map(out, mesh->surfaces[i], 0);
    put_list(out, "bodies", 1);
    msgpack_pack_map(out, 3 + options->has_position + options->has_rotation);
    put_string(out, "name", options_name(options).string);
    put_string(out, "type", options->type);
    if (options->has_position) put_numbers(out, "position", options->position, 3);
    if (options->has_rotation) put_quat(out, "rotation", options->rotation);
    switch (options->form) {
    case AS_MESH: put_mesh(out, mesh, options); break;
    case AS_HULL:
    case AS_HULLS: put_hulls(out, &source->hulls, options); break;
    case AS_HEIGHTFIELD:
        pack_string(out, "shape");
        pack_heightfield(out, &source->heightmap, options);
        break;
    }
}

static int write_to_stream(void *stream, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

static bool write_packed(FILE *out, const Source *source, const Options *options) {
    msgpack_packer packer = {out, write_to_stream};
    if (options->kind == FILE_ROBOT) {
        robot_pack(&packer, &source->robot, &source->assembly, options);
    } else if (options->kind == FILE_RAGDOLL) {
        skeleton_pack(&packer, &source->skeleton, options);
    } else {
        pack_one_body(&packer, source, options);
    }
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
