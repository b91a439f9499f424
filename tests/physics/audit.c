// Counts again, from the records, everything that the engine keeps up step by step.
#include "daemon/physics/world/world.h"
#include "tests/physics/lab.h"

typedef struct {
    uint64_t *colours;     // by body
    uint32_t *link_counts; // by island
    uint32_t awake_links;
} Recount;

static void audit_link_end(const World *world, Recount *recount, const Link *link, uint32_t body, bool dynamic) {
    EXPECT((body == 0 || slots_in_use(&world->body_slots, body)) && body_is_dynamic(world, body) == dynamic);
    if (!dynamic) return;
    EXPECT(node_at(world, body)->island == node_at(world, link_dynamic_body(link))->island);
    if (link->colour == SERIAL_COLOUR) return;
    EXPECT((recount->colours[body] >> link->colour & 1) == 0);
    recount->colours[body] |= UINT64_C(1) << link->colour;
}

static void audit_link(const World *world, Recount *recount, const LinkHome *home) {
    const Link *link = &home->link;
    audit_link_end(world, recount, link, link->a, link->a_is_dynamic);
    audit_link_end(world, recount, link, link->b, link->b_is_dynamic);
    recount->link_counts[node_at(world, link_dynamic_body(link))->island]++;
    EXPECT((home->awake != NONE) == body_is_awake(world, link_dynamic_body(link)));
    if (home->awake == NONE) return;
    recount->awake_links++;
    EXPECT(memcmp(&world->awake_links.items[home->awake], link, sizeof *link) == 0);
}

static void audit_pairs(const World *world, Recount *recount) {
    uint32_t awake = 0, contacts = 0;
    EACH_SLOT(index, &world->pair_slots) {
        const Pair *pair = pair_at(world, index);
        EXPECT(map_get(&world->pair_indices, pair_key(pair->collider_a, pair->collider_b)) == index);
        Relation relation =
            filter_judge(world, collider_at(world, pair->collider_a), collider_at(world, pair->collider_b));
        bool solid = relation == RELATION_SOLID, listed = pair->awake != NONE;
        bool moving = body_is_awake(world, pair->body_a) || body_is_awake(world, pair->body_b);
        EXPECT(relation != RELATION_NONE && relation == pair->relation && (solid || pair->first_contact == NONE));
        EXPECT(solid ? listed == moving : listed >= moving);
        EXPECT(!listed || (solid ? &world->awake_pairs : &world->awake_sensings)->items[pair->awake] == index);
        awake += pair->awake != NONE;
        EACH_CONTACT(contact, world, pair) {
            audit_link(world, recount, &contact_at(world, contact)->home);
            contacts++;
        }
    }
    EXPECT(awake == world->awake_pairs.count + world->awake_sensings.count && contacts == world->contact_slots.live);
    EXPECT(world->pair_indices.count == world->pair_slots.live);
}

static void audit_bonds(const World *world) {
    EACH_SLOT(index, &world->bonds.slots) {
        const Bond *bond = bond_at(world, index);
        EXPECT(slots_in_use(&world->body_slots, bond->a) && slots_in_use(&world->body_slots, bond->b));
        EXPECT(body_is_hub(world, bond->a) && bond_find(world, bond->a, bond->b, bond->sensor) == bond);
        if (bond->sensor == NONE && body_is_dynamic(world, bond->b))
            EXPECT(node_at(world, bond->a)->island == node_at(world, bond->b)->island);
    }
}

static void audit_islands(const World *world, const Recount *recount) {
    uint32_t awake_bodies = 0, awake_islands = 0;
    EACH_SLOT(index, &world->island_slots) {
        const Island *island = island_at(world, index);
        uint32_t count = 0;
        for (uint32_t body = island->first_body; body != NONE; body = node_at(world, body)->next, count++) {
            const BodyNode *node = node_at(world, body);
            EXPECT(node->island == index && node->colours == recount->colours[body]);
            EXPECT(island->awake == NONE ? node->awake == NONE : world->awake_bodies.items[node->awake] == body);
        }
        EXPECT(count > 0 && count == island->body_count && island->link_count == recount->link_counts[index]);
        EXPECT(island->awake == NONE || world->awake_islands.items[island->awake] == index);
        awake_islands += island->awake != NONE;
        awake_bodies += island->awake != NONE ? count : 0;
    }
    EXPECT(awake_bodies == world->awake_bodies.count && awake_islands == world->awake_islands.count);
}

