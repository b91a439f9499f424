// A realm is an engine's world with all that the daemon adds to it: names, history, events and a ring.
// One thread at a time has it. Its structure changes only through these functions, which keep those parts in step.
#pragma once

#include "daemon/base/slots.h"
#include "daemon/service/authority/queue.h"
#include "daemon/service/authority/tally.h"
#include "daemon/service/cosmetic/recycler.h"
#include "daemon/service/cosmetic/twins.h"
#include "daemon/service/diagnosis/drawings.h"
#include "daemon/service/journal/tape.h"
#include "daemon/service/limits.h"
#include "daemon/service/pace.h"
#include "daemon/service/realm/catalog.h"
#include "daemon/service/realm/history.h"
#include "daemon/service/realm/peaks.h"
#include "daemon/service/realm/publisher.h"
#include "daemon/service/rigs/rig.h"
#include "daemon/service/snapshot/snapshots.h"
#include "daemon/service/soft/backlog.h"
#include "schemas/schema.h"

typedef struct {
    uint64_t revision; // 0 unless the slot holds one of the realm's own bodies
    uint32_t name;     // an index in `names`, or NONE
    uint32_t extras;   // an index in `extras`, whose first is empty
} BodyInfo;

// What most bodies do without.
typedef struct {
    uint64_t rig;         // its id, or 0
    BodyId stands_in_for; // in the parent world; 0 for a world's own body. Commands cannot reach a stand-in.
    char *user_data;      // as MessagePack
    uint32_t user_data_size;
} BodyExtras;

typedef struct {
    uint64_t revision;
    uint32_t name;
} JointInfo;

// An edit that cosmetic worlds must follow.
typedef struct {
    uint32_t slot;
    bool rebuilt; // rather than only teleported
} Notice;

typedef struct {
    int64_t last, total; // nanoseconds
    int64_t publishing;  // in all, beside those
    uint64_t count;
    double simulated;                   // seconds
    uint64_t published, last_published; // steps: up to the last frame, and between it and the one before
} StepTimes;

typedef struct Realm {
    World *world;
    uint64_t epoch;
    Catalog catalog;
    History history;
    Publisher publisher;
    Peaks peaks;
    Drawings drawings;
    Snapshots snapshots;
    Recycler recycler;
    struct Ledger *ledger;   // NULL until its first delta
    struct Replica *replica; // NULL unless it is one
    Queue queue;
    Tally tally;
    Tape tape;
    Directory names[OBJECT_KINDS]; // the values are ids
    Array(BodyInfo) bodies;        // by slot
    Array(JointInfo) joints;       // by slot, drives too
    Array(BodyExtras) extras;
    Slots extra_slots;
    Rigs rigs;
    Backlog backlog;
    Array(Twin) twins;
    Array(BodyId) stand_in_of_slot; // of the parent's, or 0
    uint32_t stand_ins, static_stand_ins, stand_in_colliders;
    bool cosmetic;
    bool own_wind, own_gusts, own_air_density; // a cosmetic world follows its parent's otherwise
    bool quiet;                                // it is a clone, which logs no events and waits for no builds
    // Of a cosmetic world, and only while the loop runs a command on it; otherwise NULL.
    const struct Realm *parent;
    bool unpublished;   // it has been edited since its last frame
    uint32_t followers; // cosmetic worlds; without any there are no notices
    Array(Notice) notices;
    StepTimes step_times;
    Pace pace;
    const Limits *limits; // these four are the daemon's, or NULL in a realm that it does not host
    Budget *budget;
    struct FabricCache *fabrics;
    Hold *hold; // for the command that is running
} Realm;

// It takes over `ring`, which may be NULL.
Realm *realm_create(const WorldSettings *settings, bool cosmetic, uint64_t epoch, RingWriter *ring);
void realm_destroy(Realm *realm);

// Takes one tick of each, by world_step_convoy, and does not time them.
void realm_step_convoy(Realm *const *realms, Stepper *const *steppers, uint32_t count);
// Takes one tick. The caller publishes it, with the help of a pool unless that is NULL.
void realm_step(Realm *realm, Stepper *stepper);
void realm_publish_tick(Realm *realm, Pool *pool);
// Publishes edits.
void realm_publish(Realm *realm);
// Of its world, its queue, its backlog, and what its rigs keep.
uint64_t realm_hash(const Realm *realm);
// Its bodies, and as many more as a pass over its particles is worth.
uint64_t realm_bulk(const Realm *realm);

// Safe for any number at all.
bool realm_has(const Realm *realm, ObjectKind kind, uint64_t id);
// Finds an object's id, or refuses in the name of `field`.
bool realm_find(const Realm *realm, ObjectKind kind, Reference reference, const char *field, uint64_t *id,
                Refusal *refusal);
