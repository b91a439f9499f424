#include "daemon/service/rigs/commands.h"

#include "daemon/service/commands/reports.h"
#include "daemon/service/rigs/operations.h"

Rig *call_find_rig(Call *call, RigType type, const Value *rig) {
    return realm_find_rig(call->realm, type, rig->reference, rig_operations[type]->noun, call->refusal);
}

void report_rig(msgpack_packer *out, const Realm *realm, uint64_t id, uint32_t extra) {
    const Rig *rig = realm_rig(realm, id);
    const RigOperations *operations = rig_operations[rig->type];
    msgpack_pack_map(out, 4 + operations->report_entries + extra);
    put_integer(out, "id", id);
    put_text(out, "name", realm_rig_name(realm, rig));
    put_string(out, "type", operations->noun);
    operations->report(out, realm, rig);
    put_integer(out, "user_id", rig->user_id);
}

static uint32_t pack_rig(msgpack_packer *out, const Realm *realm, uint32_t index, void *list) {
    report_rig(out, realm, ((const RigList *)list)->items[index].id, 0);
    return 1;
}

bool rig_list_command(Call *call, RigType type, const char *key, const ListParams *params) {
    RigList *list = &call->realm->rigs.of_type[type];
    report_page_with(call, key, (uint32_t)params->offset.integer, list->count, pack_rig, list);
    return true;
}

bool rig_destroy_command(Call *call, RigType type, const TargetParams *params) {
    const Rig *rig = call_find_rig(call, type, &params->target);
    if (rig) realm_remove_rig(call->realm, rig);
    return rig != NULL;
}
