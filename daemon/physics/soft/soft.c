// Making soft bodies, and their materials.
#include "daemon/physics/soft/soft.h"

#include "daemon/geometry/fabric/strands.h"
#include "daemon/physics/soft/hub.h"

// kg: within these, no product of two masses or of their inverses overflows.
#define LEAST_PARTICLE_MASS 1e-12F
#define MOST_PARTICLE_MASS 1e12F

SoftMaterial soft_default_material(FabricKind kind) {
    SoftMaterial material = {
        .radius = 0.01F, .damping = 2, .young = 1e5F, .poisson = 0.3F, .loss_factor = 0.2F, .wind_share = 1};
    switch (kind) {
    case FABRIC_ROPE:
        material.density = 0.2F, material.stretch = 1e5F, material.bend = 1e-4F;
        material.drag = 1.2F;
        break;
    case FABRIC_SHEET:
        material.density = 0.3F, material.stretch = 1e4F, material.shear = 50, material.bend = 1e-5F;
        material.drag = 1.2F, material.lift = 1.2F;
        break;
    case FABRIC_SOLID:
        material.solver = SOFT_FEM;
        material.density = 200, material.stretch = 1e5F, material.bulk = 5e5F;
        break;
    }
    return material;
}

const char *soft_material_fault(const SoftMaterial *material, const Fabric *fabric, const char **field) {
    bool is_skin = fabric->kind == FABRIC_SHEET && fabric->closed;
    *field = "solver";
    if (material->solver == SOFT_FEM && fabric->kind != FABRIC_SOLID) return "only a filled body can be solved by fem";
    *field = "pressure";
    if (material->pressure != 0 && !is_skin) return "only a closed sheet can hold a pressure";
    *field = "bulk";
    if (material->bulk != 0 && !fabric->closed) return "only a filled body or a closed sheet has a volume";
    *field = NULL;
    return NULL;
}

Soft *soft_add(World *world, uint32_t body, const SoftMaterial *material) {
    if (!world->softs) softs_create(world);
    uint32_t index = slots_take(&world->softs->slots);
    table_cover(&world->softs->records, index);
    detail_at(world, body)->soft = index;
    *soft_at(world, index) = (Soft){.body = body, .material = *material};
    return soft_at(world, index);
}

void soft_relax(Soft *soft) {
    for (uint32_t i = 0; i < soft->tensions.count; i++) soft->tensions.items[i] = 0;
    soft->supports.count = 0;
}

void soft_weigh(const World *world, Soft *soft) {
    const Fabric *fabric = soft->fabric;
    float given = detail_at(world, soft->body)->given_mass;
    float wanted = given > 0 ? given : soft->material.density * fabric->measure;
    double whole = 0;
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Particle *particle = &soft->particles.items[i];
        particle->mass = float_clamp(wanted * fabric->shares[i], LEAST_PARTICLE_MASS, MOST_PARTICLE_MASS);
        particle->inverse_mass = soft->pin_of.items[i] == NONE ? 1 / particle->mass : 0;
        whole += particle->mass;
    }
    // The shares add up to 1 but for their rounding.
    soft->mass = fabs(whole - wanted) < 1e-5 * wanted ? wanted : (float)whole;
}

void soft_take_fabric(World *world, Soft *soft, Fabric *fabric) {
    soft->fabric = fabric_retain(fabric);
    world->softs->scratch += fabric_scratch(fabric, SOFT_FEM);
    table_cover(&soft->particles, fabric->particle_count | (MOST_LANES - 1));
    for (uint32_t i = 0; i < fabric->particle_count; i++) soft->particles.items[i].position = fabric->positions[i];
    table_cover(&soft->tensions, 3 * fabric->strands->count - 1);
    pins_index(world, soft);
}

void soft_give_fabric(World *world, BodyId id, Fabric *fabric) {
    Soft *soft = soft_of(world, slot_of_id(id));
    const Body *hub = body_at(world, soft->body);
    soft_take_fabric(world, soft, fabric);
    soft->origin = position_add(hub->position, quat_rotate(hub->attitude.rotation, fabric->centroid));
    for (uint32_t i = 0; i < fabric->particle_count; i++) {
        Particle *particle = &soft->particles.items[i];
        particle->position = quat_rotate(hub->attitude.rotation, vec_sub(particle->position, fabric->centroid));
        particle->velocity = vec_add(hub->velocity.linear, vec_cross(hub->velocity.angular, particle->position));
    }
    mass_update(world, soft->body);
    soft_edited(world, soft);
    body_set_enabled(world, id, soft->enabled);
}

