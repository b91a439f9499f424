// The schema does not say what a name refers to, so that is guessed from the words in fields' and methods' names.
#include "tests/fuzz/support/invent.h"

// The first that matches decides. Beside its words, each has names that exist without being made.
static const struct {
    const char *words[5], *built_in[4];
} TOPICS[] = {
    {{"bod", "leader", "exclude", "look_at"}, {0}},
    {{"definition", "define"}, {"human"}},
    {{"bone"}, {"pelvis", "head", "chest"}},
    {{"wheel"}, {"front_left", "rear_right", "wheel_0"}},
    {{"vehicle"}, {0}},
    {{"skateboard"}, {0}},
    {{"owner"}, {"ann"}},
    {{"ragdoll", "rig"}, {0}},
    {{"character"}, {0}},
    {{"joint"}, {0}},
    {{"drive"}, {0}},
    {{"surface", "replacement"}, {"default"}},
    {{"shape"}, {0}},
    {{"snapshot"}, {0}},
    {{"layer"}, {"default", "cargo"}},
    {{"tag"}, {"steel", "ghostly"}},
    {{"clones"}, {0}},
    {{"world"}, {"main"}},
};

enum { TOPIC_BODY };

static Topic topic_of(const char *text, Topic otherwise) {
    // From the second, since "exclude_rigs" is of rigs.
    for (Topic i = 1; i <= COUNT_OF(TOPICS); i++)
        for (const char *const *word = TOPICS[i % COUNT_OF(TOPICS)].words; *word; word++)
            if (strstr(text, *word)) return i % COUNT_OF(TOPICS);
    return otherwise;
}

Slot slot_of_params(const SchemaMethod *method) {
    return (Slot){method->params, method->name.data, topic_of(method->name.data, TOPIC_BODY)};
}

Slot slot_within(Slot outer, const SchemaType *type, const char *field) {
    bool refers = type->kind == KIND_REFERENCE || (type->item && type->item->kind == KIND_REFERENCE);
    return (Slot){type, field, topic_of(field, refers ? TOPIC_BODY : outer.topic)};
}

static void learn_name(Inventor *inventor, Topic topic, const Node *name) {
    if (object_is_text(name) && inventor->name_count < COUNT_OF(inventor->names))
        inventor->names[inventor->name_count++] = (KnownName){topic, object_text(name)};
}

void inventor_learn(Inventor *inventor, Slot slot, const Node *node) {
    const SchemaType *type = slot.type;
    Slot item = {type->item, slot.field, slot.topic};
    if (type->kind == KIND_NAME && strcmp(slot.field, "name") == 0) learn_name(inventor, slot.topic, node);
    if (type->item && node->type == MSGPACK_OBJECT_ARRAY)
        for (uint32_t i = 0; i < object_count(node); i++) inventor_learn(inventor, item, &node->via.array.ptr[i]);
    if (type->item && node->type == MSGPACK_OBJECT_MAP)
        for (uint32_t i = 0; i < object_count(node); i++) {
            learn_name(inventor, slot.topic, &node->via.map.ptr[i].key);
            inventor_learn(inventor, item, &node->via.map.ptr[i].val);
        }
    for (uint32_t i = 0; i < type->field_count; i++) {
        const SchemaField *field = &type->fields[i];
        const Node *value = object_find(node, field->name.data);
        if (value) inventor_learn(inventor, slot_within(slot, field->type, field->name.data), value);
    }
}

Node invent_name(Inventor *inventor, Topic topic) {
    static const char *const fresh[] = {"a", "b", "c", "bob/head", "caf\xc3\xa9"};
    Random *random = inventor->random;
    Node name = node_string(fresh[random_below(random, COUNT_OF(fresh))]);
    if (one_in(random, 12)) return name;
    uint32_t seen = 0;
    for (const char *const *built_in = TOPICS[topic].built_in; *built_in; built_in++)
        if (one_in(random, ++seen)) name = node_string(*built_in);
    for (uint32_t i = 0; i < inventor->name_count; i++)
        if (inventor->names[i].topic == topic && one_in(random, ++seen)) name = node_text(inventor->names[i].name);
    return name;
}

Node invent_reference(Inventor *inventor, Topic topic) {
    Random *random = inventor->random;
    if (!one_in(random, 4)) return invent_name(inventor, topic);
    if (one_in(random, 20)) return node_integer(random_bits(random) >> 11);
    return node_integer(random_below(random, one_in(random, 2) ? 4 : 48));
}
