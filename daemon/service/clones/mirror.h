// Worlds that show clones. Each is a paused world that nothing else may change, and is given a copy of its clone after
// every call that changes the set. It keeps its epoch for as long as the clone only moves.
#pragma once

#include "daemon/service/clones/set.h"

// Has a world show a clone from now on. The world is new, or shows one of this set's.
void mirror_aim(CloneSet *set, Host *host, uint32_t clone);
// Whether the world shows one of this set's.
bool mirror_is_of(const CloneSet *set, const Host *host);
void mirrors_refresh(CloneSet *set, Service *service);

// Gives a world a clone's state, in a new epoch.
void mirror_copy(Host *host, const Clone *clone);