// Refuses a name that an object of this kind already has.
bool realm_check_name(const Realm *realm, ObjectKind kind, Text name, Refusal *refusal);
// Refuses so many more objects, if they would not fit the engine.
bool realm_check_capacity(const Realm *realm, uint64_t bodies, uint64_t colliders, uint64_t joints, Refusal *refusal);
// Refuses a command that needs more bytes than the daemon has, or else sets them aside until it has run.
bool realm_afford(const Realm *realm, uint64_t bytes, Refusal *refusal);
// As realm_check_capacity, or if they would pass the daemon's limit on bodies or on memory.
bool realm_check_room(const Realm *realm, uint64_t bodies, uint64_t colliders, uint64_t joints, Refusal *refusal);

// Refuses a soft body that is pending, or was refused.
bool realm_check_built(const Realm *realm, BodyId id, const char *field, Refusal *refusal);
// Refuses any soft body. `why` follows "a soft body", as in "has no colliders".
bool realm_check_rigid(const Realm *realm, BodyId id, const char *field, const char *why, Refusal *refusal);
bool refuse_soft_body(Refusal *refusal, const char *field, const char *why);

static inline BodyInfo *realm_body(const Realm *realm, BodyId id) {
    return &realm->bodies.items[body_slot(id)];
}

static inline const BodyExtras *realm_extras(const Realm *realm, BodyId id) {
    return &realm->extras.items[realm_body(realm, id)->extras];
}

// Safe for any number at all. A stand-in does not count, nor a body that is being destroyed.
static inline bool realm_has_body(const Realm *realm, BodyId id) {
    return body_exists(realm->world, id) && realm_body(realm, id)->revision != 0;
}

// A name may be empty. Where these take colliders, they swap their shapes for the realm's equal ones.
BodyId realm_add_body(Realm *realm, BodyDef def, ColliderDef *colliders, Text name);
void realm_remove_body(Realm *realm, BodyId id);
void realm_set_colliders(Realm *realm, BodyId id, ColliderDef *colliders, uint32_t count);
// These three call realm_body_changed themselves.
void realm_add_collider(Realm *realm, BodyId id, ColliderDef collider);
void realm_set_collider(Realm *realm, BodyId id, uint32_t index, ColliderDef collider);
void realm_remove_collider(Realm *realm, BodyId id, uint32_t index);
void realm_set_body_name(Realm *realm, BodyId id, Text name);
void realm_set_user_data(Realm *realm, BodyId id, const msgpack_object *data);
void realm_teleport(Realm *realm, BodyId id, Position position, Quat rotation, bool keep_velocity);
void realm_follow(Realm *realm, BodyId id, const FollowDef *def);
// Call it after changing more of a body than its motion. `felt` says whether its stand-ins must change too.
void realm_body_changed(Realm *realm, BodyId id, bool felt);

// To the engine a drive is a type of joint, and these take either.
static inline ObjectKind joint_kind(JointType type) {
    return type == JOINT_DRIVE ? OBJECT_DRIVE : OBJECT_JOINT;
}

Text realm_joint_name(const Realm *realm, JointId id);
// A motor's target and velocity, and a drive's frames, are not structure: they change without a new revision.
void realm_set_joint(Realm *realm, JointId id, const JointDef *def);
void realm_set_joint_name(Realm *realm, JointId id, Text name);
JointId realm_add_joint(Realm *realm, const JointDef *def, Text name);
void realm_remove_joint(Realm *realm, JointId id);

// For what a rig's own code has put in the engine's world.
void realm_adopt_body(Realm *realm, BodyId id, Text name, uint64_t rig);
// For a body that the realm has, and that is in no rig.
void realm_give_body_to_rig(Realm *realm, BodyId id, uint64_t rig);
void realm_adopt_joint(Realm *realm, JointId id, Text name);
// These two go around a change of a body's colliders.
void realm_release_shapes(Realm *realm, BodyId id);
void realm_adopt_shapes(Realm *realm, BodyId id);
void realm_joint_changed(Realm *realm, JointId id);
void realm_body_teleported(Realm *realm, BodyId id);

BodyId realm_add_stand_in(Realm *realm, const BodyDef *def, BodyId original);
void realm_remove_stand_in(Realm *realm, BodyId id);
// With -1 before a change of its type or its colliders, and with 1 after.
void realm_count_stand_in(Realm *realm, BodyId id, int sign);

// Between the realm's own files.

EventSink realm_hear;
void realm_log_creation(Realm *realm, BodyId id);
// For a body that the engine has just made, and one that it is about to destroy with its joints.
void realm_expect_body(Realm *realm, BodyId id);
void realm_forget_body(Realm *realm, BodyId id);
void realm_forget_joint(Realm *realm, JointId id);
