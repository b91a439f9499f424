// The caches of joints: their impulses, and their trees.
//
// The solver trusts a tree's every index, so each is planted afresh, from the body that it was planted from before.
// Only an assembly that awaits a review takes the branches in the image, since nothing reads those before it has one.
#include "daemon/physics/image/parts.h"
#include "daemon/physics/world/stepper.h"

// One for each joint, by slot.
typedef struct {
    float state[8], efforts[16];
    float soft;
    Branch branch;
    bool in_tree;
} JointCache;

_Static_assert(sizeof(((Joint *)0)->state) == sizeof(float[8]) &&
                   sizeof(((JointAxes *)0)->efforts) == sizeof(float[16]),
               "a row holds all of both");

#define JOINT(member, ...) COLUMN(JointCache, #member, member, __VA_ARGS__)
#define BRANCH(member, ...) COLUMN(JointCache, #member, branch.member, __VA_ARGS__)
static const ColumnForm joint_columns[] = {
    JOINT(state, F32, ANY_FINITE),  JOINT(efforts, F32, ANY_FINITE), JOINT(soft, F32, RANGE(0, 1)),
    JOINT(in_tree, BOOL, ANY_FLAG), BRANCH(tree, U32, ANY_NUMBER),   BRANCH(size, U16, ANY_NUMBER),
    BRANCH(rank, U16, ANY_NUMBER),  BRANCH(parent, U16, ANY_NUMBER), BRANCH(child_is_a, BOOL, ANY_FLAG),
};
const TableForm joint_cache_table = {TABLE(JointCache, "joints", joint_columns, WORLD_MAX_JOINTS), .cache = true};

// The world's list of unreviewed bodies, and those in it that have not since been replaced.
static const TableForm unreviewed_table = {INDEX_LIST("unreviewed"), .cache = true};
static const TableForm due_table = {INDEX_LIST("reviews_due"), .cache = true};

void export_assemblies(const World *world, Image *image) {
    Array(JointCache) rows = {0};
    EACH_SLOT(index, &world->joint_slots) {
        const Joint *joint = joint_at(world, index);
        JointCache row = {.soft = joint->load.soft, .branch = joint->branch, .in_tree = joint->home.link.in_tree};
        memcpy(row.state, &joint->state, sizeof row.state);
        if (joint->axes) memcpy(row.efforts, joint_axes(world, joint)->efforts, sizeof row.efforts);
        array_push(&rows, row);
    }
    image_put_array(image, &joint_cache_table, &rows);
    IndexArray due = {0};
    for (uint32_t i = 0; i < world->unreviewed.count; i++)
        if (detail_at(world, world->unreviewed.items[i])->review == REVIEW_DUE) array_push(&due, i);
    image_put(image, &unreviewed_table, world->unreviewed.items, world->unreviewed.count);
    image_put_array(image, &due_table, &due);
}

static bool is_live_and_dynamic(const World *world, uint32_t body) {
    return slots_in_use(&world->body_slots, body) && body_is_dynamic(world, body);
}

static void plant_trees(World *world, const JointCache *rows) {
    while (world->unreviewed.count > 0) detail_at(world, array_pop(&world->unreviewed))->review = REVIEW_NONE;
    for (uint32_t i = 0; i < world->joint_slots.live; i++)
        if (is_live_and_dynamic(world, rows[i].branch.tree)) assembly_review(world, rows[i].branch.tree);
    EACH_SLOT(index, &world->joint_slots) {
        const Joint *joint = joint_at(world, index);
        if (joint->linked) assembly_review(world, link_dynamic_body(&joint->home.link));
    }
    // A review needs only a stepper's scratch.
    Stepper stepper = {0};
    assemblies_begin_tick(world, &stepper);
    array_free(&stepper.scratch);
    array_free(&stepper.ranked);
}

static bool import_reviews(const Import *import) {
    World *world = import->world;
    uint32_t count = 0, due_count = 0;
    const uint32_t *bodies = image_get(import->image, &unreviewed_table, &count);
    const uint32_t *due = image_get(import->image, &due_table, &due_count);
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i] >= world->details.count)
            return image_refuse(import->image, &unreviewed_table, i, "there is no such body");
        array_push(&world->unreviewed, bodies[i]);
    }
    for (uint32_t i = 0; i < due_count; i++) {
        if (due[i] >= count) return image_refuse(import->image, &due_table, i, "there is no such review");
        detail_at(world, bodies[due[i]])->review = REVIEW_DUE;
    }
    return image_is_sound(import->image);
}

// By body: whether the next tick reviews its assembly.
static const bool *find_unreviewed(const Import *import) {
    const World *world = import->world;
    bool *reached = image_allocate(import->image, world->bodies.count, sizeof *reached);
    uint32_t *queue = image_allocate(import->image, world->bodies.count, sizeof *queue), count = 0;
    EACH_SLOT(body, &world->body_slots) {
        reached[body] = body_is_dynamic(world, body) && detail_at(world, body)->review == REVIEW_DUE;
        if (reached[body]) queue[count++] = body;
    }
    for (uint32_t i = 0; i < count; i++) {
        GRAPH_EACH(end, &world->joint_graph, queue[i]) {
            uint32_t other = graph_across(&world->joint_graph, end);
            if (reached[other] || !body_is_dynamic(world, other)) continue;
            reached[other] = true;
            queue[count++] = other;
        }
    }
    return reached;
}

bool import_assemblies(const Import *import) {
    World *world = import->world;
    const JointCache *row = image_get_exactly(import->image, &joint_cache_table, world->joint_slots.live);
    if (!row) return false;
    plant_trees(world, row);
    if (!import_reviews(import)) return false;
    const bool *unreviewed = find_unreviewed(import);
    EACH_SLOT(index, &world->joint_slots) {
        Joint *joint = joint_at(world, index);
        memcpy(&joint->state, row->state, sizeof joint->state);
        if (joint->axes) memcpy(joint_axes(world, joint)->efforts, row->efforts, sizeof row->efforts);
        joint->load.soft = row->soft;
        if (joint->linked && unreviewed[link_dynamic_body(&joint->home.link)]) {
            joint->branch = row->branch;
            joint->home.link.in_tree = row->in_tree;
        }
        row++;
    }
    return true;
}
