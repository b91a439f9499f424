// The methods on a soft body's pins.
#include "daemon/base/memory.h"
#include "daemon/service/commands/columns.h"
#include "daemon/service/soft/commands.h"

// The same bound that a body's `velocity` has.
#define MAX_PIN_SPEED 1e5

enum { PIN_TIME = 20 }; // nanoseconds to read one

static bool pin(Call *call, const ParticleParams *params, Chosen *chosen) {
    (void)params;
    soft_pin(call->realm->world, chosen->body, chosen->particles.items, chosen->particles.count, NULL, 0);
    return true;
}

static bool unpin(Call *call, const ParticleParams *params, Chosen *chosen) {
    (void)params;
    soft_unpin(call->realm->world, chosen->body, chosen->particles.items, chosen->particles.count);
    return true;
}

bool soft_pin_command(Call *call, const void *given) {
    return call_on_particles(call, given, pin);
}

bool soft_unpin_command(Call *call, const void *given) {
    return call_on_particles(call, given, unpin);
}

// Of all particles it keeps the pinned ones, and of those that were named it refuses any other.
static bool keep_pinned(const Call *call, const ParticleParams *params, Chosen *chosen) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chosen->particles.count; i++) {
        uint32_t particle = chosen->particles.items[i];
        if (soft_is_pinned(call->realm->world, chosen->body, particle))
            chosen->particles.items[kept++] = particle;
        else if (params->particles.given)
            return refuse(call->refusal, REFUSED_INVALID, NULL, "the particle %u is not pinned", particle) ||
                   refusal_at(call->refusal, i) || refusal_within(call->refusal, "particles");
    }
    chosen->particles.count = kept;
    return kept > 0 || refuse(call->refusal, REFUSED_INVALID, "body", "has no pins");
}

static bool check_speeds(const Call *call, const Chosen *chosen, double seconds) {
    for (uint32_t i = 0; seconds > 0 && i < chosen->particles.count; i++) {
        Position now = soft_particle_position(call->realm->world, chosen->body, chosen->particles.items[i]);
        double speed = vec_length(position_sub(chosen->positions.items[i], now)) / seconds;
        if (speed > MAX_PIN_SPEED)
            return refuse(call->refusal, REFUSED_INVALID, "seconds",
                          "a pin would move at %g m/s, and the most is %g; allow more time, or none", speed,
                          MAX_PIN_SPEED);
    }
    return true;
}

bool soft_move_pins_command(Call *call, const void *given) {
    const ParticleParams *params = given;
    World *world = call->realm->world;
    bool jumps = params->seconds.given && params->seconds.number == 0;
    double seconds = jumps ? 0 : fmax(params->seconds.number, 1.0 / world_settings(world)->tick_rate);
    Chosen chosen = {0};
    bool sound = chosen_find(&chosen, call, params) && keep_pinned(call, params, &chosen) &&
                 chosen_read_positions(&chosen, call, &params->positions) && check_speeds(call, &chosen, seconds);
    if (sound)
        soft_pin(world, chosen.body, chosen.particles.items, chosen.particles.count, chosen.positions.items, seconds);
    chosen_free(&chosen);
    return sound;
}

typedef struct {
    SoftPinReading pin;
    float seconds;
} Row;

bool soft_pins_command(Call *call, const void *given) {
    static const Column columns[] = {{COLUMN_INDEX, offsetof(Row, pin.particle)},
                                     {COLUMN_POSITION, offsetof(Row, pin.position)},
                                     {COLUMN_POSITION, offsetof(Row, pin.target)},
                                     {COLUMN_FLOAT, offsetof(Row, seconds)},
                                     {COLUMN_VECTOR, offsetof(Row, pin.force)}};
    const ParticleParams *params = given;
    const World *world = call->realm->world;
    BodyId id = 0;
    if (!call_find_built(call, &params->body, &id) || !call_affords_particles(call, id, PIN_TIME)) return false;
    uint32_t all = soft_read_pins(world, id, NULL, 0), next = 0, count = soft_page_length(call, params, all, &next);
    SoftPinReading *pins = memory_resize(NULL, all, sizeof *pins);
    soft_read_pins(world, id, pins, all);
    Row *rows = memory_resize(NULL, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (Row){pins[params->offset.integer + i], (float)pins[params->offset.integer + i].seconds};
    columns_pack(call, (RowPage){rows, count, sizeof *rows, next}, &schema_pin_column, columns, &params->columns,
                 params->packed.flag);
    free(rows);
    free(pins);
    return true;
}
