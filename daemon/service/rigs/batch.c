#include "daemon/service/rigs/batch.h"

bool rig_batch_open_parts(const PartForm *forms, uint32_t count, const Entries *rigs, Entries *parts,
                          Refusal *refusal) {
    for (uint32_t i = 0; i < count; i++)
        if (!entries_open(&parts[i], forms[i].given, forms[i].type, forms[i].field, refusal) ||
            (forms[i].given->given && !batch_check_count(forms[i].field, parts[i].count, rigs->count, refusal)))
            return false;
    return true;
}

bool rig_batch_read_parts(const Entries *parts, uint32_t count, uint32_t index, Value *items, Refusal *refusal) {
    for (uint32_t i = 0; i < count; i++) {
        if (!entries_read(&parts[i], index, &items[i], refusal)) return false;
        items[i].given = parts[i].object != NULL;
    }
    return true;
}

static const Rig *find_entry(const Call *call, RigType type, const Entries *rigs, uint32_t index, Reference reference) {
    const Rig *rig = realm_find_rig(call->realm, type, reference, NULL, call->refusal);
    if (!rig) entries_blame(rigs, index, call->refusal);
    return rig;
}

const Rig *rig_batch_find(const Call *call, RigType type, const Entries *rigs, uint32_t index) {
    Value item;
    return entries_read(rigs, index, &item, call->refusal) ? find_entry(call, type, rigs, index, item.reference) : NULL;
}

uint32_t rig_batch_row_count(const Call *call, RigType type, const Entries *rigs) {
    return rigs->object ? rigs->count : call->realm->rigs.of_type[type].count;
}

bool rig_batch_find_row(const Call *call, RigType type, const Entries *rigs, uint32_t place, uint64_t *id,
                        const Rig **rig) {
    *id = 0;
    *rig = NULL;
    if (rigs->object) {
        Value item;
        if (!entries_read(rigs, place, &item, call->refusal)) return false;
        *id = item.reference.id;
        if (!item.reference.name.data && !realm_rig(call->realm, *id)) return true;
        *rig = find_entry(call, type, rigs, place, item.reference);
    } else {
        *rig = &call->realm->rigs.of_type[type].items[place];
    }
    if (*rig) *id = (*rig)->id;
    return *rig != NULL;
}
