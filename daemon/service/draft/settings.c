#include "daemon/service/draft/settings.h"

#include "daemon/base/array.h"

typedef struct {
    const char *name;
    size_t in_params, in_settings;
} FloatSetting;

// clang-format off
#define FLOAT_SETTING(name) {#name, offsetof(SettingsParams, name), offsetof(WorldSettings, name)}
// clang-format on

static const FloatSetting float_settings[] = {
    FLOAT_SETTING(tick_rate),
    FLOAT_SETTING(sleep_speed),
    FLOAT_SETTING(sleep_delay),
    FLOAT_SETTING(contact_hertz),
    FLOAT_SETTING(contact_damping_ratio),
    FLOAT_SETTING(joint_hertz),
    FLOAT_SETTING(joint_damping_ratio),
    FLOAT_SETTING(max_push_speed),
    FLOAT_SETTING(bounce_threshold),
    FLOAT_SETTING(max_speed),
    FLOAT_SETTING(max_spin),
    FLOAT_SETTING(recycle_distance),
    FLOAT_SETTING(wind_gusts),
    FLOAT_SETTING(air_density),
};

static bool read_bounds(const Value *value, Bounds *bounds, Refusal *refusal) {
    Vec3 corners[2];
    if (!value_vectors(value, corners, 2, "bounds", "two corners, [[x, y, z], [x, y, z]]", refusal)) return false;
    Vec3 low = corners[0], high = corners[1];
    if (low.x >= high.x || low.y >= high.y || low.z >= high.z)
        return refuse(refusal, REFUSED_INVALID, "bounds", "the first corner must be below the second along each axis");
    *bounds = (Bounds){low, high};
    return true;
}

bool settings_change(WorldSettings *settings, const SettingsParams *changes, bool cosmetic, Refusal *refusal) {
    if (cosmetic && changes->tick_rate.given && (float)changes->tick_rate.number != settings->tick_rate)
        return refuse(refusal, REFUSED_INVALID, "tick_rate", "a cosmetic world ticks with its parent, at %g Hz",
                      settings->tick_rate);
    if (changes->bounds.given && !read_bounds(&changes->bounds, &settings->bounds, refusal)) return false;
    if (changes->gravity.given) settings->gravity = value_vec(&changes->gravity);
    if (changes->substep_boost.given) settings->substep_boost = (uint32_t)changes->substep_boost.integer;
    if (changes->max_tree_joints.given) settings->max_tree_joints = (uint32_t)changes->max_tree_joints.integer;
    if (changes->substeps.given) settings->substeps = (uint32_t)changes->substeps.integer;
    if (changes->max_pairs.given) settings->max_pairs = (uint32_t)changes->max_pairs.integer;
    if (changes->soft_substeps.given) settings->soft_substeps = (uint32_t)changes->soft_substeps.integer;
    if (changes->soft_iterations.given) settings->soft_iterations = (uint32_t)changes->soft_iterations.integer;
    if (changes->wind.given) settings->wind = value_vec(&changes->wind);
    if (changes->sleep.given) settings->sleep = changes->sleep.flag;
    for (size_t i = 0; i < COUNT_OF(float_settings); i++) {
        const Value *value = (const Value *)((const char *)changes + float_settings[i].in_params);
        if (value->given) *(float *)((char *)settings + float_settings[i].in_settings) = (float)value->number;
    }
    return true;
}

bool settings_change_by_field(WorldSettings *settings, const Value *field, bool cosmetic, Refusal *refusal) {
    SettingsParams changes;
    schema_read(&schema_settings, field->object, &changes);
    return settings_change(settings, &changes, cosmetic, refusal) || refusal_within(refusal, "settings");
}

void settings_pack(msgpack_packer *out, const WorldSettings *settings, uint32_t extra) {
    msgpack_pack_map(out, 10 + COUNT_OF(float_settings) + extra);
    put_vec(out, "gravity", settings->gravity);
    put_integer(out, "substeps", settings->substeps);
    put_integer(out, "max_tree_joints", settings->max_tree_joints);
    put_integer(out, "substep_boost", settings->substep_boost);
    put_integer(out, "max_pairs", settings->max_pairs);
    put_integer(out, "soft_substeps", settings->soft_substeps);
    put_integer(out, "soft_iterations", settings->soft_iterations);
    put_vec(out, "wind", settings->wind);
    put_flag(out, "sleep", settings->sleep);
    put_list(out, "bounds", 2);
    pack_vec(out, settings->bounds.low);
    pack_vec(out, settings->bounds.high);
    for (size_t i = 0; i < COUNT_OF(float_settings); i++)
        put_float(out, float_settings[i].name,
                  *(const float *)((const char *)settings + float_settings[i].in_settings));
}
