// Finds the colliders that a soft body may meet in this tick, and its particles' planes on the convex ones.
#include "daemon/base/turn.h"
#include "daemon/physics/soft/touch.h"

// m: a particle that is not heading for a collider gets a plane this near it, and as much further as anything moves.
#define LEAST_MARGIN 0.01F

// Particles that push a proxy at once, each as if it were fixed, may together overshoot by this share.
#define MOST_OVERSHOOT 0.25F

// Of a shape's inner radius: a ball that is clear of whatever the shape itself rests on.
#define CORE_SHARE 0.9F

// Of the bodies that are jointed to those of one-way attachments, the nearest so many feel no contacts.
enum { MOST_UNFELT = 128 };

Collider soft_collider(const World *world, const Soft *soft) {
    ColliderDef plain = collider_default_def(NULL);
    return (Collider){.body = soft->body,
                      .groups = plain.groups,
                      .filter = plain.filter,
                      .surface = (uint16_t)soft->material.surface,
                      .layer = (uint8_t)detail_at(world, soft->body)->layer,
                      .channels = CHANNEL_ALL,
                      .enabled = true};
}

Motion body_way(const World *world, const TouchStage *stage, uint32_t body) {
    const Start *start = body_start(stage, body);
    if (!start) return (Motion){0};
    const Body *now = body_at(world, body);
    return (Motion){position_sub(body_centre(now), start->centre),
                    quat_to_turn(quat_multiply(now->attitude.rotation, quat_inverse(start->rotation)))};
}

void contacts_begin(const Finder *finder, Soft *soft) {
    const World *world = finder->world;
    Contacts *contacts = finder->contacts;
    float seconds = contacts->seconds = 1 / world->settings.tick_rate;
    contacts->soft = soft;
    contacts->origin = soft->origin;
    contacts->fall =
        vec_scale(world->settings.gravity, body_at(world, soft->body)->load.gravity_scale * seconds * seconds / 2);
    contacts->targets.count = contacts->blocks.count = contacts->rows.count = contacts->own_proxies.count = 0;
    contacts->unfelt.count = 0;
    float squared = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        squared = float_max(vec_length_squared(soft->particles.items[i].velocity), squared);
    contacts->travel = sqrtf(squared) * seconds + vec_length(contacts->fall);
    // Pins and attachments may be about to drag it faster than it moves now.
    for (const SoftPin *pin = soft->pins.items; pin < array_end(&soft->pins); pin++) {
        if (pin->seconds <= 0) continue;
        float way = vec_length(position_sub(pin->target, pin->position));
        contacts->travel = float_max(contacts->travel, way * float_min(seconds / (float)pin->seconds, 1));
    }
    for (uint32_t i = 0; i < soft->attachments.count; i++) {
        const Attachment *attachment = &soft->attachments.items[i];
        if (attachment->stiffness > 0) continue;
        Grip grip = grip_of(world, finder->stage, soft, attachment);
        contacts->travel = float_max(contacts->travel, vec_length(vec_sub(grip.to, grip.from)));
    }
    contacts->reach = bounds_grow(soft->bounds, soft->material.radius + LEAST_MARGIN + contacts->travel);
}

static bool is_unfelt(const Contacts *contacts, uint32_t body) {
    for (uint32_t i = 0; i < contacts->unfelt.count; i++)
        if (contacts->unfelt.items[i] == body) return true;
    return false;
}

static void add_unfelt(const World *world, Contacts *contacts, uint32_t body) {
    if (body_is_dynamic(world, body) && contacts->unfelt.count < MOST_UNFELT && !is_unfelt(contacts, body))
        array_push(&contacts->unfelt, body);
}

static void find_unfelt(const World *world, Contacts *contacts) {
    const Soft *soft = contacts->soft;
    for (uint32_t i = 0; i < soft->attachments.count; i++)
        if (soft->attachments.items[i].one_way) add_unfelt(world, contacts, soft->attachments.items[i].body);
    for (uint32_t i = 0; i < contacts->unfelt.count; i++) {
        GRAPH_EACH(end, &world->joint_graph, contacts->unfelt.items[i])
            add_unfelt(world, contacts, graph_across(&world->joint_graph, end));
    }
}

static bool is_light(const World *world, const Soft *soft, uint32_t index) {
    // The heaviest particles of a fabric have about twice the mean.
    float particle = 2 * soft->mass / (float)soft->fabric->particle_count;
    return greatest_yield(body_at(world, index)) * particle * MOST_LANES > MOST_OVERSHOOT;
}

