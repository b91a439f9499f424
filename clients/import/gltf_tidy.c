#include "clients/import/formats.h"
#include "clients/import/gltf_fields.h"

#include <endian.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// A binary file is "glTF", a version and a length, and then chunks: each a length, a type and its bytes.
enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, ALIGNMENT = 4 };

typedef struct {
    const char *data;
    size_t size;
} Chunk;

// Older exporters do not align their chunks, so padding is skipped only where it is.
static bool find_chunks(Bytes file, Chunk *json, Chunk *binary, Problem *problem) {
    size_t start = HEADER_BYTES + CHUNK_HEADER_BYTES;
    if (file.size < start) return problem_set(problem, "the file is cut short within its header");
    if (bytes_word(file, 4) != 2)
        return problem_set(problem, "it is glTF version %u; export it as glTF 2.0", bytes_word(file, 4));
    if (bytes_word(file, 8) > file.size || bytes_word(file, HEADER_BYTES) > file.size - start)
        return problem_set(problem, "the file is cut short: its header promises %u bytes, and it has %zu",
                           bytes_word(file, 8), file.size);
    *json = (Chunk){file.data + start, strnlen(file.data + start, bytes_word(file, HEADER_BYTES))};
    start += bytes_word(file, HEADER_BYTES);
    for (size_t at = start; at < start + ALIGNMENT && at + CHUNK_HEADER_BYTES <= file.size; at++) {
        if (memcmp(file.data + at + 4, "BIN", 4) != 0) continue;
        *binary = (Chunk){file.data + at + CHUNK_HEADER_BYTES, bytes_word(file, at)};
        if (binary->size > file.size - at - CHUNK_HEADER_BYTES)
            return problem_set(problem, "the file is cut short within its binary chunk");
    }
    return true;
}

static bool lists(const json_t *names, const char *name) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && strcmp(listed, name) == 0) return true;
    }
    return false;
}

static bool check_document(const json_t *document, Problem *problem) {
    const char *version = json_string_value(json_object_get(json_object_get(document, "asset"), "version"));
    if (!version) return problem_set(problem, "it is not glTF: it has no asset.version");
    if (version[0] != '2') return problem_set(problem, "it is glTF version %.16s; export it as glTF 2.0", version);
    if (json_array_size(json_object_get(document, "meshes")) == 0) return problem_set(problem, "it has no meshes");
    if (json_array_size(json_object_get(document, "scenes")) == 0) return problem_set(problem, "it has no scene");
    // Assimp would give the wrong geometry for these.
    static const char *const unread[] = {"KHR_mesh_quantization", "EXT_meshopt_compression", "EXT_mesh_gpu_instancing"};
    for (size_t i = 0; i < sizeof unread / sizeof *unread; i++) {
        if (lists(json_object_get(document, "extensionsUsed"), unread[i]))
            return problem_set(problem, "it uses %s; export it without that extension", unread[i]);
    }
    return true;
}

static json_t *name_of_material(const json_t *material, size_t index) {
    json_t *name = json_object_get(material, "name");
    return json_string_length(name) > 0 ? json_incref(name) : json_sprintf("material.%zu", index);
}

// So that a fault in what has no bearing on collisions, such as a missing texture, does not stop an import.
static void drop_looks(json_t *document) {
    static const char *const looks[] = {"textures", "images", "samplers", "animations"};
    for (size_t i = 0; i < sizeof looks / sizeof *looks; i++) json_object_del(document, looks[i]);
    json_t *materials = json_object_get(document, "materials");
    size_t count = json_array_size(materials);
    if (count == 0) json_object_del(document, "materials");
    for (size_t i = 0; i < count; i++)
        json_array_set_new(materials, i, json_pack("{so}", "name", name_of_material(json_array_get(materials, i), i)));
    const json_t *meshes = json_object_get(document, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t j = 0; j < json_array_size(primitives); j++) {
            json_t *primitive = json_array_get(primitives, j), *material = json_object_get(primitive, "material");
            if (!json_is_integer(material) || (size_t)json_integer_value(material) >= count)
                json_object_del(primitive, "material");
        }
    }
}

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void write_word(FILE *tidy, size_t value) {
    uint32_t word = htole32((uint32_t)value);
    fwrite(&word, sizeof word, 1, tidy);
}

static void write_chunk(FILE *tidy, const char type[4], Chunk chunk, char padding) {
    write_word(tidy, aligned(chunk.size));
    fwrite(type, 1, 4, tidy);
    fwrite(chunk.data, 1, chunk.size, tidy);
    for (size_t i = chunk.size; i < aligned(chunk.size); i++) fputc(padding, tidy);
}

static void write_binary(FILE *tidy, Chunk json, Chunk binary) {
    fputs("glTF", tidy);
    write_word(tidy, 2);
    write_word(tidy, HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + aligned(json.size) + aligned(binary.size));
    write_chunk(tidy, "JSON", json, ' ');
    write_chunk(tidy, "BIN", binary, 0);
}

static bool write_document(const json_t *document, Chunk binary, FILE *tidy, Problem *problem) {
    char *text = json_dumps(document, JSON_COMPACT);
    if (!text) return problem_set(problem, "out of memory");
    if (binary.data) write_binary(tidy, (Chunk){text, strlen(text)}, binary);
    if (!binary.data) fputs(text, tidy);
    free(text);
    return true;
}

bool gltf_tidy(Bytes *file, FILE *tidy, Problem *problem) {
    Chunk json = {0}, binary = {0};
    if (strncmp(file->data, "glTF", 4) == 0) {
        if (!find_chunks(*file, &json, &binary, problem)) return false;
    } else {
        if (!bytes_decode_text(file, problem)) return false;
        json = (Chunk){file->data, file->size};
    }
    json_error_t error;
    json_t *document = json_loadb(json.data, json.size, 0, &error);
    if (!document) return problem_set(problem, "line %d: it is not valid glTF: %s", error.line, error.text);
    gltf_respell_fields(document);
    drop_looks(document);
    bool done = check_document(document, problem) && gltf_check_fields(document, problem) &&
                write_document(document, binary, tidy, problem);
    json_decref(document);
    return done;
}
