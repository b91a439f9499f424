// A crowd comes out the same however it is cut into regions, and whatever team solves them.
#include "daemon/physics/world/stepper.h"
#include "tests/physics/lab.h"
#include "tests/worlds/crowd.h"

static Lab open_crowd(uint32_t threads, Simd simd) {
    Lab lab = lab_open_with(threads, simd);
    add_crowd(&lab, &(Random){99});
    return lab;
}

// What has been seen between two regions.
typedef struct {
    uint32_t link_kinds, joint_types; // a bit for each
    bool tree, serial, kinematic, bounce, broken;
} Seams;

static bool lie_apart(const World *world, uint32_t a, uint32_t b) {
    return node_at(world, a)->region != node_at(world, b)->region;
}

static bool rides_kinematic(const World *world, uint32_t body) {
    for (const Link *link = world->awake_links.items; link < world->awake_links.items + world->awake_links.count;
         link++)
        if (link->a == body && !link->b_is_dynamic && body_is_awake(world, link->b)) return true;
    return false;
}

static void survey_seams(const Lab *lab, Seams *seams) {
    const World *world = lab->world;
    for (uint32_t i = 0; i < world->awake_links.count; i++) {
        const Link *link = &world->awake_links.items[i];
        if (!link->a_is_dynamic || !link->b_is_dynamic || !lie_apart(world, link->a, link->b)) continue;
        seams->link_kinds |= 1U << link->kind;
        if (link->kind < LINK_CONTACT_4) seams->joint_types |= 1U << joint_at(world, link->record)->type;
        if (link->kind >= LINK_CONTACT_4) seams->bounce |= contact_at(world, link->record)->frame.restitution > 0;
        seams->tree |= link->in_tree;
        seams->serial |= link->colour == SERIAL_COLOUR;
        seams->kinematic = seams->kinematic || rides_kinematic(world, link->a);
    }
    for (const Event *event = lab->log->items; event < lab->log->items + lab->log->count; event++)
        if (event->type == EVENT_JOINT_BREAK)
            seams->broken |= lie_apart(world, body_slot(event->touch.a), body_slot(event->touch.b));
    lab->log->count = 0;
}

static uint32_t islands_in_crowd(const Lab *lab) {
    const IndexArray *portions = &lab->stepper->plan.island_portions;
    uint32_t count = 0;
    for (uint32_t i = 0; i < lab->world->awake_islands.count; i++) {
        uint32_t island = lab->world->awake_islands.items[i];
        count += island < portions->count && portions->items[island] == NONE;
    }
    return count;
}

TEST_ROUNDS(the_crowd_gets_regions_with_everything_on_their_seams, 3) {
    uint32_t threads = 2 + (uint32_t)_i, shared_ticks = 0;
    Lab lab = open_crowd(threads, simd_best());
    Seams seams = {0};
    for (uint32_t tick = 0; tick < CROWD_TICKS; tick++) {
        lab_run(&lab, 1);
        ck_assert_uint_eq(lab.stepper->plan.regions, threads);
        if (tick == 0) ck_assert_uint_eq(islands_in_crowd(&lab), 2);
        if (lab.stepper->plan.indivisible) continue;
        shared_ticks++;
        survey_seams(&lab, &seams);
    }
    ck_assert_uint_eq(shared_ticks, CROWD_SHARED_TICKS);
    uint32_t kinds = (1U << LINK_CONTACT_3) - 1 + (1U << LINK_CONTACT_1);
    ck_assert_uint_eq(seams.link_kinds & kinds, kinds);
    ck_assert_uint_eq(seams.joint_types, (1U << JOINT_TYPES) - 1);
    EXPECT(seams.tree);
    EXPECT(seams.serial);
    EXPECT(seams.kinematic);
    EXPECT(seams.bounce);
    EXPECT(seams.broken);
    lab_close(&lab);
}

typedef struct {
    uint32_t regions, members;
    bool scrambled; // bodies are given regions at random, so that nearly all are on a seam
} Sharing;

static void scramble_regions(World *world, Random *random, uint32_t regions) {
    for (uint32_t i = 0; i < world->awake_bodies.count; i++)
        node_at(world, world->awake_bodies.items[i])->region = (uint8_t)random_below(random, regions);
}

// Left alone, a team is whoever turns up, and so seldom larger than the machine has cores. This one has a pool of its
// own, all of which it waits for.
static void expect_hashes(Sharing sharing, Simd simd, const uint64_t right[CROWD_TICKS]) {
    Lab lab = open_crowd(sharing.regions, simd);
    Pool *pool = pool_create(sharing.members);
    Stepper *stepper = lab.stepper;
    team_destroy(stepper->team);
    stepper->team = team_create(pool);
    team_wait_for_all(stepper->team);
    Random random = {5};
    for (uint32_t tick = 0; tick < CROWD_TICKS; tick++) {
        if (sharing.scrambled) scramble_regions(lab.world, &random, sharing.regions);
        lab_run(&lab, 1);
        if (world_hash(lab.world) != right[tick])
            ck_abort_msg("%u members in %u regions differ at tick %u", sharing.members, sharing.regions, tick);
    }
    lab_close(&lab);
    pool_destroy(pool);
}

TEST(neither_the_cut_nor_the_team_can_change_a_bit) {
    static const Sharing sharings[] = {{2, 2, false}, {3, 3, false}, {4, 4, false},
                                       {4, 3, false}, {4, 1, false}, {3, 3, true}};
    uint64_t right[CROWD_TICKS];
    Lab lab = open_crowd(1, simd_best());
    for (uint32_t tick = 0; tick < CROWD_TICKS; tick++) {
        lab_run(&lab, 1);
        right[tick] = world_hash(lab.world);
    }
    lab_close(&lab);
    for (size_t i = 0; i < COUNT_OF(sharings); i++) expect_hashes(sharings[i], simd_best(), right);
    expect_hashes((Sharing){4, 2, true}, SIMD_SCALAR, right);
}
