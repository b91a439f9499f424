// The memory that soft bodies own: copying it, measuring it, hashing it and freeing it, all from one list.
#include "daemon/base/copy.h"
#include "daemon/geometry/tree/node.h"
#include "daemon/physics/soft/hub.h"
#include "daemon/physics/soft/soft.h"
#include "daemon/physics/world/fold.h"

// clang-format off
// The arrays of a Soft that last from tick to tick. Their items have no padding.
#define EACH_STATE(DO) DO(particles); DO(pins); DO(attachments); DO(tensions); DO(supports); DO(snags)
// Those that follow from them.
#define EACH_CACHE(DO) DO(nodes); DO(pin_of); DO(attachment_of); DO(tethers)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define COPY(member) array_copy(&to->member, &from->member), copy.member = to->member
#define COUNT(member) bytes += array_bytes(&soft->member)
#define HASH(member) hash = soft->member.count ? hash_bytes(hash, soft->member.items, array_bytes(&soft->member)) : hash
#define FREE(member) array_free(&soft->member)
// NOLINTEND(bugprone-macro-parentheses)

// A record that is not in use is all zeros.
static void soft_clear(Soft *soft) {
    fabric_release(soft->fabric);
    EACH_STATE(FREE);
    EACH_CACHE(FREE);
    *soft = (Soft){0};
}

static void soft_copy(Soft *to, const Soft *from) {
    if (from->fabric) fabric_retain(from->fabric);
    fabric_release(to->fabric);
    Soft copy = *from;
    EACH_STATE(COPY);
    EACH_CACHE(COPY);
    *to = copy;
}

void hub_forget(World *world, uint32_t body) {
    Soft *soft = soft_of(world, body);
    if (soft->fabric) world->softs->scratch -= fabric_scratch(soft->fabric, SOFT_FEM);
    soft_clear(soft);
    slots_give_back(&world->softs->slots, detail_at(world, body)->soft);
    detail_at(world, body)->soft = 0;
}

void softs_create(World *world) {
    world->softs = memory_allocate(1, sizeof(Softs));
    world->softs->tree = tree_create();
}

void softs_destroy(World *world) {
    tree_destroy(world->softs->tree);
    EACH_SLOT(index, &world->softs->slots) soft_clear(soft_at(world, index));
    slots_free(&world->softs->slots);
    array_free(&world->softs->records);
    free(world->softs);
    world->softs = NULL;
}

void softs_copy(World *to, const World *from) {
    if (!from->softs) {
        softs_destroy(to);
        return;
    }
    if (!to->softs) softs_create(to);
    tree_copy(to->softs->tree, from->softs->tree);
    to->softs->scratch = from->softs->scratch;
    EACH_SLOT(index, &to->softs->slots) {
        if (!slots_in_use(&from->softs->slots, index)) soft_clear(soft_at(to, index));
    }
    slots_copy(&to->softs->slots, &from->softs->slots);
    table_cover(&to->softs->records, slots_end(&from->softs->slots));
    EACH_SLOT(index, &from->softs->slots) soft_copy(soft_at(to, index), soft_at(from, index));
}

size_t softs_bytes(const World *world) {
    size_t bytes = sizeof(Softs) + slots_bytes(&world->softs->slots) + slots_end(&world->softs->slots) * sizeof(Soft);
    bytes += tree_bytes(world->softs->tree);
    EACH_SLOT(index, &world->softs->slots) {
        const Soft *soft = soft_at(world, index);
        EACH_STATE(COUNT);
        EACH_CACHE(COUNT);
    }
    return bytes;
}

size_t soft_bytes_estimate(const FabricSize *size) {
    // Of a particle: its own, its pin's index and its tether.
    size_t each = sizeof(Particle) + sizeof(uint32_t) + sizeof(Tether);
    size_t nodes = (size->triangles ? size->triangles : size->edges) / 2 + 1;
    return sizeof(Soft) + nodes * sizeof(Node) + (size->particles + MOST_LANES) * each +
           2 * size->edges * sizeof(Vec3) + soft_scratch_estimate(size);
}

static uint64_t hash_material(uint64_t hash, const SoftMaterial *material) {
    FOLD_SPAN(hash, material, solver, own_wind);
    FOLD_SPAN(hash, material, young, lift);
    return hash;
}

static uint64_t hash_soft(const Soft *soft) {
    uint64_t hash = hash_material(hash_mix(2 * (uint64_t)soft->body + soft->enabled), &soft->material);
    if (!soft->fabric) return hash;
    FOLD(hash, soft->fabric->digest);
    FOLD(hash, soft->origin);
    EACH_STATE(HASH);
    return hash;
}

// Which record a body has decides nothing, so the order of the records is left out.
uint64_t softs_hash(uint64_t hash, const World *world) {
    if (world->softs->slots.live == 0) return hash;
    FOLD_SPAN(hash, &world->settings, soft_substeps, air_density);
    for (uint32_t i = 0; i < world->held_forces.count; i++) FOLD(hash, world->held_forces.items[i].particle);
    EACH_SLOT(index, &world->softs->slots) hash += hash_soft(soft_at(world, index));
    return hash_mix(hash);
}
