// The terms that a command may come with, `at_tick` and `if_revision`: checking them, queueing, and applying when due.
#pragma once

#include "daemon/service/command.h"

// What a batch passes on to its calls.
struct BatchTerms {
    Value at_tick;
    uint64_t guarded_epoch; // of the world that its `if_revision` is about, or 0
    uint64_t guard;         // of those that it has queued there, or 0
};

// Refuses outdated work, and counts it.
bool terms_check_revision(Realm *realm, const Value *if_revision, Refusal *refusal);

typedef enum { TERMS_REFUSED, TERMS_MET, TERMS_QUEUED } Verdict;

// For a command that changes `call->realm`, and that the caller may give. One that it queues has been answered.
Verdict terms_weigh(Call *call, const Invocation *invocation);

// Call it after a command that changed a world, whose structure had this revision before. Returns whether
// it was an edit.
bool terms_note_effect(Realm *realm, const Invocation *invocation, uint64_t revision);
// What any edit but a restore does to `if_revision`.
void terms_note_edit(Realm *realm);

// Refuses a call of so many bytes, if the queue cannot take it.
bool terms_check_room(const Queue *queue, size_t size, Refusal *refusal);

// Applies the queued commands that are due. Call it after each step, on the thread that took it.
void terms_apply_due(Host *host);
