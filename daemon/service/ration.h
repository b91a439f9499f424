// A world's share of the daemon's memory. A tick has no one to refuse, so it is told beforehand how many pairs the
// daemon can afford. If it wants more, the daemon lowers the world's `max_pairs` to that, by a command. The tick went
// exactly as if that command had come before it, and so a record of the two, in that order, repeats it on any machine.
#pragma once

#include "daemon/physics/api/soft.h"
#include "daemon/service/realm/realm.h"

typedef struct Host Host;
typedef struct Service Service;

// A zeroed Ration is empty. It goes with the realm, but for `stand_ins`, which is the loop's.
typedef struct {
    Hold command; // that is running
    Hold pairs;   // for what they may yet take
    Hold stand_ins;
    Hold soft_bodies;      // for the scratch that they need, and that its stepper does not yet hold
    uint64_t soft_held;    // what that held for bodies, after this world's last tick
    SoftScratch soft_used; // by that tick, less the share of those that have since gone
    uint32_t sharers;      // of a cosmetic world: how many such there were as it last went to step
    uint32_t lowered_to;   // its `max_pairs`, until the log has told of that; or 0
} Ration;

// Takes one tick, as realm_step does, and notes it on the tape. For the thread that has the realm.
void ration_step(Host *host, Stepper *stepper);

// Takes a tick of a realm that the daemon does not host, in order to repeat it. It may take twice as much as the first
// time, and is refused if that was too little.
bool ration_repeat_step(Realm *realm, Stepper *stepper, Refusal *refusal);

// Takes a tick of each of a convoy of clones, which may take so many bytes between them. Returns how many have had
// their `max_pairs` lowered for that.
uint32_t ration_step_clones(Realm *const *realms, Stepper *const *steppers, uint32_t count, uint64_t bytes);

// Call it on the thread that has the realm, when a command has run. `host` is NULL for the first scene.
void ration_end_command(Realm *realm, Host *host);

// Call these on the loop: before a cosmetic world goes to step, and once any world is back from doing so.
void ration_share(Host *child);
void ration_report(Host *host);

// For the loop. The authoritative worlds' stepper keeps the most that soft bodies have needed, until this finds that
// they have gone, or gone to sleep.
void ration_trim(Service *service);

// Sets memory aside for so many stand-ins, which a cosmetic world has yet to make. For the loop.
void ration_expect_stand_ins(Host *child, uint64_t count);

void ration_free(Ration *ration, Budget *budget);
