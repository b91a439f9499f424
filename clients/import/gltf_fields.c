// Assimp passes over a glTF field of the wrong type without a word, and so drops a node or a transform. The fields that
// bear on geometry are therefore checked first.
#include "clients/import/gltf_fields.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// The values of an accessor's componentType.
enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };

typedef struct {
    const char *path;  // keys with dots between; * is each item of a list
    const char *list;  // that it is an index into, or NULL
    size_t numbers;    // how many it holds, if it is not one whole number
    bool is_direction; // its length means nothing
} Field;

static const Field FIELDS[] = {{"scene", .list = "scenes"},
                               {"scenes.*.nodes.*", .list = "nodes"},
                               {"nodes.*.children.*", .list = "nodes"},
                               {"nodes.*.mesh", .list = "meshes"},
                               {"nodes.*.matrix", .numbers = 16},
                               {"nodes.*.translation", .numbers = 3},
                               {"nodes.*.rotation", .numbers = 4, .is_direction = true},
                               {"nodes.*.scale", .numbers = 3},
                               {"meshes.*.primitives.*.attributes.POSITION", .list = "accessors"},
                               {"meshes.*.primitives.*.indices", .list = "accessors"},
                               {.path = "meshes.*.primitives.*.mode"},
                               {"accessors.*.bufferView", .list = "bufferViews"},
                               {.path = "accessors.*.byteOffset"},
                               {.path = "accessors.*.count"},
                               {"bufferViews.*.buffer", .list = "buffers"},
                               {.path = "bufferViews.*.byteOffset"},
                               {.path = "bufferViews.*.byteLength"},
                               {.path = "bufferViews.*.byteStride"}};

typedef struct {
    const json_t *document;
    const Field *field;
    char place[128]; // such as nodes[3].scale
    Problem *problem;
} Walk;

// glTF lets an integer be written as 2.0, and some writers give null for a field that they leave out.
static json_t *respell(json_t *value) {
    const char *key;
    json_t *item;
    void *next;
    json_object_foreach_safe(value, next, key, item) {
        if (json_is_null(item)) {
            json_object_del(value, key);
        } else {
            json_object_set_new(value, key, respell(item));
        }
    }
    for (size_t i = 0; i < json_array_size(value); i++) json_array_set_new(value, i, respell(json_array_get(value, i)));
    double number = json_real_value(value);
    bool whole = json_is_real(value) && number == trunc(number) && fabs(number) <= UINT32_MAX;
    return whole ? json_integer((json_int_t)number) : json_incref(value);
}

static bool check_numbers(const Walk *walk, json_t *list) {
    size_t count = walk->field->numbers;
    bool sound = json_array_size(list) == count;
    double length = 0;
    for (size_t i = 0; sound && i < count; i++) {
        sound = json_is_number(json_array_get(list, i));
        length = hypot(length, json_number_value(json_array_get(list, i)));
    }
    if (!sound) return problem_set(walk->problem, "%s: must be %zu numbers", walk->place, count);
    for (size_t i = 0; walk->field->is_direction && length > 0 && i < count; i++)
        json_array_set_new(list, i, json_real(json_number_value(json_array_get(list, i)) / length));
    return true;
}

static bool check_value(const Walk *walk, json_t *value) {
    if (walk->field->numbers) return check_numbers(walk, value);
    json_int_t integer = json_integer_value(value);
    if (!json_is_integer(value) || integer < 0 || integer > UINT32_MAX)
        return problem_set(walk->problem, "%s: must be a whole number from 0 to %u", walk->place, UINT32_MAX);
    const char *list = walk->field->list;
    return !list || (size_t)integer < json_array_size(json_object_get(walk->document, list)) ||
           problem_set(walk->problem, "%s: there is no %s[%lld]", walk->place, list, integer);
}

// `value` is at the first `used` characters of the walk's place, and `path` leads on from it.
static bool check_path(Walk *walk, json_t *value, const char *path, size_t used) {
    if (!path[0]) return check_value(walk, value);
    char *end = walk->place + used;
    size_t length = strcspn(path, "."), room = sizeof walk->place - used;
    const char *rest = path + length + (path[length] == '.');
    if (path[0] == '*') {
        if (!json_is_array(value)) return problem_set(walk->problem, "%s: must be a list", walk->place);
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!check_path(walk, json_array_get(value, i), rest, used + (size_t)snprintf(end, room, "[%zu]", i)))
                return false;
        return true;
    }
    if (!json_is_object(value)) return problem_set(walk->problem, "%s: must be an object", walk->place);
    used += (size_t)snprintf(end, room, "%s%.*s", used ? "." : "", (int)length, path);
    json_t *member = json_object_get(value, walk->place + used - length);
    return !member || check_path(walk, member, rest, used);
}

// Its componentType, or 0 if it is not of that `type`.
static json_int_t components_of(const json_t *accessors, json_int_t index, const char *type) {
    const json_t *accessor = json_array_get(accessors, (size_t)index);
    const char *given = json_string_value(json_object_get(accessor, "type"));
    return given && strcmp(given, type) == 0 ? json_integer_value(json_object_get(accessor, "componentType")) : 0;
}

static bool check_primitive(const json_t *primitive, const json_t *accessors, Problem *problem) {
    const json_t *positions = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    json_int_t index = json_integer_value(positions);
    if (positions && components_of(accessors, index, "VEC3") != FLOAT)
        return problem_set(problem, "accessors[%lld]: positions must be a VEC3 of floats", index);
    const json_t *indices = json_object_get(primitive, "indices");
    index = json_integer_value(indices);
    json_int_t kind = components_of(accessors, index, "SCALAR");
    return !indices || kind == UNSIGNED_BYTE || kind == UNSIGNED_SHORT || kind == UNSIGNED_INT ||
           problem_set(problem, "accessors[%lld]: indices must be a SCALAR of unsigned integers", index);
}

void gltf_respell_fields(json_t *document) {
    json_decref(respell(document));
}

bool gltf_check_fields(json_t *document, Problem *problem) {
    for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS; i++)
        if (!check_path(&(Walk){document, &FIELDS[i], "", problem}, document, FIELDS[i].path, 0)) return false;
    const json_t *meshes = json_object_get(document, "meshes"), *accessors = json_object_get(document, "accessors");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t j = 0; j < json_array_size(primitives); j++)
            if (!check_primitive(json_array_get(primitives, j), accessors, problem)) return false;
    }
    return true;
}
