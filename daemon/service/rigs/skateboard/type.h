// The skateboard as a type of rig.
#pragma once

#include "daemon/rigs/skateboard/skateboard.h"
#include "daemon/service/rigs/ragdoll/type.h"
#include "schemas/params_skateboard.h"

typedef struct {
    Skateboard skateboard;
    uint64_t rider;                // the id of a ragdoll, which may have gone since the last tick; or 0
    bool made_rider;               // and so takes it along when it is destroyed
    char owner[MAX_NAME_SIZE + 1]; // of its controller, or empty
} SkateboardRig;

static inline SkateboardRig *skateboard_rig(const Rig *rig) {
    return rig->state;
}

static inline Skateboard *skateboard_of(const Rig *rig) {
    return &skateboard_rig(rig)->skateboard;
}

static inline BodyId deck_of(const Rig *rig) {
    return skateboard_of(rig)->board.bodies[PART_DECK];
}

// As columns and observations give its state: -1 for no controller.
static inline int ride_state_code(const Controller *controller) {
    return controller->mode == CONTROLLER_NONE ? -1 : (int)controller->state;
}

// edit.c

// What follows NAME. in the names of the trucks' drives, and of the steadying one. A hinge has its part's name.
enum { BOARD_DRIVES = BOARD_TRUCKS + 1 };
extern const char *const board_drive_names[BOARD_DRIVES];

Rig *realm_add_skateboard(Realm *realm, const BoardDef *def, Placement deck, uint32_t layer, Text name,
                          uint64_t user_id);
// With the surfaces that its parts have now, which a client may have changed or replaced.
BoardDef skateboard_definition(const World *world, const Board *board);
void realm_redefine_skateboard(Realm *realm, Rig *rig, const BoardDef *def);
// `owner` may be empty.
void realm_set_controller(Realm *realm, Rig *rig, ControllerMode mode, Text owner);
// These two need the deck. A rider that can no longer ride stays where it is.
void realm_reset_skateboard(Realm *realm, Rig *rig, Placement deck, Vec3 velocity);
void realm_teleport_skateboard(Realm *realm, Rig *rig, Placement deck, bool keep_velocity);

// riding.c

// Its rider, thrown or not; and the other way about. Either is NULL if there is none.
Rig *rider_of_skateboard(const Realm *realm, const Rig *rig);
Rig *skateboard_of_rider(const Realm *realm, const Rig *doll);
// The first of those, as the rig's own code takes it.
Ragdoll *ragdoll_of_skateboard(const Realm *realm, const Rig *rig);
bool skateboard_is_ridden(const Realm *realm, const Rig *rig);

// `renamed` is the param `bones`.
bool find_rider_bones(const Blueprint *blueprint, const Value *renamed, uint32_t bones[RIDER_ROLES], Refusal *refusal);
bool check_rider_build(const World *world, const Ragdoll *ragdoll, const uint32_t bones[RIDER_ROLES], Refusal *refusal);
// That, and whether it can be powered.
bool check_rider(const Realm *realm, const Rig *doll, const uint32_t bones[RIDER_ROLES], Refusal *refusal);

// These two go around a call that mounts a ragdoll, which has passed check_rider, and keep the realm in step.
typedef struct {
    JointId drive, feet[RIDER_LEGS];
} Mounting;
Mounting realm_begin_mounting(Realm *realm, const Rig *rig, Rig *doll);
void realm_end_mounting(Realm *realm, Rig *rig, Rig *doll, Mounting before);

// The board has its deck, and no rider.
void realm_mount_rider(Realm *realm, Rig *rig, Rig *doll, const uint32_t bones[RIDER_ROLES], bool made);
void realm_dismount_rider(Realm *realm, Rig *rig, RagdollMode mode);
void realm_throw_rider(Realm *realm, Rig *rig);
// Removes the drives that hold its rider's feet, so that the next tick throws it.
void realm_free_feet(Realm *realm, const Rig *rig);
// Ends a ragdoll's ride, if it is mounted. It stays powered if its bones cannot take the mode.
void realm_unseat_ragdoll(Realm *realm, Rig *doll, RagdollMode mode);

// events.c

// Logs what has happened to it, and forgets that.
void log_ride_events(Realm *realm, const Rig *rig);

// reports.c

// With the position of the ground between its wheels. A deck that is gone reads as at rest at the origin.
BodyState skateboard_state(const World *world, const Board *board);

enum { SKATEBOARD_REPORT_ENTRIES = 6 };
void report_skateboard(msgpack_packer *out, const Realm *realm, const Rig *rig);
void report_skateboard_reading(msgpack_packer *out, const Realm *realm, const Rig *rig);

// image.c

void export_skateboards(const Rig *rigs, uint32_t count, Image *image);
bool import_skateboards(RealmImport *import, Rig *rigs, uint32_t count, const uint32_t *definitions);