// Every collider is inside its bounds, and every overlap that could matter has a pair or is about to get one.
static void audit_collider(const World *world, uint32_t index, IndexArray *found) {
    const Collider *collider = collider_at(world, index);
    if (!collider_in_tree(world, collider)) return;
    const Body *body = body_at(world, collider->body);
    Pose pose = collider_pose_from(collider, body, (Position){0, 0, 0});
    const Shape *shape = collider_shape(world, collider);
    float rounding = 1e-6F * (vec_length(pose.position) + vec_length(shape->centroid)); // these two are added in floats
    EXPECT(bounds_contain(bounds_grow(collider->bounds, rounding), shape_bounds(shape, pose)));
    if (collider->moved || !body_is_dynamic(world, collider->body) || !body_is_awake(world, collider->body)) return;
    found->count = 0;
    for (int type = 0; type < BODY_TYPES; type++) tree_search(world->trees[type], collider->bounds, found);
    EXPECT(found->count > 0);
    for (uint32_t i = 0; i < found->count; i++) {
        const Collider *other = collider_at(world, found->items[i]);
        bool paired = map_get(&world->pair_indices, pair_key(index, found->items[i])) != NONE;
        EXPECT(paired || other->moved || world->pairs_refused > 0 ||
               filter_judge(world, collider, other) == RELATION_NONE);
    }
}

static void audit_tallies(const World *world) {
    uint32_t belts = 0, ccd_users = 0, sensings = 0, lifetimes = 0;
    EACH_SLOT(index, &world->collider_slots) {
        const Collider *collider = collider_at(world, index);
        belts += collider->is_belt;
        sensings += collider->sensor;
        ccd_users += collider_in_tree(world, collider) && collider_shape(world, collider)->mesh &&
                     node_at(world, collider->body)->type == BODY_KINEMATIC;
    }
    EACH_SLOT(body, &world->body_slots) {
        const BodyDetail *detail = detail_at(world, body);
        ccd_users += detail->options.ccd;
        lifetimes += detail->lifetime != NONE;
        EXPECT(detail->lifetime == NONE || world->lifetimes.items[detail->lifetime].body == body);
    }
    EXPECT(belts == world->belts && ccd_users == world->ccd_users && lifetimes == world->lifetimes.count);
    EXPECT(sensings <= world->sensings && sensings == world->sensors);
    EACH_SLOT(index, &world->encounter_slots) {
        const Touch *touch = &world->encounters.items[index].touch;
        EXPECT(body_exists(world, touch->a) && body_exists(world, touch->b));
    }
}

// Every follower is kinematic, has its leaders, and is in place.
static void audit_followers(const World *world) {
    EACH_SLOT(index, &world->follows.slots) {
        const Follow *follow = &world->follows.records.items[index];
        const FollowDef *def = &follow->def;
        EXPECT(detail_at(world, follow->body)->follow == index &&
               detail_at(world, follow->body)->type == BODY_KINEMATIC);
        EXPECT(!def->position_leader || body_exists(world, def->position_leader));
        EXPECT(def->rotation_leader ? body_exists(world, def->rotation_leader) : def->position_leader != 0);
        if (!def->position_leader || node_at(world, follow->body)->disabled) continue;
        BodyState leader = body_state(world, def->position_leader);
        // Both sides are floats, which a long offset rounds by more.
        double tolerance = fmax(1e-5, 1e-6 * vec_length(def->offset));
        EXPECT_VEC_NEAR(position_sub(body_at(world, follow->body)->position, leader.position),
                        def->world_offset ? def->offset : quat_rotate(leader.rotation, def->offset), tolerance);
    }
}

