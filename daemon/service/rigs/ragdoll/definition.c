#include "daemon/service/draft/draft.h"
#include "daemon/service/rigs/ragdoll/commands.h"

bool ragdoll_define_command(Call *call, const void *given) {
    const DefineParams *params = given;
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    bool sound = draft_ragdoll_definition(&draft, params->name.text, params->definition.object);
    if (sound) draft_commit(&draft);
    draft_free(&draft);
    return sound || refusal_within(call->refusal, "definition");
}

static const Blueprint *find(Call *call, const DefineParams *params) {
    const Blueprint *blueprint = catalog_blueprint(&call->realm->catalog, params->name.text);
    if (!blueprint) catalog_refuse_blueprint(&call->realm->catalog, NULL, params->name.text, "name", call->refusal);
    return blueprint;
}

bool ragdoll_undefine_command(Call *call, const void *given) {
    Catalog *catalog = &call->realm->catalog;
    const Blueprint *blueprint = find(call, given);
    if (!blueprint) return false;
    uint32_t index = directory_find(&catalog->blueprint_names, text_of(blueprint->name));
    if (index == NONE || !catalog_owns_blueprint(catalog, index))
        return refuse(call->refusal, REFUSED_INVALID, "name", "is %s, and can only be replaced",
                      index == NONE ? "bundled" : "the parent world's");
    catalog_forget_blueprint(catalog, index);
    return true;
}

bool ragdoll_definition_command(Call *call, const void *given) {
    const Blueprint *blueprint = find(call, given);
    if (blueprint) call->out->callback(call->out->data, blueprint->packed.data, blueprint->packed.size);
    return blueprint != NULL;
}

static void pack_summary(msgpack_packer *out, const Blueprint *blueprint) {
    msgpack_pack_map(out, 3);
    put_string(out, "name", blueprint->name);
    put_integer(out, "bones", blueprint->bones.count);
    put_flag(out, "bundled", blueprint == blueprint_human());
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const Blueprint *const *)a)->name, (*(const Blueprint *const *)b)->name);
}

// Sorted, since their places in the catalog are not kept in a snapshot file.
bool ragdoll_definitions_command(Call *call, const void *given) {
    (void)given;
    const Catalog *catalog = &call->realm->catalog;
    bool has_human = catalog_blueprint(catalog, text_of(blueprint_human()->name)) == blueprint_human();
    msgpack_pack_map(call->out, 1);
    put_list(call->out, "definitions", catalog->blueprint_count + has_human);
    if (has_human) pack_summary(call->out, blueprint_human());
    Array(const Blueprint *) sorted = {0};
    for (uint32_t i = 0; i < catalog->blueprints.count; i++)
        if (catalog->blueprints.items[i]) array_push(&sorted, catalog->blueprints.items[i]);
    if (sorted.count > 1) qsort((void *)sorted.items, sorted.count, sizeof(Blueprint *), by_name);
    for (uint32_t i = 0; i < sorted.count; i++) pack_summary(call->out, sorted.items[i]);
    array_free(&sorted);
    return true;
}
