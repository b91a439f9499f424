// The methods that push, read and set a soft body's particles.
#include "daemon/base/memory.h"
#include "daemon/service/commands/columns.h"
#include "daemon/service/soft/commands.h"

static bool push(Call *call, const ParticleParams *params, Chosen *chosen) {
    soft_apply_impulse(call->realm->world, chosen->body, chosen->particles.items, chosen->particles.count,
                       value_vec(&params->impulse));
    return true;
}

static bool hold_force(Call *call, const ParticleParams *params, Chosen *chosen) {
    World *world = call->realm->world;
    if (body_state(world, chosen->body).disabled)
        return refuse(call->refusal, REFUSED_INVALID, "body", "is disabled; set `enabled` first");
    if (chosen->particles.count > WORLD_MAX_HELD_FORCES - world_counts(world).held_forces)
        return refuse(call->refusal, REFUSED_LIMIT, NULL, "a world holds at most %d forces", WORLD_MAX_HELD_FORCES);
    soft_hold_force(world, chosen->body, chosen->particles.items, chosen->particles.count, value_vec(&params->force),
                    params->seconds.number);
    return true;
}

static bool place(Call *call, const ParticleParams *params, Chosen *chosen) {
    if (!params->positions.given && !params->velocities.given)
        return refuse(call->refusal, REFUSED_INVALID, "positions", "is needed, unless `velocities` is given");
    if (!chosen_read_positions(chosen, call, &params->positions) ||
        !chosen_read_velocities(chosen, call, &params->velocities))
        return false;
    soft_set_particles(call->realm->world, chosen->body, chosen->particles.items, chosen->particles.count,
                       chosen->positions.items, chosen->velocities.items);
    return true;
}

bool soft_impulse_command(Call *call, const void *given) {
    return call_on_particles(call, given, push);
}

bool soft_force_command(Call *call, const void *given) {
    return call_on_particles(call, given, hold_force);
}

bool soft_set_particles_command(Call *call, const void *given) {
    return call_on_particles(call, given, place);
}

typedef struct {
    Position position;
    Vec3 velocity;
    uint32_t particle;
    bool pinned;
} Row;

static void pack_page(const Call *call, const ParticleParams *params, const Chosen *chosen) {
    static const Column columns[] = {{COLUMN_INDEX, offsetof(Row, particle)},
                                     {COLUMN_POSITION, offsetof(Row, position)},
                                     {COLUMN_VECTOR, offsetof(Row, velocity)},
                                     {COLUMN_FLAG, offsetof(Row, pinned)}};
    const World *world = call->realm->world;
    uint32_t next = 0, count = soft_page_length(call, params, chosen->particles.count, &next);
    Row *rows = memory_resize(NULL, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t particle = chosen->particles.items[params->offset.integer + i];
        rows[i] = (Row){soft_particle_position(world, chosen->body, particle),
                        soft_particle_velocity(world, chosen->body, particle), particle,
                        soft_is_pinned(world, chosen->body, particle)};
    }
    columns_pack(call, (RowPage){rows, count, sizeof *rows, next}, &schema_particle_column, columns, &params->columns,
                 params->packed.flag);
    free(rows);
}

bool soft_particles_command(Call *call, const void *given) {
    Chosen chosen = {0};
    bool sound = chosen_find(&chosen, call, given);
    if (sound) pack_page(call, given, &chosen);
    chosen_free(&chosen);
    return sound;
}
