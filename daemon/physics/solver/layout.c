// Lays a batch out for the kernels: a seat for each body, and a lane of a block for each link.
#include "daemon/physics/solver/batch.h"

// For each colour and kind, first a count of links and then the next free lane.
typedef uint32_t Tally[COLOURS][LINK_KINDS];

static uint32_t blocks_for(uint32_t count, uint32_t lanes) {
    return (count + lanes - 1) / lanes;
}

// How much of a batch's arrays its blocks have taken.
typedef struct {
    uint32_t lanes;
    size_t floats;
} Extent;

static void add_block(Batch *batch, const Kernels *kernels, Extent *extent, uint32_t kind) {
    array_push(&batch->blocks, (Block){.first_lane = extent->lanes, .kind = kind, .data = extent->floats});
    extent->lanes += kernels->lanes;
    extent->floats += kernels->link_floats[kind];
    batch->has_joints |= kind < LINK_CONTACT_4;
}

// Each kind of joint has blocks to itself. Contacts share them, those with the most points first.
static void add_colour(Batch *batch, Extent *extent, uint32_t tally[LINK_KINDS]) {
    uint32_t next_lane = extent->lanes, first_block = batch->blocks.count;
    for (uint32_t kind = 0; kind < LINK_KINDS; kind++) {
        if (kind <= LINK_CONTACT_4) next_lane = extent->lanes;
        uint32_t count = tally[kind];
        tally[kind] = next_lane;
        next_lane += count;
        while (extent->lanes < next_lane) add_block(batch, batch->kernels, extent, kind);
    }
    if (batch->blocks.count > first_block) batch->colour_ends[batch->colour_count++] = batch->blocks.count;
}

static uint32_t seat_of(Batch *batch, const Plan *plan, uint32_t body, bool dynamic) {
    if (dynamic) return plan->seats.items[body].seat;
    if (!body_is_awake(batch->world, body)) return STILL_SEAT;
    array_push(&batch->rows.bodies, body);
    return batch->rows.bodies.count - 1;
}

static void clear_indices(IndexArray *indices, uint32_t count) {
    array_resize(indices, count);
    if (count > 0) memset(indices->items, 0, count * sizeof *indices->items);
}

enum { RANK_BITS = 10, LANE_BITS = 64 - SLOT_BITS - RANK_BITS };

static uint64_t tree_key(const Branch *branch, uint32_t lane) {
    return ((uint64_t)branch->tree << RANK_BITS | branch->rank) << LANE_BITS | lane;
}

static void lay_out_trees(Batch *batch) {
    sort_keys(&batch->tree_keys, &batch->key_scratch);
    uint32_t lanes = batch->kernels->lanes, wide_lanes = batch->wide_blocks * lanes;
    batch->tree_links.count = batch->trees.count = 0;
    for (uint32_t i = 0; i < batch->tree_keys.count; i++) {
        uint32_t lane = (uint32_t)(batch->tree_keys.items[i] % (UINT64_C(1) << LANE_BITS));
        bool wide = lane < wide_lanes;
        const Block *block = &batch->blocks.items[wide ? lane / lanes : batch->wide_blocks + lane - wide_lanes];
        const Branch *branch = &joint_at(batch->world, batch->records.items[lane])->branch;
        if (branch->rank == 0) array_push(&batch->trees, i);
        array_push(&batch->tree_links,
                   (TreeLink){block->data + lane - block->first_lane, wide ? lanes : 1, lane, branch->size,
                              branch->parent, (uint8_t)block->kind, branch->child_is_a});
    }
}

static void lay_out_links(Batch *batch, const Plan *plan, const Portion *portion) {
    Tally tally = {0};
    uint32_t serial_count = 0, first = portion->first_link, end = first + portion->link_count;
    for (uint32_t i = first; i < end; i++) {
        const Link *link = &plan->links[i];
        ++*(link->colour == SERIAL_COLOUR ? &serial_count : &tally[link->colour][link->kind]);
    }

    Extent extent = {0};
    batch->blocks.count = batch->colour_count = 0;
    batch->has_joints = false;
    batch->tree_keys.count = 0;
    for (uint32_t colour = 0; colour < COLOURS; colour++) add_colour(batch, &extent, tally[colour]);
    batch->wide_blocks = batch->blocks.count;
    clear_indices(&batch->records, extent.lanes + serial_count);
    clear_indices(&batch->seats_a, extent.lanes + serial_count);
    clear_indices(&batch->seats_b, extent.lanes + serial_count);

    for (uint32_t i = first; i < end; i++) {
        const Link *link = &plan->links[i];
        uint32_t lane = link->colour == SERIAL_COLOUR ? extent.lanes : tally[link->colour][link->kind]++;
        if (link->colour == SERIAL_COLOUR) add_block(batch, &kernels_scalar, &extent, link->kind);
        batch->records.items[lane] = link->record;
        batch->seats_a.items[lane] = seat_of(batch, plan, link->a, link->a_is_dynamic);
        batch->seats_b.items[lane] = seat_of(batch, plan, link->b, link->b_is_dynamic);
        if (link->in_tree) array_push(&batch->tree_keys, tree_key(&joint_at(batch->world, link->record)->branch, lane));
    }
    array_resize(&batch->link_data, (uint32_t)extent.floats);
}

static void make_rows(Batch *batch) {
    uint32_t lanes = batch->kernels->lanes;
    batch->body_blocks = blocks_for(batch->rows.bodies.count - FIRST_SEAT, lanes);
    uint32_t seats = FIRST_SEAT + batch->body_blocks * lanes;
    while (batch->rows.bodies.count < seats) array_push(&batch->rows.bodies, 0);
    array_resize(&batch->body_data, (uint32_t)(batch->body_blocks * batch->kernels->body_floats));
    array_resize(&batch->rows.velocities, seats);
    array_resize(&batch->rows.travels, seats);
    array_resize(&batch->rows.poses, seats);
    array_resize(&batch->rows.masses, seats);
    clear_indices(&batch->rows.shaken, seats);
    batch->rows.velocities.items[STILL_SEAT] = batch->rows.travels.items[STILL_SEAT] = (MotionRow){0};
    batch->rows.poses.items[STILL_SEAT] = (PoseRow){.turn = QUAT_IDENTITY};
    batch->rows.masses.items[STILL_SEAT] = (MassRow){0};
}

void batch_lay_out(Batch *batch, const Plan *plan, const Portion *portion) {
    batch->first_seat = FIRST_SEAT;
    batch->dynamic_count = portion->body_count;
    array_resize(&batch->rows.bodies, FIRST_SEAT + portion->body_count);
    memcpy(batch->rows.bodies.items + FIRST_SEAT, plan->bodies.items + portion->first_body,
           portion->body_count * sizeof(uint32_t));
    lay_out_links(batch, plan, portion);
    lay_out_trees(batch);
    make_rows(batch);
}

void batch_free(Batch *batch) {
    array_free(&batch->rows.bodies);
    array_free(&batch->rows.velocities);
    array_free(&batch->rows.travels);
    array_free(&batch->rows.poses);
    array_free(&batch->rows.masses);
    array_free(&batch->rows.shaken);
    array_free(&batch->body_data);
    array_free(&batch->records);
    array_free(&batch->seats_a);
    array_free(&batch->seats_b);
    array_free(&batch->blocks);
    array_free(&batch->link_data);
    array_free(&batch->tree_links);
    array_free(&batch->trees);
    array_free(&batch->tree_keys);
    array_free(&batch->key_scratch);
}
