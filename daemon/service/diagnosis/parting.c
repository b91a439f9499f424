#include "daemon/service/diagnosis/parting.h"

#include "daemon/physics/api/soft.h"
#include "schemas/params.h"

#include <stdio.h>

typedef struct {
    BodyId id;
    Label body;
    char name[sizeof(Label) + 32]; // of its collider: the body's, if it has only one
    ColliderDef collider;
    uint32_t layer;
} Side;

static Side side_of(const Realm *realm, BodyId id, uint32_t index) {
    Side side = {id, label_of_body(realm, id), .collider = collider_default_def(NULL)};
    bool is_soft = body_is_soft(realm->world, id);
    if (!is_soft) side.collider = body_collider(realm->world, id, index);
    side.layer = side.collider.layer == LAYER_OF_BODY ? body_properties(realm->world, id).layer : side.collider.layer;
    if (is_soft || body_collider_count(realm->world, id) == 1)
        snprintf(side.name, sizeof side.name, "%s", side.body.string);
    else
        snprintf(side.name, sizeof side.name, "collider %u of %s", index, side.body.string);
    return side;
}

static Escaped entry_name(const Directory *directory, uint32_t index) {
    return name_escape(directory_name(directory, index));
}

static void describe_disabled(const Realm *realm, const Side *a, const Side *b, Wording *words) {
    const Side *side = body_state(realm->world, a->id).disabled || !a->collider.enabled ? a : b;
    if (body_state(realm->world, side->id).disabled)
        wording_add(words, "%s is disabled.", side->body.string);
    else
        wording_add(words, "%s%s is disabled.",
                    body_collider_count(realm->world, side->id) == 1 ? "the collider of " : "", side->name);
}

static void describe_groups(const Side *a, const Side *b, Wording *words) {
    const Side *picky = a->collider.filter & b->collider.groups ? b : a, *other = picky == a ? b : a;
    wording_add(words, "the filter of %s, %#x, has none of the groups of %s, %#x.", picky->name, picky->collider.filter,
                other->name, other->collider.groups);
}

static void describe_tags(const Realm *realm, const Side *a, const Side *b, Wording *words) {
    const Directory *tags = &realm->catalog.contact_tags;
    wording_add(words, "%s has the contact tag %s and %s has %s, and the rule for those is `%s`.", a->name,
                entry_name(tags, a->collider.tag).string, b->name, entry_name(tags, b->collider.tag).string,
                schema_contact_rule.choices[tag_rule(realm->world, a->collider.tag, b->collider.tag)]);
}

static void describe_sensor(const Side *a, const Side *b, const bool senses[2], Wording *words) {
    const Side *sensor = senses[0] ? a : b, *other = senses[0] ? b : a;
    if (!senses[0] && !senses[1])
        wording_add(words, "%s and %s are both sensors or liquids, which ignore each other.", a->name, b->name);
    else
        wording_add(words, "%s %s: it senses %s, and stops nothing.", sensor->name,
                    sensor->collider.sensor ? "is a sensor" : "has a liquid surface", other->name);
}

static void describe_types(const Realm *realm, const Side *a, const Side *b, Wording *words) {
    wording_add(words, "%s is %s and %s is %s, and only a dynamic body collides.", a->body.string,
                schema_body_type.choices[body_type(realm->world, a->id)], b->body.string,
                schema_body_type.choices[body_type(realm->world, b->id)]);
}