BodyId soft_create(World *world, const BodyDef *def, const SoftMaterial *material, Fabric *fabric) {
    BodyDef hub = *def;
    hub.disabled = true;
    BodyId id = body_create(world, &hub);
    soft_add(world, slot_of_id(id), material)->enabled = !def->disabled;
    if (fabric) soft_give_fabric(world, id, fabric);
    if (fabric && def->asleep && !def->disabled) body_set_asleep(world, id, true);
    return id;
}

bool body_is_soft(const World *world, BodyId id) {
    return body_is_hub(world, slot_of_id(id));
}

Fabric *soft_fabric(const World *world, BodyId id) {
    return soft_of(world, slot_of_id(id))->fabric;
}

bool soft_is_enabled(const World *world, BodyId id) {
    return soft_of(world, slot_of_id(id))->enabled;
}

SoftMaterial soft_material(const World *world, BodyId id) {
    return soft_of(world, slot_of_id(id))->material;
}

void soft_set_material(World *world, BodyId id, const SoftMaterial *material) {
    Soft *soft = soft_of(world, slot_of_id(id));
    soft->tethers_due |= material->tethers != soft->material.tethers;
    const SoftMaterial *old = &soft->material;
    if (material->solver != old->solver || material->stretch != old->stretch || material->shear != old->shear ||
        material->density != old->density)
        soft_relax(soft);
    soft->material = *material;
    if (!soft->fabric) return;
    soft_weigh(world, soft);
    mass_update(world, soft->body);
    soft_edited(world, soft);
}

SoftCounts world_soft_counts(const World *world) {
    SoftCounts counts = {0};
    if (!world->softs) return counts;
    counts.bodies = world->softs->slots.live;
    EACH_SLOT(index, &world->softs->slots) {
        const Fabric *fabric = soft_at(world, index)->fabric;
        counts.pending += !fabric;
        counts.particles += fabric ? fabric->particle_count : 0;
    }
    return counts;
}

uint32_t world_soft_bodies(const World *world, BodyId *ids, uint32_t room) {
    if (!world->softs) return 0;
    uint32_t written = 0;
    EACH_SLOT(index, &world->softs->slots) {
        if (written == room) break;
        ids[written++] = slots_id(&world->body_slots, soft_at(world, index)->body);
    }
    return world->softs->slots.live;
}

// By rising hub, since the order of waking decides that of the awake lists.
static void wake_listed(World *world) {
    if (world->keys.count > 1) sort_keys(&world->keys, &world->key_scratch);
    for (uint32_t i = 0; i < world->keys.count; i++) body_wake(world, (uint32_t)world->keys.items[i]);
}

void softs_review_settings(World *world, const WorldSettings *old) {
    const WorldSettings *now = &world->settings;
    if (vec_is_zero(vec_sub(now->wind, old->wind)) && now->wind_gusts == old->wind_gusts &&
        now->air_density == old->air_density)
        return;
    world->keys.count = 0;
    EACH_SLOT(index, &world->softs->slots) {
        const Soft *soft = soft_at(world, index);
        if (soft->material.drag + soft->material.lift > 0) array_push(&world->keys, soft->body);
    }
    wake_listed(world);
}

void softs_review_layers(World *world, uint32_t a, uint32_t b) {
    world->keys.count = 0;
    EACH_SLOT(index, &world->softs->slots) {
        uint32_t hub = soft_at(world, index)->body, layer = detail_at(world, hub)->layer;
        if (layer == a || layer == b) array_push(&world->keys, hub);
    }
    wake_listed(world);
}

uint32_t softs_with_surface(const World *world, uint32_t surface) {
    uint32_t count = 0;
    EACH_SLOT(index, &world->softs->slots) count += soft_at(world, index)->material.surface == surface;
    return count;
}

void softs_replace_surface(World *world, uint32_t surface, uint32_t other) {
    world->keys.count = 0;
    EACH_SLOT(index, &world->softs->slots) {
        Soft *soft = soft_at(world, index);
        if (soft->material.surface != surface) continue;
        soft->material.surface = other;
        array_push(&world->keys, soft->body);
    }
    wake_listed(world);
}
