// Builds pending soft bodies in the background, and puts them in their worlds: each world's in the order of their
// creation. It works from what the worlds hold, so nothing need tell it of a restore or of a body that has gone.
#pragma once

#include "daemon/service/soft/fabric_cache.h"

typedef struct Service Service;
typedef struct Workshop Workshop;

Workshop *workshop_create(void);
// No errand of its own is out.
void workshop_destroy(Workshop *workshop);
FabricCache *workshop_cache(const Workshop *workshop);

// For the loop, in each of its turns.
void workshop_tend(Service *service);
// Has the builds that are running give up.
void workshop_stop(Workshop *workshop);
