// Surfaces and bodies, as `get` and `world.describe` give them.
#include "daemon/service/commands/reports.h"

#include "daemon/service/commands/follow.h"
#include "daemon/service/soft/commands.h"

#include <endian.h>

// About this many bytes, and nanoseconds to pack a byte.
enum { COLLIDER_SIZE = 280, MATERIAL_SIZE = 32, BYTE_TIME = 6 };
// Empty places take time too.
enum { MAX_PAGE_PLACES = 1 << 16, PLACE_TIME = 20 };

size_t report_page_size(const Call *call) {
    return call_affords(call, BYTE_TIME, MAX_PAGE_SIZE);
}

void report_page_with(Call *call, const char *key, uint32_t first, uint32_t end, PackItemsWith *pack, void *context) {
    msgpack_pack_map(call->out, 2);
    // The longest count takes four bytes, which the true one then replaces.
    put_list(call->out, key, UINT32_MAX);
    size_t start = call_output_size(call), full = start + report_page_size(call);
    uint32_t count = 0, place = first, last = first + (uint32_t)call_affords(call, PLACE_TIME, MAX_PAGE_PLACES);
    while (place < end && place < last && call_output_size(call) < full)
        count += pack(call->out, call->realm, place++, context);
    count = htobe32(count);
    memcpy(((msgpack_sbuffer *)call->out->data)->data + start - sizeof count, &count, sizeof count);
    put_id(call->out, "next", place < end ? place : 0);
}

static uint32_t pack_plainly(msgpack_packer *out, const Realm *realm, uint32_t place, void *pack) {
    return (*(PackItems **)pack)(out, realm, place);
}

void report_page(Call *call, const char *key, uint32_t first, uint32_t end, PackItems *pack) {
    report_page_with(call, key, first, end, pack_plainly, (void *)&pack);
}

void report_surface(msgpack_packer *out, const Realm *realm, uint32_t index) {
    const SurfaceInfo *info = &realm->catalog.surface_infos.items[index];
    Surface surface = surface_get(realm->world, index);
    msgpack_pack_map(out, 9);
    put_text(out, "name", directory_name(&realm->catalog.surfaces, index));
    put_float(out, "friction", surface.friction);
    put_float(out, "static_friction", surface.static_friction);
    put_float(out, "restitution", surface.restitution);
    put_float(out, "rolling_resistance", surface.rolling_resistance);
    put_float(out, "spinning_resistance", surface.spinning_resistance);
    put_flag(out, "liquid", surface.liquid);
    put_list(out, "tags", info->tags.entries.count);
    for (uint32_t i = 0; i < info->tags.entries.count; i++) pack_text(out, directory_name(&info->tags, i));
    put_map(out, "properties", info->properties.entries.count);
    for (uint32_t i = 0; i < info->properties.entries.count; i++) {
        const DirectoryEntry *property = &info->properties.entries.items[i];
        put_number(out, property->name, (Value){.integer = property->value}.number);
    }
}

void report_collider(msgpack_packer *out, const Catalog *catalog, ColliderDef collider, uint32_t body_layer) {
    bool own_layer = collider.layer != LAYER_OF_BODY;
    msgpack_pack_map(out, 18);
    put_integer(out, "shape", library_id(&catalog->shapes, collider.shape));
    put_string(out, "shape_type", schema_shape_type.choices[collider.shape->type]);
    put_vec(out, "position", collider.pose.position);
    put_quat(out, "rotation", collider.pose.rotation);
    put_text(out, "surface", directory_name(&catalog->surfaces, collider.surface));
    put_list(out, "surfaces", collider.material_count);
    for (uint32_t i = 0; i < collider.material_count; i++)
        pack_text(out, directory_name(&catalog->surfaces, collider.material_surfaces[i]));
    put_float(out, "density", collider.density);
    put_flag(out, "sensor", collider.sensor);
    put_flag(out, "enabled", collider.enabled);
    put_text(out, "layer", directory_name(&catalog->layers, own_layer ? collider.layer : body_layer));
    put_flag(out, "own_layer", own_layer);
    put_integer(out, "groups", collider.groups);
    put_integer(out, "filter", collider.filter);
    put_text(out, "contact_tag", directory_name(&catalog->contact_tags, collider.tag));
    put_chosen(out, "channels", &schema_channel, collider.channels);
    put_vec(out, "surface_velocity", collider.surface_velocity);
    if (vec_is_zero(collider.one_way))
        put_nil(out, "one_way");
    else
        put_vec(out, "one_way", collider.one_way);
    put_integer(out, "user_id", collider.user_id);
}

