#include "clients/import/scene.h"

#include "ipc/json.h"
#include "ipc/text.h"
#include "schemas/schema.h"

#include <string.h>

// The file's name without its folder and extension. What a name cannot hold becomes "_".
static void write_name(FILE *out, const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t character;
        size = text_decode(name + at, length - at, &character);
        if (at + (size ? size : 1) > MAX_NAME_SIZE) break;
        if (size == 0 || text_is_control(character)) {
            fputc('_', out);
            size += size == 0;
            continue;
        }
        if (character == '"' || character == '\\') fputc('\\', out);
        fwrite(name + at, 1, size, out);
    }
}

bool scene_write(FILE *out, const char *source_path, const Mesh *mesh) {
    fputs("{\"format\": 1,\n \"bodies\": [\n  {\"name\": \"", out);
    write_name(out, source_path);
    fputs("\", \"type\": \"static\",\n   \"shape\": {\"type\": \"mesh\",\n    \"vertices\": [", out);
    for (uint32_t i = 0; i < mesh->vertex_count && !ferror(out); i++) {
        char x[JSON_NUMBER_SIZE], y[JSON_NUMBER_SIZE], z[JSON_NUMBER_SIZE];
        const float *vertex = mesh->vertices[i];
        fprintf(out, "%s\n     [%s, %s, %s]", i ? "," : "", json_format_float(vertex[0], x),
                json_format_float(vertex[1], y), json_format_float(vertex[2], z));
    }
    fputs("],\n    \"triangles\": [", out);
    for (uint32_t i = 0; i < mesh->triangle_count && !ferror(out); i++) {
        const uint32_t *corners = mesh->triangles[i];
        fprintf(out, "%s\n     [%u, %u, %u]", i ? "," : "", corners[0], corners[1], corners[2]);
    }
    fputs("]}}]}\n", out);
    return fflush(out) == 0 && !ferror(out);
}
