#include "daemon/service/rigs/skateboard/type.h"

enum { BOARDS_IN_A_PIECE = 16 };

static void copy_state(Rig *to, const Rig *from) {
    *skateboard_rig(to) = *skateboard_rig(from);
}

static uint64_t hash(const Rig *rig, uint64_t seed) {
    const SkateboardRig *own = skateboard_rig(rig);
    seed = hash_mix(skateboard_hash(&own->skateboard, seed) + 2 * own->rider + own->made_rider);
    return hash_bytes(seed, own->owner, strlen(own->owner));
}

static uint32_t list_bodies(const Rig *rig, BodyId bodies[RIG_MAX_BODIES]) {
    memcpy(bodies, skateboard_of(rig)->board.bodies, BOARD_PARTS * sizeof *bodies);
    return BOARD_PARTS;
}

static void act(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    (void)pool;
    for (Rig *rig = rigs; rig < rigs + count; rig++)
        skateboard_act(realm->world, skateboard_of(rig), ragdoll_of_skateboard(realm, rig));
}

static void sense_one(const Realm *realm, const Rig *rig) {
    skateboard_sense(realm->world, skateboard_of(rig), ragdoll_of_skateboard(realm, rig));
}

static void sense(Realm *realm, Rig *rigs, uint32_t count, Pool *pool) {
    rigs_share_out(realm, rigs, count, pool, BOARDS_IN_A_PIECE, sense_one);
    for (Rig *rig = rigs; rig < rigs + count; rig++) {
        if (skateboard_of(rig)->throw_due) realm_throw_rider(realm, rig);
        if (skateboard_rig(rig)->rider && !rider_of_skateboard(realm, rig))
            realm_dismount_rider(realm, rig, RAGDOLL_LIMP);
        log_ride_events(realm, rig);
    }
}

static void stop(Rig *rig) {
    skateboard_let_go(skateboard_of(rig));
}

#define PART_OF "is part of the skateboard "

// Its parts are dynamic, so this is why they do not roll.
static const Restraint *restraint(const Rig *rig, bool disabled) {
    static const Restraint observing = {STILL_CONTROLLER, PART_OF,
                                        ", whose controller only observes, and so does not push.", ""};
    static const Restraint fallen = {STILL_CONTROLLER, PART_OF,
                                     ", which has wiped out, and so does not push. `skateboard.reset` rights it.", ""};
    static const Restraint braked = {STILL_CONTROLLER, PART_OF, ", whose `brake` is on.", ""};
    const Controller *controller = &skateboard_of(rig)->controller;
    if (disabled || controller->mode == CONTROLLER_NONE) return NULL;
    bool pushes = controller->input.push > 0;
    if (controller->mode == CONTROLLER_OBSERVE) return pushes ? &observing : NULL;
    if (controller->state == RIDE_WIPEOUT) return pushes ? &fallen : NULL;
    return controller->state == RIDE_GROUND && controller->input.brake > 0 ? &braked : NULL;
}

const RigOperations skateboard_operations = {
    .noun = "skateboard",
    .state_size = sizeof(SkateboardRig),
    .copy = copy_state,
    .hash = hash,
    .list_bodies = list_bodies,
    .main_body = deck_of,
    .before_step = act,
    .after_step = sense,
    .stop = stop,
    .restraint = restraint,
    .report_entries = SKATEBOARD_REPORT_ENTRIES,
    .report = report_skateboard,
    .export_states = export_skateboards,
    .import = import_skateboards,
};
