// Layers, contact tags and pairs.
#include "daemon/base/memory.h"
#include "daemon/service/commands/reports.h"
#include "daemon/service/draft/draft.h"

static bool finish(Draft *draft, bool sound) {
    if (sound) draft_commit(draft);
    draft_free(draft);
    return sound;
}

static bool set_layers(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    return finish(&draft, draft_layer_rule(&draft, given));
}

static bool list_layers(Call *call, const void *given) {
    (void)given;
    const World *world = call->realm->world;
    const Directory *layers = &call->realm->catalog.layers;
    msgpack_packer *out = call->out;
    msgpack_pack_map(out, 1);
    put_list(out, "layers", layers->entries.count);
    for (uint32_t a = 0; a < layers->entries.count; a++) {
        uint32_t count = 0;
        for (uint32_t b = 0; b < layers->entries.count; b++) count += layer_collides(world, a, b);
        msgpack_pack_map(out, 2);
        put_text(out, "name", directory_name(layers, a));
        put_list(out, "collides_with", count);
        for (uint32_t b = 0; b < layers->entries.count; b++)
            if (layer_collides(world, a, b)) pack_text(out, directory_name(layers, b));
    }
    return true;
}

static bool set_tags(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    return finish(&draft, draft_tag_rule(&draft, given));
}

static uint32_t pack_tag_rule(msgpack_packer *out, const Realm *realm, uint32_t index) {
    TagPair pair = realm->catalog.tag_pairs.items[index];
    TagRule rule = tag_rule(realm->world, pair.a, pair.b);
    if (rule == TAG_SOLID) return 0;
    msgpack_pack_map(out, 3);
    put_text(out, "a", directory_name(&realm->catalog.contact_tags, pair.a));
    put_text(out, "b", directory_name(&realm->catalog.contact_tags, pair.b));
    put_string(out, "rule", schema_contact_rule.choices[rule]);
    return 1;
}

static bool list_tags(Call *call, const void *given) {
    uint32_t offset = (uint32_t)((const ListParams *)given)->offset.integer;
    report_page(call, "rules", offset, call->realm->catalog.tag_pairs.count, pack_tag_rule);
    return true;
}

static bool set_pair(Call *call, const void *given) {
    Draft draft = draft_begin(call->realm, call->builds, call->refusal);
    return finish(&draft, draft_pair_rule(&draft, given));
}

// The blocks between the body in a slot and those in slots from `least` on, but for stand-ins.
static uint32_t pack_blocks(msgpack_packer *out, const Realm *realm, uint32_t slot, uint32_t least) {
    const World *world = realm->world;
    BodyState body;
    uint32_t count = world_body_in_slot(world, slot, &body) ? body_blocks(world, body.id, NULL, 0) : 0, packed = 0;
    if (count == 0 || !realm_has_body(realm, body.id)) return 0;
    BodyId *others = memory_resize(NULL, count, sizeof *others);
    body_blocks(world, body.id, others, count);
    for (uint32_t i = 0; i < count; i++) {
        if (body_slot(others[i]) < least || !realm_has_body(realm, others[i])) continue;
        msgpack_pack_map(out, 2);
        put_integer(out, "a", body.id);
        put_integer(out, "b", others[i]);
        packed++;
    }
    free(others);
    return packed;
}

static uint32_t pack_all_blocks(msgpack_packer *out, const Realm *realm, uint32_t slot) {
    return pack_blocks(out, realm, slot, 0);
}

static uint32_t pack_later_blocks(msgpack_packer *out, const Realm *realm, uint32_t slot) {
    return pack_blocks(out, realm, slot, slot);
}

static bool list_pairs(Call *call, const void *given) {
    const ListParams *params = given;
    if (!params->body.given) {
        report_page(call, "pairs", (uint32_t)params->offset.integer, world_body_slots(call->realm->world),
                    pack_later_blocks);
        return true;
    }
    if (params->offset.integer > 0)
        return refuse(call->refusal, REFUSED_INVALID, "offset",
                      "cannot go with `body`, whose blocks are all on one page");
    BodyId id = 0;
    if (!call_find_body(call, &params->body, "body", &id)) return false;
    report_page(call, "pairs", body_slot(id), body_slot(id) + 1, pack_all_blocks);
    return true;
}

const Command relation_commands[] = {
    {"layer.set", set_layers, LENGTHY},
    {"layer.list", list_layers, CONFINED},
    {"contact_tag.set", set_tags, LENGTHY},
    {"contact_tag.list", list_tags, CONFINED},
    {"pair.list", list_pairs, CONFINED},
    {"pair.set", set_pair, CONFINED},
    {0},
};
