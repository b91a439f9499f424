// Why a body is not moving.
#pragma once

#include "daemon/service/diagnosis/wording.h"
#include "daemon/service/host.h"
#include "schemas/params_diagnosis.h"

typedef struct {
    StillReason reason;
    Wording words;
    BodyId other; // these two may be 0
    JointId joint;
} Cause;

enum { MOST_CAUSES = 7 };

typedef struct {
    Cause causes[MOST_CAUSES]; // the answer first; none for a moving body
    uint32_t count;
    Wording motion; // of a moving body
} Stillness;

// A rig's name stands for its main body.
bool stillness_find_body(const Realm *realm, Reference body, BodyId *id, Refusal *refusal);

// For the loop, with the world at hand. They look at no more than `event_reach` past events.
void stillness_explain(Stillness *stillness, const Host *host, BodyId id, uint64_t event_reach);
// Of one that could not be found, with that refusal.
void stillness_explain_absence(Stillness *stillness, const Realm *realm, Reference body, const Refusal *refusal,
                               uint64_t event_reach);
