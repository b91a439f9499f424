// Decides whether a command can run now, and on which thread.
#pragma once

#include "daemon/service/command.h"
#include "daemon/service/journal/journal.h"

// What a command needs, and how far its wait has got. A zeroed Ticket is ready to be filled.
typedef struct {
    Array(Text) worlds; // that it names, each once; they need not exist
    Place place;        // of a batch: ON_LOOP if any call is, or else LENGTHY if any is, or else CONFINED
    uint32_t calls;     // of a batch, or 0
    uint32_t spawns;    // its calls of `ragdoll.spawn`
    bool has_query;     // a single one, as opposed to a batch of them
    bool only_reads;    // and is no batch
    bool has_terms;     // which only its realm can weigh
    size_t size;        // of its message
    uint64_t horizon;   // the last of their parents' news that cosmetic worlds must have; 0 until that is known
    int64_t since;      // when it first had to wait for a cosmetic world, or 0
} Ticket;

// It touches no world, so any thread may call it. It refuses a batch that names too many.
bool ticket_fill(Ticket *ticket, const Invocation *invocation, size_t size, Refusal *refusal);

// Whether its worlds are with the loop and up to date and, without authority, whether there is time before the next
// tick. An edit or a step of a still world also waits for its builds. If it must wait for a world, its cosmetic worlds
// are marked as wanted.
bool admission_ready(Service *service, const Caller *caller, const Invocation *invocation, Ticket *ticket);
// The same for a further slice, which needs only that its worlds are with the loop, and time for one of any spawns.
bool admission_ready_again(Service *service, const Ticket *ticket);

// For one that is otherwise about to run: whether the journal, if there is one, has room for what it may change.
Room admission_ask_room(Service *service, const Caller *caller, const Invocation *invocation, const Ticket *ticket);

// The world to lend to another thread for this command, or NULL if it runs on the loop. A command goes elsewhere if it
// is confined to one world, and is a long message, lengthy in a large world, or a cosmetic connection's edit of a
// crowded one.
Host *admission_world_to_lend(const Service *service, const Caller *caller, const Ticket *ticket);
