// A team is those of a pool's workers that are there when it is called. Each keeps its own part of a long job, and so
// its data, from start to finish. They keep in step by numbered turns, which cost no barrier: a member tells how far it
// has come, and waits only where it needs the others to have come as far.
#pragma once

#include "jobs/pool.h"

#include <stdbool.h>

typedef struct Team Team;

typedef struct {
    Team *team;
    uint32_t rank, size; // its place in the team, and the team's size
    uint32_t worker;
    uint32_t turn;  // that it has reached
    uint32_t votes; // that it has taken part in
} Member;

typedef void TeamTask(void *context, Member *member);

// Returns NULL if there is no memory.
Team *team_create(Pool *pool);
void team_destroy(Team *team);

// From now on, every member that is called for is waited for, however long that takes. The team's size is then certain.
void team_wait_for_all(Team *team);

// Runs `task` once on each of 1 to `most` members, and returns when all are done. Like pool_for, it does not wait for
// a worker that is asleep or descheduled when it begins.
void team_run(Team *team, uint32_t most, TeamTask *task, void *context);

// Says that this member has done all that the others may need of it before `turn`. Turns begin at 0, and never go back.
void member_reach(Member *member, uint32_t turn);
// Reaches a turn, and waits until all have. What they wrote before they reached it is then visible.
void member_await(Member *member, uint32_t turn);
// All call it with the same turn, which none has reached yet. Returns whether any said yes.
bool member_vote(Member *member, uint32_t turn, bool yes);
