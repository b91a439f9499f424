// Lays a batch out for the kernels: a seat for each body, and a lane of a block for each link.
#include "daemon/physics/world/stepper.h"

// Seats

// A cache line holds two rows of a kind, and sixteen indices.
enum { SEATS_ON_A_LINE = 2, SEATS_APART = 32 };

static uint32_t round_up(uint32_t count, uint32_t unit) {
    return (count + unit - 1) / unit * unit;
}

uint32_t seats_needed(const World *world, const Plan *plan, uint32_t lanes, uint32_t first, uint32_t end) {
    uint32_t seats = 0;
    for (uint32_t portion = first; portion < end; portion++) {
        uint32_t bodies = deal_count(&plan->bodies, portion, portion + 1);
        uint32_t copies = world->moving_kinematics.count > 0 ? deal_count(&plan->links, portion, portion + 1) : 0;
        uint32_t gaps = (portion < plan->regions ? bodies : 0) + 2 * lanes;
        seats += round_up(bodies + copies + gaps, SEATS_APART);
    }
    return seats;
}

void rows_reserve(Rows *rows, uint32_t seats) {
    array_reserve(&rows->bodies, FIRST_SEAT + seats);
    array_reserve(&rows->velocities, FIRST_SEAT + seats);
    array_reserve(&rows->travels, FIRST_SEAT + seats);
    array_reserve(&rows->poses, FIRST_SEAT + seats);
    array_reserve(&rows->masses, FIRST_SEAT + seats);
    array_reserve(&rows->shaken, FIRST_SEAT + seats);
    array_reserve(&rows->wedgings, FIRST_SEAT + seats);
    array_reserve(&rows->shafts, FIRST_SEAT + seats);
    rows->shafts.items[STILL_SEAT] = (ShaftRow){0};
    rows->bodies.items[STILL_SEAT] = rows->shaken.items[STILL_SEAT] = 0;
    rows->velocities.items[STILL_SEAT] = rows->travels.items[STILL_SEAT] = (MotionRow){0};
    rows->poses.items[STILL_SEAT] = (PoseRow){.turn = QUAT_IDENTITY};
    rows->masses.items[STILL_SEAT] = (MassRow){0};
}

void rows_free(Rows *rows) {
    array_free(&rows->bodies);
    array_free(&rows->velocities);
    array_free(&rows->travels);
    array_free(&rows->poses);
    array_free(&rows->masses);
    array_free(&rows->shaken);
    array_free(&rows->wedgings);
    array_free(&rows->shafts);
}

static uint32_t take_seat(Batch *batch, uint32_t body) {
    batch->rows.bodies.items[batch->end_seat] = body;
    batch->rows.shaken.items[batch->end_seat] = 0;
    batch->rows.wedgings.items[batch->end_seat] = (Wedging){0};
    return batch->end_seat++;
}

static void fill_seats(Batch *batch, uint32_t unit) {
    while ((batch->end_seat - batch->first_seat) % unit != 0) take_seat(batch, 0);
}

// A line of seats that is written only when it changes stays in every core's cache.
static void seat_in_crowd(Batch *batch, Plan *plan, uint32_t body) {
    uint32_t seat = take_seat(batch, body);
    if (plan->seats.items[body] != seat) plan->seats.items[body] = seat;
}

// Leaves the others in `picked`.
static void seat_seam_bodies(Batch *batch, Plan *plan, IndexArray *picked) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < picked->count; i++) {
        uint32_t body = batch->world->awake_bodies.items[picked->items[i]];
        if (!atomic_load_explicit(&plan->on_seam.items[body], memory_order_relaxed)) {
            picked->items[others++] = picked->items[i];
            continue;
        }
        atomic_store_explicit(&plan->on_seam.items[body], false, memory_order_relaxed);
        seat_in_crowd(batch, plan, body);
        fill_seats(batch, SEATS_ON_A_LINE);
    }
    picked->count = others;
    fill_seats(batch, batch->kernels->lanes);
}

// Such a part is its batch's only one.
static bool is_in_crowd(const BatchPart *part) {
    return part->first < part->plan->regions;
}

void batch_seat_bodies(Batch *batch) {
    batch->end_seat = batch->inner_seat = batch->first_seat;
    for (BatchPart *part = batch->parts; part < batch->parts + batch->part_count; part++) {
        Plan *plan = part->plan;
        IndexArray *picked = &part->worker->picked;
        bool crowded = is_in_crowd(part);
        uint32_t first = batch->end_seat;
        deal_take(&plan->bodies, part->first, part->end, picked);
        if (crowded) {
            seat_seam_bodies(batch, plan, picked);
            batch->inner_seat = batch->end_seat;
        }
        for (uint32_t i = 0; i < picked->count; i++) {
            uint32_t body = part->world->awake_bodies.items[picked->items[i]];
            if (crowded) {
                seat_in_crowd(batch, plan, body);
            } else {
                plan->seats.items[body] = take_seat(batch, body);
            }
        }
        part->end_seat = batch->end_seat;
        if (part->world->wheel_slots.live > 0)
            memset(batch->rows.shafts.items + first, 0, (batch->end_seat - first) * sizeof(ShaftRow));
    }
    batch->kinematic_seat = batch->end_seat;
}

