// The methods that keep bodies from colliding.
#include "schemas/tables.h"

const SchemaType schema_contact_rule = {CHOICES("solid", "sensor", "ignore")};

static const SchemaField layer_params[] = {
    FIELD(CollideParams, a, &type_name, "A layer.", REQUIRED),
    FIELD(CollideParams, b, &type_name, "A layer, or the same one.", REQUIRED),
    FIELD(CollideParams, collide, &type_boolean, "Whether they collide.", REQUIRED),
};

static const SchemaField pair_params[] = {
    FIELD(CollideParams, a, &type_reference, "A body.", REQUIRED),
    FIELD(CollideParams, b, &type_reference, "Another body.", REQUIRED),
    FIELD(CollideParams, collide, &type_boolean, "False blocks the pair, and true lifts that block.", REQUIRED),
};

static const SchemaField tag_params[] = {
    FIELD(TagRuleParams, a, &type_name, "A contact tag.", REQUIRED),
    FIELD(TagRuleParams, b, &type_name, "A contact tag, or the same one.", REQUIRED),
    FIELD(TagRuleParams, rule, &schema_contact_rule,
          "With `sensor` they pass through each other, and that is reported.", REQUIRED),
};

const SchemaType schema_layer_rule = {FIELDS(layer_params), .size = sizeof(CollideParams), .name = "layer_rule",
                                      .doc = "Whether two layers collide."};
const SchemaType schema_pair_rule = {FIELDS(pair_params), .size = sizeof(CollideParams), .name = "pair_rule",
                                     .doc = "Whether two bodies collide."};
const SchemaType schema_contact_tag_rule = {FIELDS(tag_params), .size = sizeof(TagRuleParams),
                                            .name = "contact_tag_rule",
                                            .doc = "What happens where colliders with two contact tags meet."};

static const SchemaField layer_row[] = {
    OUT("name", &type_name, "A layer.", REQUIRED),
    OUT("collides_with", LIST(&type_name, 0), "The layers that it collides with.", REQUIRED),
};

static const SchemaField layers[] = {OUT("layers", LIST(RESULT(layer_row), 0), "Oldest first.", REQUIRED)};

static const SchemaField pair_list_params[] = {
    FIELD(ListParams, body, &type_reference, "Only this body's blocks, with it as `a`. Left out, all."),
    PAGE_OFFSET,
};

static const SchemaField pair[] = {
    OUT("a", &type_count, "A body's id.", REQUIRED),
    OUT("b", &type_count, "The other body's id.", REQUIRED),
};

static const SchemaField pairs[] = {OUT("pairs", LIST(RESULT(pair), 0), "Each once.", REQUIRED), PAGE_NEXT};

static const SchemaField tag_list_params[] = {PAGE_OFFSET};

static const SchemaField tag_rules[] = {
    OUT("rules", LIST(&schema_contact_tag_rule, 0), "Oldest first.", REQUIRED),
    PAGE_NEXT,
};

const SchemaMethod relation_methods[] = {
    {LITERAL("layer.set"), "Say whether two layers collide.",
     "A layer comes into being when it is first named, up to 64, and collides with every layer until then.",
     &schema_layer_rule, .access = ACCESS_WRITE},
    {LITERAL("layer.list"), "Get the layer matrix.", .params = &type_nothing, .result = RESULT(layers), .heavy = true},
    {LITERAL("pair.set"), "Say whether two bodies collide.", "Their layers and their joints can still keep them apart.",
     &schema_pair_rule, .access = ACCESS_WRITE},
    {LITERAL("pair.list"), "List the blocked pairs of bodies.", .params = PARAMS(ListParams, pair_list_params),
     .result = RESULT(pairs), .heavy = true},
    {LITERAL("contact_tag.set"), "Say what happens where colliders with two contact tags meet.",
     "A contact tag comes into being when it is first named, and is solid to every tag until then.",
     &schema_contact_tag_rule, .access = ACCESS_WRITE},
    {LITERAL("contact_tag.list"), "List the rules for contact tags that are not `solid`.",
     .params = PARAMS(ListParams, tag_list_params), .result = RESULT(tag_rules), .heavy = true},
    {.summary = NULL},
};
