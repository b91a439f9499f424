#include "daemon/service/prediction/twin.h"

#include "daemon/base/memory.h"
#include "daemon/physics/api/columns.h"
#include "schemas/tables.h"

#include <inttypes.h>

typedef struct {
    Bytes name;
    uint64_t user_id;
} Heading;

static const ColumnForm heading_columns[] = {
    COLUMN(Heading, "name", name, BYTES, RANGE(1, MAX_NAME_SIZE)),
    COLUMN(Heading, "user_id", user_id, U64, ANY_NUMBER),
};
static const TableForm heading_table = {TABLE(Heading, "rig", heading_columns, 1)};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and members
#define SETTING(member, ...) COLUMN(WorldSettings, #member, member, __VA_ARGS__)
#define BODY(member, ...) COLUMN(ExportedBody, #member, member, __VA_ARGS__)
#define OPTION(member, ...) COLUMN(ExportedBody, #member, options.member, __VA_ARGS__)
#define OVERRIDE(member, ...) COLUMN(ExportedBody, #member, overrides.member, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

static const ColumnForm settings_columns[] = {SETTING_COLUMNS(SETTING)};
static const TableForm settings_table = {TABLE(WorldSettings, "settings", settings_columns, 1)};

static const ColumnForm body_columns[] = {
    BODY(id, U64, ANY_ID),
    BODY(mass, F32, RANGE(0, 1e12)),
    DAMPING_COLUMNS(BODY),
    OPTION_COLUMNS(OPTION),
    OVERRIDE(has_centre, BOOL, ANY_FLAG),
    OVERRIDE(has_inertia, BOOL, ANY_FLAG),
    OVERRIDE(centre, F32, WITHIN(1e6)),
    OVERRIDE(inertia, F32, ANY_FINITE),
};
static const TableForm body_table = {TABLE(ExportedBody, "main_body", body_columns, 1)};

// Exporting

static void put_export(const TwinMaker *maker, Tables *tables, const Realm *realm, const Rig *rig) {
    const World *world = realm->world;
    Text name = realm_rig_name(realm, rig);
    BodyId id = rig_body(rig);
    BodyProperties properties = body_properties(world, id);
    ExportedBody body = {id,
                         properties.mass_given ? properties.mass : 0,
                         properties.linear_damping,
                         properties.angular_damping,
                         body_options(world, id),
                         body_mass_overrides(world, id)};
    tables_put(tables, &heading_table, &(Heading){{name.data, name.size}, rig->user_id}, 1);
    tables_put(tables, &settings_table, world_settings(world), 1);
    tables_put(tables, &body_table, &body, 1);
    maker->put(tables, world, rig);
    Moment moment = {0};
    moment_read(maker->predictor, world, rig, &moment);
    moment_put(maker->predictor, tables, realm, &moment);
    moment_free(&moment);
}

bool export_rig(const TwinMaker *maker, Call *call, const PredictionParams *params) {
    const Rig *rig = call_find_rig(call, maker->predictor->type, &params->rig);
    if (!rig) return false;
    if (call->realm->cosmetic)
        return refuse(call->refusal, REFUSED_INVALID, "world",
                      "a cosmetic world is no parent, so its rigs have no twins");
    Tables tables = {0};
    if (rig_has_moment(call->realm->world, rig)) {
        tables = tables_begin(TABLES_EXPORT, rig->type);
        put_export(maker, &tables, call->realm, rig);
    }
    msgpack_pack_map(call->out, 2);
    put_tables(call->out, "export", &tables);
    put_integer(call->out, "tick", world_counts(call->realm->world).tick);
    tables_free(&tables);
    return true;
}

// Checking an export

static const char *try_export(const TwinMaker *maker, Export *exported) {
    if (exported->body.mass > 0 && exported->body.mass < 1e-7F) return "its mass is too small";
    if (exported->body.overrides.has_inertia && inertia_fault(exported->body.overrides.inertia))
        return "no body can have its inertia";
    WorldSettings settings = world_default_settings();
    World *world = world_create(&settings);
    const char *fault = maker->trial(world, exported);
    world_destroy(world);
    return fault;
}

static bool read_export(const TwinMaker *maker, const Call *call, Tables *tables, Export *exported) {
    Heading heading;
    tables_rewind(tables, TABLES_EXPORT, maker->predictor->type);
    tables_get_row(tables, &heading_table, &heading);
    exported->name = (Text){heading.name.data, heading.name.size};
    exported->user_id = heading.user_id;
    tables_get_row(tables, &settings_table, &exported->settings);
    tables_get_row(tables, &body_table, &exported->body);
    maker->get(tables, exported);
    moment_get(maker->predictor, tables, call, &exported->moment);
    const char *fault = image_is_sound(&tables->image) ? try_export(maker, exported) : NULL;
    tables_require(tables, !fault, fault);
    return tables_check(tables, call->refusal);
}

static bool check_name(const Call *call, ObjectKind kind, Text name) {
    msgpack_object object = {MSGPACK_OBJECT_STR, {.str = {name.size, name.data}}};
    return schema_check(&type_name, &object, call->refusal) && realm_check_name(call->realm, kind, name, call->refusal);
}

