// Pins. A pinned particle has no inverse mass, and is given the velocity that keeps it at its pin.
#include "daemon/physics/soft/soft.h"

void pins_index(const World *world, Soft *soft) {
    array_resize(&soft->pin_of, soft->fabric->particle_count);
    for (uint32_t i = 0; i < soft->pin_of.count; i++) soft->pin_of.items[i] = NONE;
    for (uint32_t i = 0; i < soft->pins.count; i++) soft->pin_of.items[soft->pins.items[i].particle] = i;
    soft->tethers_due = true;
    soft_weigh(world, soft);
}

static int compare_pins(const void *a, const void *b) {
    uint32_t first = ((const SoftPin *)a)->particle, second = ((const SoftPin *)b)->particle;
    return (first > second) - (first < second);
}

static SoftPin *take_pin(Soft *soft, uint32_t particle) {
    if (soft->pin_of.items[particle] == NONE) {
        soft->pin_of.items[particle] = soft->pins.count;
        array_push(&soft->pins, (SoftPin){.position = particle_place(soft, particle), .particle = particle});
    }
    return &soft->pins.items[soft->pin_of.items[particle]];
}

static void place_particle(Soft *soft, const SoftPin *pin) {
    soft->particles.items[pin->particle].position = position_sub(pin->position, soft->origin);
}

void soft_pin(World *world, BodyId id, const uint32_t *particles, uint32_t count, const Position *targets,
              double seconds) {
    Soft *soft = soft_of(world, slot_of_id(id));
    uint32_t before = soft->pins.count;
    for (uint32_t i = 0; i < count; i++) {
        SoftPin *pin = take_pin(soft, particles ? particles[i] : i);
        pin->target = targets ? targets[i] : pin->position;
        pin->seconds = targets ? seconds : 0;
        if (pin->seconds > 0) continue;
        pin->position = pin->target;
        place_particle(soft, pin);
        soft->particles.items[pin->particle].velocity = (Vec3){0, 0, 0};
    }
    if (soft->pins.count > before) {
        qsort(soft->pins.items, soft->pins.count, sizeof(SoftPin), compare_pins);
        pins_index(world, soft);
    }
    soft_edited(world, soft);
}

void soft_unpin(World *world, BodyId id, const uint32_t *particles, uint32_t count) {
    Soft *soft = soft_of(world, slot_of_id(id));
    uint32_t kept = 0;
    for (uint32_t i = 0; particles && i < count; i++) soft->pin_of.items[particles[i]] = NONE;
    for (uint32_t i = 0; particles && i < soft->pins.count; i++)
        if (soft->pin_of.items[soft->pins.items[i].particle] != NONE) soft->pins.items[kept++] = soft->pins.items[i];
    if (kept == soft->pins.count) return;
    soft->pins.count = kept;
    pins_index(world, soft);
    soft_gather_rotation(world, soft);
    soft_edited(world, soft);
}

bool soft_is_pinned(const World *world, BodyId id, uint32_t particle) {
    return soft_of(world, slot_of_id(id))->pin_of.items[particle] != NONE;
}

uint32_t soft_read_pins(const World *world, BodyId id, SoftPinReading *pins, uint32_t room) {
    const Soft *soft = soft_of(world, slot_of_id(id));
    for (uint32_t i = 0; i < soft->pins.count && i < room; i++) {
        const SoftPin *pin = &soft->pins.items[i];
        pins[i] = (SoftPinReading){pin->particle, pin->position, pin->target, pin->seconds, pin->force};
    }
    return soft->pins.count;
}

static void advance_pin(SoftPin *pin, double tick) {
    if (pin->seconds <= tick * (1 + TIME_TOLERANCE)) {
        pin->position = pin->target;
        pin->seconds = 0;
        return;
    }
    Position from = pin->position, to = pin->target;
    double share = tick / pin->seconds;
    pin->position = (Position){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                               from.z + (to.z - from.z) * share};
    pin->seconds -= tick;
}

bool pins_begin_tick(const World *world, Soft *soft) {
    bool moving = false;
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        SoftPin *pin = &soft->pins.items[i];
        Particle *particle = &soft->particles.items[pin->particle];
        Position from = pin->position;
        moving |= pin->seconds > 0;
        advance_pin(pin, world_tick_seconds(world));
        Vec3 velocity = vec_scale(position_sub(pin->position, from), world->settings.tick_rate);
        pin->force = vec_scale(vec_sub(particle->velocity, velocity), particle->mass);
        particle->velocity = velocity;
    }
    return moving;
}

void pins_end_tick(const World *world, Soft *soft) {
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        SoftPin *pin = &soft->pins.items[i];
        pin->force = vec_scale(pin->force, world->settings.tick_rate);
        place_particle(soft, pin);
    }
}