static uint32_t seat_of(Batch *batch, const BatchPart *part, uint32_t body, bool dynamic) {
    if (dynamic) return part->plan->seats.items[body];
    return body_is_awake(part->world, body) ? take_seat(batch, body) : STILL_SEAT;
}

// Lanes

// For each colour's inner links and its links on a seam, by kind: first a count, and then the next free lane.
typedef uint32_t Tally[COLOURS][2][LINK_KINDS];

// How much of a batch's arrays its links have taken.
typedef struct {
    uint32_t lanes, tree_members;
    size_t floats;
} Extent;

static void add_block(Batch *batch, const Kernels *kernels, Extent *extent, uint32_t kind) {
    array_push(&batch->blocks, (Block){.first_lane = extent->lanes, .kind = (uint16_t)kind, .data = extent->floats});
    extent->lanes += kernels->lanes;
    extent->floats += kernels->link_floats[kind];
    batch->has_joints |= kind < LINK_CONTACT_4;
    batch->has_contacts |= kind >= LINK_CONTACT_4;
}

// Wheels and each kind of joint have blocks to themselves. Contacts share them, those with the most points first.
static void add_blocks(Batch *batch, Extent *extent, uint32_t tally[LINK_KINDS]) {
    uint32_t next_lane = extent->lanes;
    for (uint32_t kind = 0; kind < LINK_KINDS; kind++) {
        if (kind <= LINK_CONTACT_4 || kind == LINK_WHEEL) next_lane = extent->lanes;
        uint32_t count = tally[kind];
        tally[kind] = next_lane;
        next_lane += count;
        while (extent->lanes < next_lane) add_block(batch, batch->kernels, extent, kind);
    }
}

static Extent add_colours(Batch *batch, Tally tally) {
    Extent extent = {0};
    batch->blocks.count = 0;
    batch->has_joints = batch->has_contacts = false;
    batch->seam_colours = 0;
    for (uint64_t left = batch->colours; left != 0; left &= left - 1) {
        uint32_t colour = (uint32_t)__builtin_ctzll(left), before = batch->blocks.count;
        add_blocks(batch, &extent, tally[colour][true]);
        batch->seam_colours |= (uint64_t)(batch->blocks.count > before) << colour;
        batch->colour_ends[colour].seam = batch->blocks.count;
        add_blocks(batch, &extent, tally[colour][false]);
        batch->colour_ends[colour].inner = batch->blocks.count;
    }
    batch->wide_blocks = batch->blocks.count;
    return extent;
}

static void clear_indices(IndexArray *indices, uint32_t count) {
    array_resize(indices, count);
    if (count > 0) memset(indices->items, 0, count * sizeof *indices->items);
}

// A link's place in `picked` has this added while it is known to be on a seam.
#define ON_SEAM 0x80000000U

static bool is_on_seam(const Batch *batch, const Plan *plan, const Link *link) {
    uint32_t a = link_dynamic_body(link), b = link->b_is_dynamic ? link->b : a;
    uint32_t inner = batch->kinematic_seat - batch->inner_seat;
    return (plan->seats.items[a] - batch->inner_seat >= inner) | (plan->seats.items[b] - batch->inner_seat >= inner);
}

static size_t body_floats(const Batch *batch) {
    return whole_lines(batch_blocks_to(batch, batch->end_seat) * batch->kernels->body_floats);
}

// Returns how many of its links are serial.
static uint32_t count_links(Batch *batch, const BatchPart *part, Tally tally) {
    deal_take(&part->plan->links, part->first, part->end, &part->worker->picked);
    const Link *links = part->world->awake_links.items;
    uint32_t *picked = part->worker->picked.items;
    uint32_t count = part->worker->picked.count, serial_count = 0;
    bool has_seams = is_in_crowd(part);
    uint64_t colours = batch->colours;
    for (uint32_t i = 0; i < count; i++) {
        const Link *link = &links[picked[i]];
        bool on_seam = has_seams && link->colour != SERIAL_COLOUR && is_on_seam(batch, part->plan, link);
        if (link->in_tree) trees_add_joint(batch, part, link, on_seam);
        if (link->colour == SERIAL_COLOUR) {
            serial_count++;
            continue;
        }
        if (!(colours >> link->colour & 1)) memset(tally[link->colour], 0, sizeof tally[0]);
        colours |= UINT64_C(1) << link->colour;
        picked[i] += on_seam ? ON_SEAM : 0;
        tally[link->colour][on_seam][link->kind] += !link->in_tree;
    }
    batch->colours = colours;
    return serial_count;
}

static uint32_t *tally_of_tree_link(Tally tally, const TreeLink *link) {
    return &tally[link->form.colour][link->on_seam][link->form.kind];
}

