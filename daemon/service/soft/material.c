#include "daemon/service/soft/material.h"

#include "daemon/service/values.h"

typedef struct {
    const char *name, *member;
    size_t in_params, in_material;
} Setting;

#define SETTING(name, member, ...) {#name, #member, offsetof(SoftParams, name), offsetof(SoftMaterial, member)},
static const Setting numbers[] = {SOFT_NUMBERS(SETTING)}, flags[] = {SOFT_FLAGS(SETTING)};

static const Value *value_of(const SoftParams *params, const Setting *setting) {
    return (const Value *)((const char *)params + setting->in_params);
}

// A setting that only the other solver has may be given as it stands, as it is by one who sends back a whole
// `material`.
static bool check_solver(const SoftMaterial *old, const SoftMaterial *now, Refusal *refusal) {
    if (now->solver == SOFT_FEM) {
        const char *field = now->stretch != old->stretch ? "stretch" : now->bulk != old->bulk ? "bulk" : NULL;
        return !field ||
               refuse(refusal, REFUSED_INVALID, field, "is for the `constraints` solver; `fem` has `youngs_modulus`");
    }
    const char *field = now->young != old->young               ? "youngs_modulus"
                        : now->poisson != old->poisson         ? "poissons_ratio"
                        : now->loss_factor != old->loss_factor ? "loss_factor"
                                                               : NULL;
    return !field || refuse(refusal, REFUSED_INVALID, field, "is for the `fem` solver; set `solver` too");
}

SoftMaterial material_default(FabricKind kind, const SoftParams *params) {
    SoftMaterial material = soft_default_material(kind);
    if (params->stretch.given || params->bulk.given) material.solver = SOFT_CONSTRAINTS;
    return material;
}

bool material_change(SoftMaterial *material, FabricKind kind, const SoftParams *params, Refusal *refusal) {
    SoftMaterial old = *material;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        change_float((float *)((char *)material + numbers[i].in_material), value_of(params, &numbers[i]));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        change_flag((bool *)((char *)material + flags[i].in_material), value_of(params, &flags[i]));
    if (params->solver.given) material->solver = (SoftSolver)params->solver.integer;
    bool unsets_wind = object_count(params->hub.unset.object) > 0;
    if (params->wind.given && unsets_wind)
        return refuse(refusal, REFUSED_INVALID, "wind", "cannot be both given and unset");
    if (params->wind.given || unsets_wind) {
        material->wind = value_vec(&params->wind);
        material->own_wind = params->wind.given;
    }
    // What its kind alone rules out is refused now, rather than when it has been built.
    if (material->pressure != 0 && kind != FABRIC_SHEET)
        return refuse(refusal, REFUSED_INVALID, "pressure",
                      "needs closed cloth, such as a sphere that is not `filled`");
    if (material->bulk != 0 && kind == FABRIC_ROPE)
        return refuse(refusal, REFUSED_INVALID, "bulk", "needs a volume or closed cloth");
    if (material->solver == SOFT_FEM && kind != FABRIC_SOLID)
        return refuse(refusal, REFUSED_INVALID, "solver", "`fem` needs a volume: a filled box, sphere or mesh");
    return check_solver(&old, material, refusal);
}

bool material_check(const SoftMaterial *material, const Fabric *fabric, Refusal *refusal) {
    const char *field = NULL, *fault = soft_material_fault(material, fabric, &field);
    if (!fault) return true;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (strcmp(field, numbers[i].member) == 0) field = numbers[i].name;
    return refuse(refusal, REFUSED_INVALID, field, "%s", fault);
}

void put_material(msgpack_packer *out, const SoftMaterial *material, const Catalog *catalog) {
    put_map(out, "material", 3 + COUNT_OF(numbers) + COUNT_OF(flags));
    put_string(out, "solver", schema_soft_solver.choices[material->solver]);
    put_text(out, "surface", directory_name(&catalog->surfaces, material->surface));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_float(out, numbers[i].name, *(const float *)((const char *)material + numbers[i].in_material));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        put_flag(out, flags[i].name, *(const bool *)((const char *)material + flags[i].in_material));
    put_vec_if(out, "wind", material->own_wind, material->wind);
}