static bool check_names(const TwinMaker *maker, const Call *call, const Export *exported) {
    if (!check_name(call, OBJECT_RIG, exported->name)) return false;
    for (uint32_t i = 0; i <= exported->wheel_count; i++) {
        const char *part = i < exported->wheel_count ? exported->wheels[i].spec.name : maker->body_name;
        if (!check_name(call, OBJECT_BODY, text_of(rig_part_name(exported->name, text_of(part)).string))) return false;
        for (uint32_t k = 0; k < i; k++)
            if (strcmp(exported->wheels[k].spec.name, part) == 0)
                return refuse(call->refusal, REFUSED_INVALID, NULL, "two of its bodies have one name");
    }
    return true;
}

static bool check_original(const Call *call, const Export *exported, BodyId stand_in) {
    const World *world = call->realm->world;
    if (!stand_in || body_collider_count(world, stand_in) == 0)
        return refuse(call->refusal, REFUSED_NOT_FOUND, "export",
                      "the parent has no enabled body %" PRIu64 "; apply a delta that has it first", exported->body.id);
    if (twin_of(call->realm, exported->body.id))
        return refuse(call->refusal, REFUSED_EXISTS, "export", "this world already predicts it; destroy that first");
    if (!body_can_be_dynamic(world, stand_in))
        return refuse(call->refusal, REFUSED_INVALID, "export", "the parent's body %" PRIu64 " has a mesh",
                      exported->body.id);
    if (call->realm->twins.count + 1 + exported->wheel_count > MAX_TWIN_BODIES)
        return refuse(call->refusal, REFUSED_LIMIT, "export", "a world predicts at most %d bodies", MAX_TWIN_BODIES);
    return realm_check_room(call->realm, 1 + exported->wheel_count,
                            body_collider_count(world, stand_in) + exported->wheel_count, exported->wheel_count,
                            call->refusal);
}

// Making a twin

// It takes those that a rig's motion depends on, and a replica does not pass on.
static void adopt_settings(World *world, const Export *exported) {
    const WorldSettings *own = world_settings(world);
    WorldSettings settings = exported->settings;
    settings.tick_rate = own->tick_rate;
    settings.substep_boost = own->substep_boost;
    settings.max_tree_joints = own->max_tree_joints;
    settings.joint_hertz = own->joint_hertz;
    settings.joint_damping_ratio = own->joint_damping_ratio;
    settings.bounds = own->bounds;
    settings.max_pairs = own->max_pairs;
    settings.soft_substeps = own->soft_substeps;
    settings.soft_iterations = own->soft_iterations;
    settings.wind = own->wind;
    settings.wind_gusts = own->wind_gusts;
    settings.air_density = own->air_density;
    world_configure(world, &settings);
}

static Rig *make_twin(const TwinMaker *maker, Realm *realm, const Export *exported, BodyId stand_in) {
    World *world = realm->world;
    const ExportedBody *body = &exported->body;
    BodyDef def = {BODY_DYNAMIC,
                   exported->moment.body.motion.position,
                   exported->moment.body.motion.rotation,
                   .mass = body->mass,
                   .linear_damping = body->linear_damping,
                   .angular_damping = body->angular_damping,
                   .layer = body_properties(world, stand_in).layer,
                   .user_id = body_state(world, stand_in).user_id,
                   .collider_count = body_collider_count(world, stand_in),
                   .options = &body->options,
                   .overrides = &body->overrides};
    ColliderDef *colliders = memory_resize(NULL, def.collider_count, sizeof *colliders);
    for (uint32_t i = 0; i < def.collider_count; i++) colliders[i] = body_collider(world, stand_in, i);
    Rig *rig = maker->make(realm, exported, def, colliders);
    free(colliders);
    array_push(&realm->twins, (Twin){rig_body(rig), body->id});
    return rig;
}

static void report_twin(msgpack_packer *out, const Realm *realm, const Rig *rig) {
    BodyId bodies[RIG_MAX_BODIES];
    uint32_t count = realm_rig_bodies(realm, rig, bodies);
    msgpack_pack_map(out, 3);
    put_integer(out, "id", rig->id);
    put_list(out, "bodies", count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_uint64(out, bodies[i]);
    put_list(out, "replaces", count);
    for (uint32_t i = 0; i < count; i++) msgpack_pack_uint64(out, original_of(realm, bodies[i]));
}

static bool take_export(const TwinMaker *maker, Call *call, Export *exported) {
    Realm *realm = call->realm;
    BodyId stand_in = stand_in_of(call->realm, exported->body.id);
    if (!check_original(call, exported, stand_in)) return false;
    if (!check_names(maker, call, exported)) return refusal_within(call->refusal, "export");
    adopt_settings(realm->world, exported);
    Rig *rig = make_twin(maker, realm, exported, stand_in);
    twins_review(call->realm);
    // It has fitted a trial of this rig, so this only names its wheels.
    maker->predictor->fit(realm->world, rig, &exported->moment);
    moment_catch_up(maker->predictor, realm->world, &exported->moment);
    moment_write(maker->predictor, realm->world, realm, rig, &exported->moment);
    report_twin(call->out, realm, rig);
    return true;
}

bool predict_rig(const TwinMaker *maker, Call *call, const PredictionParams *params) {
    if (!call->realm->cosmetic)
        return refuse(call->refusal, REFUSED_INVALID, "world",
                      "must be a cosmetic world, whose parent is the rig's own world or a replica of that");
    Tables tables;
    Export exported = {0};
    bool sound =
        (tables_open(&tables, params->bytes.object, call->refusal) && read_export(maker, call, &tables, &exported)) ||
        refusal_within(call->refusal, "export");
    bool done = sound && take_export(maker, call, &exported);
    moment_free(&exported.moment);
    tables_free(&tables);
    return done;
}
