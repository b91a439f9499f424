// Making, changing and destroying soft bodies, and the table of all their methods.
#include "daemon/service/soft/commands.h"

#include "daemon/service/draft/draft.h"
#include "daemon/service/soft/material.h"
#include "daemon/service/soft/order.h"

bool call_find_soft(const Call *call, const Value *body, BodyId *id) {
    return call_find_body(call, body, "body", id) &&
           (body_is_soft(call->realm->world, *id) ||
            refuse(call->refusal, REFUSED_INVALID, "body", "must be a soft body, and this one is rigid"));
}

bool call_find_built(const Call *call, const Value *body, BodyId *id) {
    return call_find_soft(call, body, id) && realm_check_built(call->realm, *id, "body", call->refusal);
}

bool call_affords_particles(const Call *call, BodyId id, uint32_t nanoseconds) {
    uint32_t count = soft_fabric(call->realm->world, id)->particle_count;
    return call_affords(call, nanoseconds, count) == count ||
           refuse(call->refusal, REFUSED_LIMIT, "body",
                  "has so many particles that this would make a tick late; pause the world, or ask with authority");
}

static bool create(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_soft_body(&draft, given);
    if (sound) {
        draft_commit(&draft);
        msgpack_pack_map(call->out, 1 + SOFT_STATUS_ENTRIES);
        put_integer(call->out, "id", draft.bodies.items[0].id);
        put_soft_status(call->out, call->realm, draft.bodies.items[0].id);
    }
    draft_free(&draft);
    return sound;
}

static bool set(Call *call, const void *given) {
    const SoftParams *params = given;
    Realm *realm = call->realm;
    BodyId id = 0;
    if (!call_find_soft(call, &params->hub.body, &id)) return false;
    SoftMaterial material = soft_material(realm->world, id);
    if (params->hub.surface.given) material.surface = catalog_find_surface(&realm->catalog, params->hub.surface.text);
    if (material.surface == NONE)
        return catalog_refuse_surface(&realm->catalog, NULL, params->hub.surface.text, "surface", call->refusal);
    const Fabric *fabric = soft_fabric(realm->world, id);
    if (!material_change(&material, soft_kind(realm, id), params, call->refusal)) return false;
    if (fabric && !material_check(&material, fabric, call->refusal)) return false;
    soft_set_material(realm->world, id, &material);
    if (params->particle_radius.given || params->density.given) realm_body_changed(realm, id, false);
    return true;
}

static bool destroy(Call *call, const void *given) {
    BodyId id = 0;
    if (!call_find_soft(call, &((const ParticleParams *)given)->body, &id)) return false;
    realm_remove_body(call->realm, id);
    return true;
}

const Command soft_commands[] = {
    {"soft.create", create, PROLIFIC},
    {"soft.get", soft_get_command, CONFINED},
    {"soft.set", set, CONFINED},
    {"soft.list", soft_list_command, CONFINED},
    {"soft.destroy", destroy, CONFINED},
    {"soft.pin", soft_pin_command, CONFINED},
    {"soft.unpin", soft_unpin_command, CONFINED},
    {"soft.move_pins", soft_move_pins_command, CONFINED},
    {"soft.pins", soft_pins_command, CONFINED},
    {"soft.attach", soft_attach_command, CONFINED},
    {"soft.detach", soft_detach_command, CONFINED},
    {"soft.attachments", soft_attachments_command, CONFINED},
    {"soft.impulse", soft_impulse_command, CONFINED},
    {"soft.force", soft_force_command, CONFINED},
    {"soft.particles", soft_particles_command, CONFINED},
    {"soft.set_particles", soft_set_particles_command, CONFINED},
    {"soft.topology", soft_topology_command, CONFINED},
    {0},
};