static void count_tree_links(const Batch *batch, Tally tally) {
    for (uint32_t i = 0; i < batch->tree_links.count; i++) {
        const TreeLink *link = &batch->tree_links.items[i];
        if (link->form.colour == SERIAL_COLOUR) continue;
        *tally_of_tree_link(tally, link) += link->shared ? batch->kernels->lanes : 1;
    }
}

// They are the first of their kinds, and so begin where blocks do.
static void place_shared_tree_links(Batch *batch, Tally tally) {
    for (uint32_t i = 0; i < batch->tree_links.count; i++) {
        TreeLink *link = &batch->tree_links.items[i];
        if (!link->shared) continue;
        link->lane = *tally_of_tree_link(tally, link);
        *tally_of_tree_link(tally, link) += batch->kernels->lanes;
    }
}

static inline uint32_t take_lane(Batch *batch, const Link *link, bool on_seam, Tally tally, Extent *extent) {
    if (link->colour != SERIAL_COLOUR) return tally[link->colour][on_seam][link->kind]++;
    add_block(batch, &kernels_scalar, extent, link->kind);
    return extent->lanes - 1;
}

static uint32_t take_tree_lane(Batch *batch, const Link *link, Tally tally, Extent *extent) {
    const TreeMember *member = &batch->tree_members.items[extent->tree_members++];
    TreeLink *tree_link = &batch->tree_links.items[member->link];
    if (!tree_link->shared) tree_link->lane = take_lane(batch, link, member->on_seam, tally, extent);
    return tree_link->lane + member->lane;
}

static void place_links(Batch *batch, const BatchPart *part, Tally tally, Extent *extent) {
    const Link *links = part->world->awake_links.items;
    uint32_t *picked = part->worker->picked.items;
    bool has_company = batch->part_count > 1;
    for (uint32_t i = 0, count = part->worker->picked.count; i < count; i++) {
        bool on_seam = picked[i] >= ON_SEAM;
        const Link *link = &links[picked[i] %= ON_SEAM];
        uint32_t lane =
            link->in_tree ? take_tree_lane(batch, link, tally, extent) : take_lane(batch, link, on_seam, tally, extent);
        batch->records.items[lane] = link->record;
        batch->seats_a.items[lane] = seat_of(batch, part, link->a, link->a_is_dynamic);
        batch->seats_b.items[lane] = seat_of(batch, part, link->b, link->b_is_dynamic);
        if (has_company) batch->lane_worlds.items[lane] = part->world;
    }
}

// A spare lane takes the world of the one before it, which is sure to have a record 0 of their kind.
static void name_worlds(Batch *batch) {
    array_resize(&batch->seat_worlds, batch->end_seat);
    World **of_seat = batch->seat_worlds.items, **of_lane = batch->lane_worlds.items;
    uint32_t seat = 0;
    for (const BatchPart *part = batch->parts; part < batch->parts + batch->part_count; part++)
        while (seat < part->end_seat) of_seat[seat++] = part->world;
    while (seat < batch->end_seat) of_seat[seat++] = batch->world;
    for (uint32_t lane = 0; lane < batch->records.count; lane++) {
        if (batch->records.items[lane] == 0) of_lane[lane] = of_lane[lane - 1];
        of_seat[batch->seats_a.items[lane]] = of_seat[batch->seats_b.items[lane]] = of_lane[lane];
    }
}

void batch_lay_out_links(Batch *batch) {
    Tally tally; // a colour's is zeroed when it is first met
    uint32_t serial_count = 0;
    batch->colours = 0;
    batch->tree_members.count = batch->tree_keys.count = batch->wedge_keys.count = 0;
    for (uint32_t i = 0; i < batch->part_count; i++) serial_count += count_links(batch, &batch->parts[i], tally);
    trees_form_blocks(batch);
    count_tree_links(batch, tally);
    Extent extent = add_colours(batch, tally);
    clear_indices(&batch->records, extent.lanes + serial_count);
    clear_indices(&batch->seats_a, extent.lanes + serial_count);
    clear_indices(&batch->seats_b, extent.lanes + serial_count);
    if (batch->part_count > 1) array_resize(&batch->lane_worlds, batch->records.count);
    place_shared_tree_links(batch, tally);
    for (uint32_t i = 0; i < batch->part_count; i++) place_links(batch, &batch->parts[i], tally, &extent);
    fill_seats(batch, batch->kernels->lanes);
    if (batch->part_count > 1) name_worlds(batch);
    batch->floats = body_floats(batch) + trees_take_floats(batch, extent.floats);
}

void batch_take_floats(Batch *batch, float *floats) {
    batch->body_data = floats;
    batch->link_data = floats + body_floats(batch);
}

void batch_free(Batch *batch) {
    array_free(&batch->seat_worlds);
    array_free(&batch->lane_worlds);
    array_free(&batch->records);
    array_free(&batch->seats_a);
    array_free(&batch->seats_b);
    array_free(&batch->blocks);
    array_free(&batch->tree_links);
    array_free(&batch->trees);
    array_free(&batch->tree_members);
    array_free(&batch->tree_keys);
    array_free(&batch->form_keys);
    array_free(&batch->wedge_keys);
    array_free(&batch->key_scratch);
}