static void audit_totals(const World *world) {
    WorldTotals totals = world_totals(world);
    EACH_SLOT(index, &world->body_slots) {
        BodyState state = body_state(world, slots_id(&world->body_slots, index));
        totals.of_type[body_type(world, state.id)]--;
        totals.asleep -= state.asleep;
        totals.disabled -= state.disabled;
    }
    EXPECT(totals.asleep == 0 && totals.disabled == 0);
    for (int type = 0; type < BODY_TYPES; type++) EXPECT(totals.of_type[type] == 0);
}

void audit_records(const World *world) {
    audit_totals(world);
    audit_tallies(world);
    Recount recount = {calloc(world->bodies.count + 1, sizeof(uint64_t)),
                       calloc(world->islands.count + 1, sizeof(uint32_t)), 0};
    audit_pairs(world, &recount);
    EACH_SLOT(index, &world->joint_slots) {
        const Joint *joint = joint_at(world, index);
        bool enabled = !node_at(world, joint->a)->disabled && !node_at(world, joint->b)->disabled;
        EXPECT(joint->linked == (enabled && (body_is_dynamic(world, joint->a) || body_is_dynamic(world, joint->b))));
        if (joint->linked) audit_link(world, &recount, &joint->home);
    }
    EACH_SLOT(index, &world->wheel_slots) {
        const Wheel *wheel = wheel_at(world, index);
        EXPECT(wheel_of(world, wheel->body) == wheel && detail_at(world, wheel->body)->follow);
        EXPECT(wheel->linked == (body_is_dynamic(world, wheel->chassis) && !node_at(world, wheel->body)->disabled));
        if (wheel->linked) audit_link(world, &recount, &wheel->home);
    }
    EXPECT(recount.awake_links == world->awake_links.count);
    audit_bonds(world);
    audit_islands(world, &recount);
    free(recount.colours);
    free(recount.link_counts);
}

void audit_world(const World *world) {
    audit_followers(world);
    audit_records(world);
    IndexArray found = {0};
    EACH_SLOT(index, &world->collider_slots) audit_collider(world, index, &found);
    array_free(&found);
}

static bool is_sensed(const World *world, uint32_t sensor, uint32_t body) {
    GRAPH_EACH_BETWEEN(end, &world->encounter_graph, collider_at(world, sensor)->body, body) {
        if (world->encounters.items[graph_edge(end)].sensor == sensor) return true;
    }
    return false;
}

static void audit_sensing(const World *world, uint32_t sensor, uint32_t other) {
    const Collider *a = collider_at(world, sensor), *b = collider_at(world, other);
    if (!bounds_overlap(a->bounds, b->bounds) || filter_judge(world, a, b) != RELATION_A_SENSES) return;
    if (collider_shape(world, a)->mesh) return;
    Pair pair = {.body_a = a->body, .body_b = b->body, .collider_a = sensor, .collider_b = other};
    Meeting meeting;
    pair_meet(world, &pair, CONTACT_MARGIN, 0, false, &meeting);
    float separation = INFINITY;
    for (uint32_t i = 0; i < meeting.count; i++)
        separation = float_min(separation, manifold_deepest(&meeting.manifolds[i])->separation);
    // A body that has just been frozen has yet to find its pairs.
    if (separation < -2 * TOUCH_GAP) EXPECT(a->moved || b->moved || is_sensed(world, sensor, b->body));
    uint32_t index = map_get(&world->pair_indices, pair_key(sensor, other));
    if (separation > CONTACT_MARGIN && index != NONE)
        EXPECT(!pair_at(world, index)->met || pair_at(world, index)->due < 0);
}

void audit_sensors(const World *world) {
    EACH_SLOT(sensor, &world->collider_slots) {
        EACH_SLOT(other, &world->collider_slots) audit_sensing(world, sensor, other);
    }
}
