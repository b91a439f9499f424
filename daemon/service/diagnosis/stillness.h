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

enum { MOST_CAUSES = 6 };

typedef struct {
    Cause causes[MOST_CAUSES]; // the answer first; none for a moving body
    uint32_t count;
    Wording motion; // of a moving body
} Stillness;

// For the loop, with the world at hand. It looks at no more than `event_reach` past events.
void stillness_explain(Stillness *stillness, const Host *host, Reference body, uint64_t event_reach);
