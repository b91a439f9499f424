// The particles that a call names, and what it gives for each.
#include "daemon/base/memory.h"
#include "daemon/service/soft/commands.h"
#include "daemon/service/soft/order.h"

// Nanoseconds: to look at a particle, to pass one by, and to write a row as lists or as `bin`.
enum { SEARCH_TIME = 20, PASS_TIME = 2, LISTED_ROW_TIME = 400, PACKED_ROW_TIME = 100 };

static bool choose(Chosen *chosen, const Call *call, const Selection *selection) {
    const World *world = call->realm->world;
    if (!call_affords_particles(call, chosen->body, selection->by >= BY_REGION ? SEARCH_TIME : PASS_TIME)) return false;
    const Fabric *fabric = soft_fabric(world, chosen->body);
    Placement frame = {.rotation = QUAT_IDENTITY};
    Vec3 *positions = NULL;
    if (selection_looks_in_world(selection)) {
        positions = memory_resize(NULL, fabric->particle_count, sizeof *positions);
        frame.position = soft_read_particles(world, chosen->body, positions, NULL);
    }
    bool sound = selection_apply(selection, fabric, positions, frame, &chosen->particles, call->refusal);
    free(positions);
    return sound;
}

bool chosen_find(Chosen *chosen, const Call *call, const ParticleParams *params) {
    Selection selection = {0};
    bool sound = call_find_built(call, &params->body, &chosen->body) &&
                 selection_read(&selection, params, call->refusal) && choose(chosen, call, &selection);
    selection_free(&selection);
    return sound;
}

void chosen_free(Chosen *chosen) {
    array_free(&chosen->particles);
    array_free(&chosen->positions);
    array_free(&chosen->velocities);
}

bool call_on_particles(Call *call, const ParticleParams *params, ParticleAction *act) {
    Chosen chosen = {0};
    bool sound = chosen_find(&chosen, call, params) && act(call, params, &chosen);
    if (sound) {
        msgpack_pack_map(call->out, 1);
        put_integer(call->out, "particles", chosen.particles.count);
    }
    chosen_free(&chosen);
    return sound;
}

bool chosen_refuse_count(const Chosen *chosen, const Entries *entries, Refusal *refusal) {
    return refuse(refusal, REFUSED_INVALID, entries->field, "must have one for each of the %u particles, not %u",
                  chosen->particles.count, entries->count);
}

bool chosen_read_positions(Chosen *chosen, const Call *call, const Value *positions) {
    static const SchemaType type = {KIND_VECTOR, .low = -1e7, .high = 1e7, .unit = "m"};
    Entries entries;
    if (!entries_open(&entries, positions, &type, "positions", call->refusal)) return false;
    if (positions->given && entries.count != chosen->particles.count)
        return chosen_refuse_count(chosen, &entries, call->refusal);
    Position centre = body_state(call->realm->world, chosen->body).position;
    for (uint32_t i = 0; i < entries.count; i++) {
        Value item;
        if (!entries_read(&entries, i, &item, call->refusal)) return false;
        if (!soft_spans(centre, value_position(&item)))
            return refuse(call->refusal, REFUSED_INVALID, NULL, "is over %g m from the body; teleport that first",
                          SOFT_MAX_SPAN) ||
                   entries_blame(&entries, i, call->refusal);
        array_push(&chosen->positions, value_position(&item));
    }
    return true;
}

bool chosen_read_velocities(Chosen *chosen, const Call *call, const Value *velocities) {
    static const SchemaType type = {KIND_VECTOR, .low = -1e5, .high = 1e5, .unit = "m/s"};
    Entries entries;
    if (!entries_open(&entries, velocities, &type, "velocities", call->refusal)) return false;
    if (!velocities->given) return true;
    if (entries.count != chosen->particles.count && entries.count != 1)
        return chosen_refuse_count(chosen, &entries, call->refusal);
    for (uint32_t i = 0; i < chosen->particles.count; i++) {
        Value item;
        if (!entries_read(&entries, i, &item, call->refusal)) return false;
        array_push(&chosen->velocities, value_vec(&item));
    }
    return true;
}

uint32_t soft_page_length(const Call *call, const ParticleParams *params, uint32_t all, uint32_t *next) {
    uint32_t offset = (uint32_t)params->offset.integer, left = offset < all ? all - offset : 0;
    uint32_t most =
        (uint32_t)call_affords(call, params->packed.flag ? PACKED_ROW_TIME : LISTED_ROW_TIME, MAX_SOFT_PAGE);
    *next = left > most ? offset + most : 0;
    return left > most ? most : left;
}
