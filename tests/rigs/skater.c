#include "tests/rigs/skater.h"

#include "daemon/rigs/ragdoll/human.h"

#include <string.h>

Skater skater_open(int round) {
    const float tick_rates[] = {60, 30, 120, 240};
    const float headings[] = {0, 2.2F, 1.1F, 3.3F};
    int kind = round / 2 % 4;
    Skater skater = {.lab = lab_open(), .site = SITE_AT_ORIGIN, .ridden = round % 2};
    skater.world = skater.lab.world;
    WorldSettings settings = *world_settings(skater.world);
    settings.tick_rate = tick_rates[kind];
    world_configure(skater.world, &settings);
    skater.def = lab_board_def(&skater.lab);
    if (kind == 2) skater.def = light_board(skater.def);
    if (kind == 3) skater.def = long_board(skater.def);
    if (kind > 0) skater.site = (Placement){{9000, 300, -7000}, quat_from_turn((Vec3){0, headings[kind], 0})};
    return skater;
}

static void mount_human(Skater *skater, Placement place) {
    Human human;
    human_init(&human);
    skater->ragdoll = ragdoll_create(skater->world, &(RagdollDef){human.bones, HUMAN_BONES, .place = place});
    human_free(&human);
    uint32_t bones[RIDER_ROLES];
    for (RiderRole role = 0; role < RIDER_ROLES; role++) {
        bones[role] = NONE;
        for (uint32_t i = 0; i < HUMAN_BONES; i++)
            if (strcmp(human_bone_name(i), rider_role_name(role)) == 0) bones[role] = i;
    }
    EXPECT(skateboard_mount(skater->world, &skater->skateboard, &skater->ragdoll, bones));
}

static void take_events(Skater *skater) {
    RideEvents *events = &skater->skateboard.events;
    for (uint32_t i = 0; i < events->count; i++) array_push(&skater->log, events->items[i]);
    events->count = 0;
}

void skater_start(Skater *skater, Pose ground, float speed) {
    Placement deck = board_standing(&skater->def, placement_compose(skater->site, ground));
    skater->skateboard = skateboard_create(skater->world, &skater->def, deck, 0, 0);
    skateboard_set_controller(skater->world, &skater->skateboard, CONTROLLER_ACTIVE);
    if (skater->ridden) mount_human(skater, deck);
    skater_reset(skater, placement_within(skater->site, deck), quat_rotate(ground.rotation, (Vec3){0, 0, speed}));
}

Skater skater_on_floor(int round, float speed) {
    Skater skater = skater_open(round);
    terrain_floor(&skater.lab, skater.site);
    skater_start(&skater, POSE_IDENTITY, speed);
    skater_run(&skater, 0.4);
    return skater;
}

void skater_close(Skater *skater) {
    ragdoll_free(&skater->ragdoll);
    array_free(&skater->log);
    lab_free(&skater->lab);
}

Ragdoll *skater_rider(Skater *skater) {
    return skater->ridden ? &skater->ragdoll : NULL;
}

void skater_reset(Skater *skater, Pose deck, Vec3 velocity) {
    skateboard_reset(skater->world, &skater->skateboard, skater_rider(skater), placement_compose(skater->site, deck),
                     quat_rotate(skater->site.rotation, velocity));
    take_events(skater);
}

void skater_jump(Skater *skater, float strength) {
    skater->skateboard.controller.input.jump_strength = strength;
    skater->skateboard.controller.input.jump_sequence++;
}

float skater_tick_time(const Skater *skater) {
    return 1 / world_settings(skater->world)->tick_rate;
}

uint32_t skater_ticks(const Skater *skater, double seconds) {
    return (uint32_t)lround(seconds / skater_tick_time(skater));
}

void skater_tick(Skater *skater) {
    Ragdoll *rider = skater_rider(skater);
    skateboard_act(skater->world, &skater->skateboard, rider);
    lab_run(&skater->lab, 1);
    skateboard_sense(skater->world, &skater->skateboard, rider);
    if (skater->skateboard.throw_due) skateboard_throw(skater->world, &skater->skateboard, rider);
    take_events(skater);
}

void skater_run(Skater *skater, double seconds) {
    for (uint32_t i = skater_ticks(skater, seconds); i > 0; i--) skater_tick(skater);
}

double skater_run_through(Skater *skater, RideState state, double most_seconds) {
    double seconds = 0;
    while (skater->skateboard.controller.state == state) {
        if (seconds > most_seconds) ck_abort_msg("it is still in state %d after %g s", state, seconds);
        skater_tick(skater);
        seconds += skater_tick_time(skater);
    }
    return seconds;
}

uint32_t skater_count(const Skater *skater, RideEventType type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < skater->log.count; i++) count += skater->log.items[i].type == type;
    return count;
}

RideEvent skater_last(const Skater *skater, RideEventType type) {
    for (uint32_t i = skater->log.count; i-- > 0;)
        if (skater->log.items[i].type == type) return skater->log.items[i];
    ck_abort_msg("there has been no event of type %d", type);
    return (RideEvent){0};
}

Pose skater_deck(const Skater *skater) {
    BodyState deck = body_state(skater->world, skater->skateboard.board.bodies[PART_DECK]);
    return placement_within(skater->site, (Placement){deck.position, deck.rotation});
}

Vec3 skater_axis(const Skater *skater, Vec3 axis) {
    return quat_rotate(skater_deck(skater).rotation, axis);
}

static Bulk measure(const Skater *skater, double *kinetic_energy) {
    Bulk parts[BOARD_PARTS + HUMAN_BONES];
    uint32_t count = BOARD_PARTS + skater->ragdoll.bones.count;
    for (uint32_t i = 0; i < count; i++) {
        BodyId id =
            i < BOARD_PARTS ? skater->skateboard.board.bodies[i] : skater->ragdoll.bones.items[i - BOARD_PARTS].body;
        BodyState body = body_state(skater->world, id);
        parts[i] = bulk_of_body(skater->world, id, (Placement){body.position, body.rotation}, body.velocity,
                                body.angular_velocity);
        if (kinetic_energy) *kinetic_energy += body_kinetic_energy(skater->world, id);
    }
    return bulk_join(parts, count);
}

Vec3 skater_centre(const Skater *skater) {
    return quat_unrotate(skater->site.rotation, position_sub(measure(skater, NULL).centre, skater->site.position));
}

Vec3 skater_velocity(const Skater *skater) {
    return quat_unrotate(skater->site.rotation, measure(skater, NULL).velocity);
}

double skater_head(const Skater *skater) {
    double energy = skater->skateboard.rider.reserve;
    Bulk whole = measure(skater, &energy);
    return whole.centre.y - skater->site.position.y + energy / (whole.mass * GRAVITY);
}

// A ball that rolls has 2/5 more.
double skater_rolling_share(const Skater *skater) {
    double mass = measure(skater, NULL).mass;
    return mass / (mass + 0.4 * BOARD_WHEELS * skater->def.wheel.mass);
}
