// Runs cosmetic worlds: each on a low-priority thread of its own, one tick for each of its parent's.
// All of this is called by the loop, and none of it waits.
#pragma once

#include "daemon/service/host.h"

// Makes a new world the parent's child, with a stand-in on the way for each of the parent's bodies.
void cosmetic_adopt(Host *parent, Host *child);
// Any thread may call this one, once the child's own has ended.
void cosmetic_destroy(Cosmetic *cosmetic);

// Notes the parent's edits in each child's feed. The parent must not be away.
void cosmetic_pass_notices(Host *parent);

// Passes a tick on to the parent's children. Call it before the tick is published.
void cosmetic_pass_tick(Host *parent);

// Brings the child's layers, surfaces, named shapes and tick rate up to date. Neither world may be away.
void cosmetic_inherit(Host *child);

// Sends a paused parent's edits on their way, since no tick will.
void cosmetic_pass_edits(Host *child);

// Whether a command should wait for more of the parent's news: its first bodies, its edits while paused, or its
// ticks up to `parent_tick` while paused. The child, which must not be away, then goes on even though it is wanted.
bool cosmetic_catch_up(Host *child, uint64_t parent_tick);

void cosmetic_cancel_ticks(Host *child);

// Whether cosmetic_launch would send the world to its thread.
bool cosmetic_has_work(const Host *child);
void cosmetic_launch(Host *child);
