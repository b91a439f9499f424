// A rig is a set of a realm's bodies and joints that is made and driven as one, with state of its own. Rigs of all
// types share one space of ids and names. A rig ends when its last body is removed.
#pragma once

#include "daemon/base/map.h"
#include "daemon/physics/physics.h"
#include "daemon/service/rigs/types.h"
#include "schemas/schema.h"

struct Realm;

// A pointer to one lasts until a rig is added or removed.
typedef struct {
    uint64_t id, user_id, revision;
    uint32_t name;
    RigType type;
    void *state; // which only its type's files know
} Rig;

// The last fills a gap, so the order follows from commands and ticks alone. Copies and files keep it.
typedef Array(Rig) RigList;

// A zeroed Rigs is empty.
typedef struct {
    RigList of_type[RIG_TYPES];
    Map place_of_id; // index * RIG_TYPES + type
    uint64_t last_id;
} Rigs;

enum { RIG_MAX_BODIES = 257 };

typedef struct {
    char string[2 * MAX_NAME_SIZE + 2];
} PartName;

// Such as "bob.head".
PartName rig_part_name(Text rig, Text part);

// Its state is zeroed. The caller fills that, and has the realm adopt its bodies and joints.
Rig *realm_add_rig(struct Realm *realm, RigType type, Text name, uint64_t user_id);
// With its bodies, and so its joints.
void realm_remove_rig(struct Realm *realm, const Rig *rig);

// NULL for an id that no rig has.
Rig *realm_rig(const struct Realm *realm, uint64_t id);
// Returns NULL, and refuses in the name of `field`, if there is no such rig or it is of another type.
Rig *realm_find_rig(const struct Realm *realm, RigType type, Reference reference, const char *field, Refusal *refusal);
Text realm_rig_name(const struct Realm *realm, const Rig *rig);
// Lists the bodies that it still has, and returns how many they are.
uint32_t realm_rig_bodies(const struct Realm *realm, const Rig *rig, BodyId bodies[RIG_MAX_BODIES]);

// Call these after changing its settings, and after moving its bodies at once.
void realm_rig_changed(struct Realm *realm, Rig *rig);
void realm_rig_teleported(struct Realm *realm, const Rig *rig);

static inline uint32_t rigs_count(const Rigs *rigs) {
    return rigs->place_of_id.count;
}

// For the realm's own files, and its image's.

// As realm_add_rig, with an id that was given out before.
Rig *realm_insert_rig(struct Realm *realm, RigType type, uint64_t id, Text name, uint64_t user_id);
void realm_rig_lost_body(struct Realm *realm, Rig *rig);
void realm_rig_lost_joint(struct Realm *realm, Rig *rig, JointId id);

void rigs_before_step(struct Realm *realm, Pool *pool);
Pilot rigs_steer; // its context is the realm
void rigs_after_step(struct Realm *realm, Pool *pool);
uint64_t rigs_hash(const Rigs *rigs, uint64_t seed);
// It reuses the memory of `to`.
void rigs_copy(Rigs *to, const Rigs *from);
size_t rigs_bytes(const Rigs *rigs);
void rigs_free(Rigs *rigs);
