#include "daemon/service/soft/recipe.h"

#include "daemon/base/memory.h"
#include "daemon/service/realm/library.h"
#include "daemon/service/values.h"
#include "schemas/packed.h"

_Static_assert((int)AS_GRID == FORM_GRID && (int)AS_MESH == FORM_MESH, "the choices are FormType");

// Along the longest side, if nothing else says.
enum { ROPE_SEGMENTS = 16, GRID_SEGMENTS = 15, SOLID_SEGMENTS = 4, CAGE_SEGMENTS = 8 };

static size_t path_bytes(const FabricForm *form) {
    return form->type == FORM_ROPE ? form->point_count * sizeof(Vec3) : 0;
}

typedef struct {
    uint32_t type, filled, segments[3];
    float size[3], radius, cell_size;
} Scalars;

static Scalars scalars_of(const FabricForm *form) {
    return (Scalars){form->type,
                     form->filled,
                     {form->segments[0], form->segments[1], form->segments[2]},
                     {form->size.x, form->size.y, form->size.z},
                     form->radius,
                     form->cell_size};
}

Recipe *recipe_create(FabricForm form, Shape *shape) {
    size_t bytes = path_bytes(&form);
    Recipe *recipe = memory_allocate(1, sizeof *recipe + bytes);
    if (bytes) memcpy(recipe->path, form.points, bytes);
    form.points = recipe->path;
    if (shape) {
        ShapeSurface surface = shape_surface(shape);
        form.points = surface.vertices, form.point_count = surface.vertex_count;
        form.corners = surface.corners, form.triangle_count = surface.triangle_count;
        recipe->shape = shape_retain(shape);
    }
    recipe->form = form;
    Scalars scalars = scalars_of(&form);
    recipe->digest = hash_bytes(hash_bytes(shape ? shape->digest : 0, &scalars, sizeof scalars), recipe->path, bytes);
    atomic_init(&recipe->references, 1);
    return recipe;
}

Recipe *recipe_retain(Recipe *recipe) {
    atomic_fetch_add(&recipe->references, 1);
    return recipe;
}

void recipe_release(Recipe *recipe) {
    if (atomic_fetch_sub(&recipe->references, 1) > 1) return;
    if (recipe->shape) shape_release(recipe->shape);
    free(recipe);
}

bool recipes_equal(const Recipe *a, const Recipe *b) {
    Scalars first = scalars_of(&a->form), second = scalars_of(&b->form);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): they must be equal bit for bit
    if (a->digest != b->digest || memcmp(&first, &second, sizeof first) != 0) return false;
    if (a->shape) return a->shape == b->shape || shapes_equal(a->shape, b->shape);
    return a->form.point_count == b->form.point_count && memcmp(a->path, b->path, path_bytes(&a->form)) == 0;
}

FabricKind recipe_kind(const Recipe *recipe) {
    return recipe->form.type == FORM_ROPE ? FABRIC_ROPE : recipe->form.filled ? FABRIC_SOLID : FABRIC_SHEET;
}

// A mesh's tree takes about this much for each triangle.
enum { MESH_TRIANGLE_BYTES = 64 };

size_t recipe_bytes(const Recipe *recipe) {
    return sizeof *recipe + recipe->form.point_count * sizeof(Vec3) +
           (size_t)recipe->form.triangle_count * MESH_TRIANGLE_BYTES;
}

// Reading

// One too many is left for the fabric's own limit to refuse.
static uint32_t segments_along(float length, float cell_size) {
    return (uint32_t)float_clamp(length / cell_size + 0.5F, 1, FABRIC_MAX_PARTICLES);
}

static float cell_size_of(const FormParams *params, Vec3 size, uint32_t segments) {
    if (params->cell_size.given) return (float)params->cell_size.number;
    return float_max(size.x, float_max(size.y, size.z)) / (float)segments;
}

static bool check_alone(const FormParams *params, bool others_given, const char *others, Refusal *refusal) {
    return !params->cell_size.given || !others_given ||
           refuse(refusal, REFUSED_INVALID, "cell_size", "cannot go with %s", others);
}

static uint32_t rope_segments(const FormParams *params, const Vec3 *points, uint32_t count) {
    if (params->segments.given) return (uint32_t)params->segments.integer;
    if (!params->cell_size.given) return (ROPE_SEGMENTS + count - 2) / (count - 1);
    float longest = 0;
    for (uint32_t i = 1; i < count; i++) longest = float_max(longest, vec_length(vec_sub(points[i], points[i - 1])));
    return segments_along(longest, (float)params->cell_size.number);
}

static Recipe *read_rope(const FormParams *params, Refusal *refusal) {
    const SchemaType *type = schema_form.fields[offsetof(FormParams, points) / sizeof(Value)].type;
    uint32_t count = packed_count(type, params->points.object);
    Vec3 *points = memory_resize(NULL, count, sizeof *points);
    bool sound = check_alone(params, params->segments.given, "`segments`", refusal) &&
                 (count >= 2 || refuse(refusal, REFUSED_INVALID, "points", "a rope needs at least 2")) &&
                 (packed_read(type, params->points.object, points, refusal) || refusal_within(refusal, "points"));
    FabricForm form = {.type = FORM_ROPE, .points = points, .point_count = count};
    if (sound) form.segments[0] = rope_segments(params, points, count);
    Recipe *recipe = sound ? recipe_create(form, NULL) : NULL;
    free(points);
    return recipe;
}