size_t report_body_load(const Realm *realm, BodyId id) {
    size_t size = realm_extras(realm, id)->user_data_size;
    for (uint32_t i = body_collider_count(realm->world, id); i-- > 0;)
        size += COLLIDER_SIZE + (size_t)body_collider(realm->world, id, i).material_count * MATERIAL_SIZE;
    return size;
}

enum { MASS_ENTRIES = 4, OPTION_ENTRIES = 11, LIFETIME_ENTRIES = 2 };

static void put_mass(msgpack_packer *out, const BodyProperties *properties, MassOverrides overrides) {
    put_float(out, "mass", properties->mass);
    put_vec(out, "centre_of_mass", properties->centre_of_mass);
    put_list(out, "inertia", 3);
    pack_vec(out, properties->inertia.x);
    pack_vec(out, properties->inertia.y);
    pack_vec(out, properties->inertia.z);
    put_chosen(out, "overrides", &schema_unset,
               (uint32_t)(properties->mass_given << UNSET_MASS | overrides.has_centre << UNSET_CENTRE |
                          overrides.has_inertia << UNSET_INERTIA));
}

static void put_options(msgpack_packer *out, BodyOptions options) {
    put_float(out, "gravity_scale", options.gravity_scale);
    put_chosen(out, "translation_locks", &schema_axis, options.translation_locks);
    put_chosen(out, "rotation_locks", &schema_axis, options.rotation_locks);
    put_float_if(out, "sleep_speed", options.sleep_speed >= 0, options.sleep_speed);
    put_float_if(out, "sleep_delay", options.sleep_delay >= 0, options.sleep_delay);
    put_flag(out, "never_sleep", options.never_sleep);
    put_flag(out, "ccd", options.ccd);
    put_flag(out, "ghost", options.ghost);
    put_flag(out, "contact_events", options.contact_events);
    put_float(out, "impact_threshold", options.impact_threshold);
    put_integer(out, "solver_order", options.solver_order);
}

static void put_lifetime(msgpack_packer *out, const World *world, BodyId id) {
    Expiry expiry = EXPIRY_REMOVE;
    double left = body_lifetime(world, id, &expiry);
    if (left > 0)
        put_number(out, "lifetime", left);
    else
        put_nil(out, "lifetime");
    put_string(out, "expiry", left > 0 ? schema_expiry.choices[expiry] : NULL);
}

void report_body(msgpack_packer *out, const Realm *realm, BodyId id, uint32_t extra) {
    const World *world = realm->world;
    const BodyExtras *extras = realm_extras(realm, id);
    BodyState state = body_state(world, id);
    BodyProperties properties = body_properties(world, id);
    BodyId original = original_of(realm, id);
    bool is_soft = body_is_soft(world, id);
    msgpack_pack_map(out, 18 + (original != 0) + is_soft + MASS_ENTRIES + OPTION_ENTRIES + LIFETIME_ENTRIES + extra);
    put_integer(out, "id", id);
    put_text(out, "name", directory_name(&realm->names[OBJECT_BODY], realm_body(realm, id)->name));
    put_string(out, "type", schema_body_type.choices[properties.type]);
    put_position(out, "position", state.position);
    put_quat(out, "rotation", state.rotation);
    put_vec(out, "velocity", state.velocity);
    put_vec(out, "angular_velocity", state.angular_velocity);
    put_number(out, "kinetic_energy", properties.type == BODY_STATIC ? 0 : body_kinetic_energy(world, id));
    put_flag(out, "asleep", state.asleep);
    put_flag(out, "enabled", !state.disabled);
    put_mass(out, &properties, body_mass_overrides(world, id));
    put_float(out, "linear_damping", properties.linear_damping);
    put_float(out, "angular_damping", properties.angular_damping);
    put_options(out, body_options(world, id));
    put_lifetime(out, world, id);
    put_text(out, "layer", directory_name(&realm->catalog.layers, properties.layer));
    put_list(out, "colliders", properties.collider_count);
    for (uint32_t i = 0; i < properties.collider_count; i++)
        report_collider(out, &realm->catalog, body_collider(world, id, i), properties.layer);
    put_follow(out, world, id);
    put_id(out, "rig", extras->rig);
    if (is_soft) put_soft_summary(out, realm, id);
    if (original) put_integer(out, "replaces", original);
    put_integer(out, "user_id", state.user_id);
    pack_string(out, "user_data");
    if (extras->user_data)
        out->callback(out->data, extras->user_data, extras->user_data_size);
    else
        msgpack_pack_nil(out);
}