bool contacts_add_target(const Finder *finder, uint32_t index) {
    const World *world = finder->world;
    Contacts *contacts = finder->contacts;
    const Soft *soft = contacts->soft;
    const Collider *collider = collider_at(world, index);
    const Body *body = body_at(world, collider->body);
    Motion way = body_way(world, finder->stage, collider->body);
    float turned = vec_length(way.angular) * body->turn_reach;
    Pose pose = collider_pose_from(collider, body, soft->origin);
    Bounds bounds = shape_bounds(collider_shape(world, collider), pose);
    bounds = bounds_union(bounds, (Bounds){vec_sub(bounds.low, way.linear), vec_sub(bounds.high, way.linear)});
    if (!bounds_overlap(bounds_grow(bounds, turned), contacts->reach)) return false;
    bool yields = body_yields(world, collider->body) && !is_unfelt(contacts, collider->body);
    float loan = yields ? loan_from(world, soft, collider->body) : 0;
    const ColliderDetail *detail = collider_detail(world, collider);
    array_push(&contacts->targets,
               (Target){.collider = index,
                        .body = collider->body,
                        .proxy = NONE,
                        .pose = pose,
                        .centre = position_sub(body_centre(body), soft->origin),
                        .way = way,
                        .belt = quat_rotate(body->attitude.rotation, detail->surface_velocity),
                        .one_way = vec_normalize(quat_rotate(body->attitude.rotation, detail->one_way)),
                        .margin = LEAST_MARGIN + contacts->travel + vec_length(way.linear) + turned,
                        .yields = yields,
                        .light = loan > 0 || (yields && is_light(world, soft, collider->body)),
                        .loan = loan / (float)detail_at(world, collider->body)->collider_count});
    return true;
}

void mix_frictions(const Finder *finder, uint32_t surface, float *friction, float *static_friction) {
    const Surface *a = &finder->world->surfaces.items[finder->contacts->soft->material.surface];
    const Surface *b = &finder->world->surfaces.items[surface];
    *friction = (a->friction + b->friction) / 2;
    *static_friction = (float_max(a->static_friction, a->friction) + float_max(b->static_friction, b->friction)) / 2;
}

static void add_rows_of_block(Contacts *contacts, const PlaneBlock *block) {
    EACH_LANE(lane, block->used) {
        array_push(&contacts->rows, (PlaneRow){.particles = {block->first + lane},
                                               .count = 1,
                                               .target = block->target,
                                               .surface = block->surfaces[lane],
                                               .weights = {1},
                                               .normal = lane_vec(block->normal, lane),
                                               .arm = lane_vec(block->arm, lane),
                                               .velocity = lane_vec(block->velocity, lane),
                                               .level = block->level[lane],
                                               .rise = block->rise[lane],
                                               .friction = block->friction[lane],
                                               .static_friction = block->static_friction[lane],
                                               .approach = block->approach[lane]});
    }
}

void contacts_add_block(const Finder *finder, uint32_t first, const Sighting *sightings, const uint16_t *surfaces) {
    Contacts *contacts = finder->contacts;
    Target *target = last_target(contacts);
    array_reserve(&contacts->blocks, contacts->blocks.count + 1);
    PlaneBlock *block = &contacts->blocks.items[contacts->blocks.count];
    block->first = first;
    block->target = contacts->targets.count - 1;
    finder->kernels->lay(contacts, target, sightings, block);
    // Spare particles count as FAR_OFF, which the margin of a body at an absurd speed can exceed.
    uint32_t real = contacts->soft->fabric->particle_count - first;
    EACH_LANE(lane, contacts->soft->attachments.count > 0 || real < MOST_LANES ? block->used : 0) {
        if (lane < real && !particle_is_held_fast(contacts->soft, first + lane)) continue;
        block->used &= ~(1U << lane);
        block->level[lane] = -FAR_OFF;
    }
    if (block->used == 0) return;
    target->near = true;
    uint16_t surface = collider_at(finder->world, target->collider)->surface;
    float friction = 0, static_friction = 0;
    for (uint32_t lane = 0; lane < MOST_LANES; lane++) {
        if (surfaces) surface = surfaces[lane];
        if (surfaces || lane == 0) mix_frictions(finder, surface, &friction, &static_friction);
        block->surfaces[lane] = surface;
        block->friction[lane] = friction;
        block->static_friction[lane] = static_friction;
    }
    if (target->light) {
        add_rows_of_block(contacts, block);
    } else {
        contacts->blocks.count++;
    }
}