static void describe_rule(const Realm *realm, const Side *a, const Side *b, const ObstacleFinding *finding,
                          Wording *words) {
    const Directory *layers = &realm->catalog.layers;
    switch (finding->obstacle) {
    case OBSTACLE_DISABLED: describe_disabled(realm, a, b, words); break;
    case OBSTACLE_CHANNEL:
        wording_add(words, "%s is not in the `physics` channel.",
                    (a->collider.channels & CHANNEL_PHYSICS ? b : a)->name);
        break;
    case OBSTACLE_BOTH_MESHES:
        wording_add(words, "%s and %s are both meshes or heightfields, which never meet.", a->name, b->name);
        break;
    case OBSTACLE_LAYERS:
        wording_add(words, "%s is on the layer %s and %s is on %s, and those do not collide.", a->name,
                    entry_name(layers, a->layer).string, b->name, entry_name(layers, b->layer).string);
        break;
    case OBSTACLE_GROUPS: describe_groups(a, b, words); break;
    case OBSTACLE_JOINT:
        wording_add(words, "%s and %s are joined by %s, without `collide_connected`.", a->body.string, b->body.string,
                    label_of_joint(realm, finding->joint).string);
        break;
    case OBSTACLE_PAIR_BLOCK:
        wording_add(words, "%s and %s are a blocked pair.", a->body.string, b->body.string);
        break;
    case OBSTACLE_TAG: describe_tags(realm, a, b, words); break;
    case OBSTACLE_SENSOR: describe_sensor(a, b, finding->senses, words); break;
    case OBSTACLE_FOLLOWER:
        wording_add(words, "one of %s and %s follows the other, and a follower is not solid to what carries it.",
                    a->body.string, b->body.string);
        break;
    case OBSTACLE_GHOST:
        wording_add(words, "%s is a ghost, which is solid to nothing.",
                    (body_options(realm->world, a->id).ghost ? a : b)->body.string);
        break;
    case OBSTACLE_STEERED:
        wording_add(words,
                    "%s is a character, whose own sweeps keep it out of %s. It has contacts only with dynamic bodies.",
                    (body_options(realm->world, a->id).steered ? a : b)->body.string,
                    (body_options(realm->world, a->id).steered ? b : a)->body.string);
        break;
    default: describe_types(realm, a, b, words); break;
    }
}

static void describe_standing(const Realm *realm, const Side *a, const Side *b, const ObstacleFinding *finding,
                              Wording *words) {
    if (finding->obstacle == OBSTACLE_APART && (!a->collider.shape || !b->collider.shape)) {
        wording_add(words, "%s and %s are solid to each other, but did not touch in the last tick.", a->name, b->name);
        return;
    }
    const Side *mesh = a->collider.shape && a->collider.shape->mesh ? a : b, *convex = mesh == a ? b : a;
    const Side *gate = vec_is_zero(a->collider.one_way) ? b : a, *passer = gate == a ? b : a;
    switch (finding->obstacle) {
    case OBSTACLE_APART:
        wording_add(words, "%s and %s are solid to each other, but %s apart.", a->name, b->name,
                    label_of_amount(finding->distance, "m").string);
        if (finding->may_tunnel)
            wording_add(words, " At this speed they can pass through each other, unless one has `ccd`.");
        break;
    case OBSTACLE_MESH_BACK:
        wording_add(words,
                    "%s is at the back of %s, a mesh, which is solid only from the side on which its triangles run "
                    "counter-clockwise.",
                    convex->name, mesh->name);
        break;
    case OBSTACLE_LIQUID: wording_add(words, "%s meets only liquid triangles of %s.", convex->name, mesh->name); break;
    case OBSTACLE_ONE_WAY:
        wording_add(words, "%s is one-way, and lets %s pass: it came from another side, or was dropped through.",
                    gate->name, passer->name);
        break;
    case OBSTACLE_ASLEEP:
        wording_add(words,
                    "%s and %s touch, but neither has been awake since they met. They will collide once one wakes.",
                    a->name, b->name);
        break;
    case OBSTACLE_MAX_PAIRS:
        wording_add(words, "%s and %s met when the world had no room for their pair: `max_pairs` is %u.", a->name,
                    b->name, world_settings(realm->world)->max_pairs);
        break;
    default:
        wording_add(words, "%s and %s do collide: they are solid to each other, and touch.", a->name, b->name);
        break;
    }
}

void parting_describe(const Realm *realm, const BodyId bodies[2], const ObstacleFinding *finding, Wording *words) {
    if (finding->obstacle == OBSTACLE_NO_COLLIDERS) {
        BodyId bare = bodies[body_is_soft(realm->world, bodies[0]) || body_collider_count(realm->world, bodies[0]) > 0];
        wording_add(words, "%s has no colliders.", label_of_body(realm, bare).string);
        return;
    }
    Side a = side_of(realm, bodies[0], finding->colliders[0]), b = side_of(realm, bodies[1], finding->colliders[1]);
    (finding->obstacle < OBSTACLE_APART ? describe_rule : describe_standing)(realm, &a, &b, finding, words);
    if (finding->obstacle != OBSTACLE_APART && finding->obstacle != OBSTACLE_NONE && finding->distance > 0.001F &&
        isfinite(finding->distance))
        wording_add(words, " They are also %s apart.", label_of_amount(finding->distance, "m").string);
}
