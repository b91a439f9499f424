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

// Notes what a tick has changed. Call it before the tick is published.
void cosmetic_note_tick(Host *parent);
// Passes that tick on to the parent's children. Those for which there is no time before `deadline` drop it.
void cosmetic_pass_tick(Host *parent, int64_t deadline);

// Brings the child's layers, surfaces, named shapes, air and tick rate up to date. Neither world may be away.
void cosmetic_inherit(Host *child);

// Sends the parent's edits on their way ahead of its next tick, unless it is away.
void cosmetic_pass_edits(Host *child);

// Whether one small edit, such as moving its floor, can take over a millisecond. The child must not be away.
bool cosmetic_is_crowded(const Host *child);

// Whether a command should wait for the child to get within its budget, or for some of the parent's news up to number
// `horizon`: its edits, or its ticks while paused. The child must not be away.
bool cosmetic_is_behind(const Host *child, uint64_t horizon);
// Lets it go on with that news, even though it is wanted.
void cosmetic_hurry(Host *child);

void cosmetic_cancel_ticks(Host *child);

// Whether cosmetic_launch would send the world to its thread.
bool cosmetic_has_work(const Host *child);
void cosmetic_launch(Host *child);

// Of its parent's, that it has yet to begin.
uint64_t cosmetic_ticks_waiting(const Host *child);