// Whether an edge whose ends keep their radius from the shape could come too near it.
static bool may_bulge(const Shape *shape, const Soft *soft) {
    if (shape->radius == 0) return true;
    // The middle of a triangle with sides l lies l² / 6 R under a ball through its corners. Edges are allowed to
    // stretch.
    float length = 1.25F * soft->fabric->longest_edge, radius = soft->material.radius;
    return length * length > 6 * (shape->radius + radius) * (1 - SPAN_CLEARANCE) * radius;
}

static void convex_meet(const Finder *finder, const Shape *shape) {
    const Contacts *contacts = finder->contacts;
    const Soft *soft = contacts->soft;
    const Target *target = last_target(contacts);
    Solid solid = {.shape = shape, .pose = target->pose, .way = target->way, .centre = target->centre};
    // A ball's spin does not move its surface.
    if (shape->type == SHAPE_SPHERE)
        solid.way = (Motion){.linear = motion_at(target->way, vec_sub(target->pose.position, target->centre))};
    float within = soft->material.radius + target->margin;
    for (uint32_t first = 0; first < soft->fabric->particle_count; first += MOST_LANES) {
        Sighting *sightings = finder->scratch->sightings.items + first;
        if (finder->kernels->sight(contacts, &solid, first, within, sightings))
            contacts_add_block(finder, first, sightings, NULL);
    }
    if (may_bulge(shape, soft)) spans_meet(finder, &solid, BOUNDS_EMPTY);
    if (!target->yields || shape->type == SHAPE_SPHERE || !fits_between(shape, soft)) return;
    // A small body can tumble off the corner that has a plane within the tick. The ball inside it cannot.
    Vec3 centroid = pose_apply(target->pose, shape->centroid);
    Solid core = {.shape = &(Shape){.type = SHAPE_SPHERE, .radius = CORE_SHARE * shape->inner_radius},
                  .pose = {centroid, QUAT_IDENTITY},
                  .way.linear = motion_at(target->way, vec_sub(centroid, target->centre))};
    spans_meet(finder, &core, BOUNDS_EMPTY);
}

void contacts_meet_target(const Finder *finder) {
    const Shape *shape =
        collider_shape(finder->world, collider_at(finder->world, last_target(finder->contacts)->collider));
    array_resize(&finder->scratch->sightings, finder->contacts->soft->particles.count);
    if (shape->mesh) {
        mesh_meet(finder);
    } else {
        convex_meet(finder, shape);
    }
}

// A particle meets the planes of what cannot yield last, so those have the last word.
void contacts_find(const Finder *finder, Soft *soft) {
    const World *world = finder->world;
    Contacts *contacts = finder->contacts;
    KeyArray *keys = &finder->scratch->keys;
    contacts_begin(finder, soft);
    find_unfelt(world, contacts);
    Collider own = soft_collider(world, soft);
    keys->count = 0;
    for (int type = 0; type < BODY_TYPES; type++) {
        Bounds reach = bounds_grow(contacts->reach, 2 * finder->stage->fastest);
        finder->found->count = 0;
        tree_search(world->trees[type], bounds_at(reach, soft->origin), finder->found);
        for (uint32_t i = 0; i < finder->found->count; i++) {
            uint32_t collider = finder->found->items[i];
            if (filter_judge(world, &own, collider_at(world, collider)) == RELATION_SOLID)
                array_push(keys, (uint64_t)(BODY_DYNAMIC - type) << 32 | collider);
        }
    }
    sort_keys(keys, &finder->scratch->key_scratch);
    for (uint32_t i = 0; i < keys->count; i++) {
        if (!contacts_add_target(finder, (uint32_t)keys->items[i])) continue;
        contacts_meet_target(finder);
        const Target *target = last_target(contacts);
        contacts->targets.count -= !target->near;
        if (!target->near) continue;
        // What it strikes may spring off at twice its speed, and a cell that it crushes may snap through.
        bool crushes = target->loan > 0 && soft->fabric->kind == FABRIC_SOLID;
        float added =
            2 * vec_length(target->way.linear) + (crushes ? soft->fabric->longest_edge : 0) - contacts->travel;
        if (added > 0) contacts->travel += added, contacts->reach = bounds_grow(contacts->reach, added);
    }
}
