// What the commands on many rigs at once share.
#pragma once

#include "daemon/service/commands/joint_batch.h"

// One of a call's arrays, which has an item for each rig or one for all.
typedef struct {
    const Value *given;
    const SchemaType *type;
    const char *field;
} PartForm;

bool rig_batch_open_parts(const PartForm *forms, uint32_t count, const Entries *rigs, Entries *parts, Refusal *refusal);
// An item is `given` if its array was.
bool rig_batch_read_parts(const Entries *parts, uint32_t count, uint32_t index, Value *items, Refusal *refusal);

// Returns NULL, and refuses in the entry's name.
const Rig *rig_batch_find(const Call *call, RigType type, const Entries *rigs, uint32_t index);

// A read goes through the rigs that are listed, or else all of the type.
uint32_t rig_batch_row_count(const Call *call, RigType type, const Entries *rigs);
// An id need not exist, since its rig may have been destroyed. `rig` is then NULL, as it is after a refusal.
bool rig_batch_find_row(const Call *call, RigType type, const Entries *rigs, uint32_t place, uint64_t *id,
                        const Rig **rig);
