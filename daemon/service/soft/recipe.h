// A recipe is a form that owns its points, so that it can wait for a build or be the key of a cache. It is immutable,
// and shared by counted reference.
#pragma once

#include "daemon/geometry/fabric/fabric.h"
#include "schemas/params_soft.h"

typedef struct {
    FabricForm form;
    Shape *shape; // that has a mesh form's points, or NULL
    uint64_t digest;
    atomic_uint references;
    Vec3 path[]; // a rope's points
} Recipe;

// These two return one reference. The first copies a rope's points, and takes a mesh's from `shape`.
Recipe *recipe_create(FabricForm form, Shape *shape);
// `shape` is the one that the params name, if they do. Returns NULL with the refusal filled.
Recipe *recipe_read(const FormParams *params, Shape *shape, Refusal *refusal);

Recipe *recipe_retain(Recipe *recipe);
void recipe_release(Recipe *recipe);

bool recipes_equal(const Recipe *a, const Recipe *b);
FabricKind recipe_kind(const Recipe *recipe);
size_t recipe_bytes(const Recipe *recipe);

// These two refuse in the name of the form's field.
bool recipe_predict(const Recipe *recipe, FabricSize *size, Refusal *refusal);
Fabric *recipe_build(const Recipe *recipe, const atomic_bool *cancel, Refusal *refusal);