static bool read_grid(FabricForm *form, const FormParams *params, Refusal *refusal) {
    form->size = (Vec3){(float)params->size.numbers[0], 0, (float)params->size.numbers[1]};
    float cell = cell_size_of(params, form->size, GRID_SEGMENTS);
    form->segments[0] =
        params->columns.given ? (uint32_t)params->columns.integer - 1 : segments_along(form->size.x, cell);
    form->segments[2] = params->rows.given ? (uint32_t)params->rows.integer - 1 : segments_along(form->size.z, cell);
    return check_alone(params, params->columns.given && params->rows.given, "both `columns` and `rows`", refusal);
}

static bool read_box(FabricForm *form, const FormParams *params, Refusal *refusal) {
    form->size = vec_scale(value_vec(&params->half_extents), 2);
    const float sides[] = {form->size.x, form->size.y, form->size.z};
    const msgpack_object *divisions = params->divisions.object;
    if (params->divisions.given && object_count(divisions) != 3)
        return refuse(refusal, REFUSED_INVALID, "divisions", "must have one for each of the 3 axes");
    for (uint32_t axis = 0; axis < 3; axis++) {
        Value given = {0};
        if (params->divisions.given) given = value_item(&params->divisions, &(SchemaType){.kind = KIND_INTEGER}, axis);
        form->segments[axis] = params->divisions.given
                                   ? (uint32_t)given.integer
                                   : segments_along(sides[axis], cell_size_of(params, form->size, SOLID_SEGMENTS));
    }
    return check_alone(params, params->divisions.given, "`divisions`", refusal);
}

static bool read_mesh(FabricForm *form, const FormParams *params, const Shape *shape, Refusal *refusal) {
    if (shape->type != SHAPE_MESH && shape->type != SHAPE_HULL)
        return refuse(refusal, REFUSED_INVALID, "shape", "must be a mesh or a hull, and this is a %s",
                      schema_shape_type.choices[shape->type]);
    form->filled = params->filled.given ? params->filled.flag : params->cell_size.given;
    if (form->filled)
        form->cell_size = cell_size_of(params, vec_sub(shape->bounds.high, shape->bounds.low), CAGE_SEGMENTS);
    return form->filled || !params->cell_size.given ||
           refuse(refusal, REFUSED_INVALID, "cell_size", "a mesh that is not filled keeps its own triangles");
}

static Recipe *read_form(const FormParams *params, Shape *shape, Refusal *refusal) {
    FabricForm form = {.type = (FormType)params->type.integer};
    if (form.type == FORM_ROPE) return read_rope(params, refusal);
    form.filled = form.type != FORM_GRID && (!params->filled.given || params->filled.flag);
    if (form.type == FORM_SPHERE) {
        form.radius = (float)params->radius.number;
        form.cell_size = cell_size_of(params, (Vec3){2 * form.radius, 0, 0}, SOLID_SEGMENTS);
    }
    bool sound = form.type == FORM_GRID  ? read_grid(&form, params, refusal)
                 : form.type == FORM_BOX ? read_box(&form, params, refusal)
                                         : form.type == FORM_SPHERE || read_mesh(&form, params, shape, refusal);
    return sound ? recipe_create(form, shape) : NULL;
}

// The fabric would blame the counts that a `cell_size` came to, which the caller never gave.
Recipe *recipe_read(const FormParams *params, Shape *shape, Refusal *refusal) {
    Recipe *recipe = read_form(params, shape, refusal);
    bool is_counted = recipe && params->cell_size.given && recipe->form.type != FORM_SPHERE && !shape;
    ShapeError error = {0};
    if (!is_counted || fabric_predict(&recipe->form, &(FabricSize){0}, &error) || !error.over_limit) return recipe;
    recipe_release(recipe);
    refuse(refusal, REFUSED_LIMIT, "cell_size",
           "is too small for so large a form: a body has at most %d particles, and as many cells",
           FABRIC_MAX_PARTICLES);
    return NULL;
}

// Building

// The fabric's names for its fields are not all the schema's.
static bool refuse_form(const Recipe *recipe, const ShapeError *error, Refusal *refusal) {
    const char *field = error->field ? error->field : "";
    FormType type = recipe->form.type;
    if (strcmp(field, "vertices") == 0 || strcmp(field, "triangles") == 0) field = "shape";
    if (strcmp(field, "size") == 0 && type == FORM_BOX) field = "half_extents";
    if (strcmp(field, "segments") == 0 && type != FORM_ROPE) field = type == FORM_BOX ? "divisions" : "columns";
    refuse(refusal, error->over_limit ? REFUSED_LIMIT : REFUSED_INVALID, field[0] ? field : NULL, "%s", error->message);
    return refusal_within(refusal, "form");
}

bool recipe_predict(const Recipe *recipe, FabricSize *size, Refusal *refusal) {
    ShapeError error = {0};
    return fabric_predict(&recipe->form, size, &error) || refuse_form(recipe, &error, refusal);
}

Fabric *recipe_build(const Recipe *recipe, const atomic_bool *cancel, Refusal *refusal) {
    ShapeError error = {0};
    Fabric *fabric = fabric_build(&recipe->form, cancel, &error);
    if (!fabric) refuse_form(recipe, &error, refusal);
    return fabric;
}
