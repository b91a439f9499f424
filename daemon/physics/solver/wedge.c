// A light body that is struck by a heavy one, and cannot give way, is wedged. A sweep passes on only its own small
// share of the blow, so the heavy body sinks in, springs back and squeezes it out. In a small island, such a sweep is
// followed by a solve of all the contacts at once.
#include "daemon/physics/kernels/points.h"
#include "daemon/physics/solver/newton.h"

// These bound what one island can add to a tick.
enum { MOST_WEDGE_CONTACTS = 16, MOST_SOLVES = 16 };

// A contact's terms: a spring and a limit to crushing at each point, and its slide, twist and roll.
enum { CONTACT_TERMS = 2 * MANIFOLD_POINTS + 3 };

// What is rigid is solved as a damper that is this many times as heavy as the heaviest body.
#define RIGID_MASSES 300.0

// m/s: what the answer may leave unexplained of the lightest body's velocity.
#define VELOCITY_TOLERANCE 1e-3

// The bounds of friction are those of the last round's loads, until they change by less than this share, or by less
// than would give the lightest body this speed in m/s.
#define LOAD_TOLERANCE 1e-2
#define SLIP_TOLERANCE 1e-2

// A round ends once the squared imbalance is this share of the squared changes.
#define ROUGH_SHARE 0.1

enum { MOST_ROUNDS = 12, MOST_STEPS = 100 };

typedef struct {
    uint32_t seat;
    double linear[3], angular[3][3]; // L, where L Lᵀ is its inverse mass
} WedgeBody;

typedef struct {
    ContactBlock block; // a copy of its lane: here a Wide is one float
    uint32_t lane, bodies[2];
    bool b_is_dynamic;
    WideMotion relative;
    NewtonTerm *springs[MANIFOLD_POINTS], *limits[MANIFOLD_POINTS], *slide, *twist, *roll; // or NULL
} WedgeContact;

typedef struct {
    Newton newton;
    double lightest, rigid; // kg
    uint32_t contact_count;
    WedgeBody bodies[MOST_NEWTON_BODIES];
    WedgeContact contacts[MOST_WEDGE_CONTACTS];
    NewtonTerm terms[MOST_WEDGE_CONTACTS * CONTACT_TERMS];
} Wedge;

size_t wedge_scratch_bytes(void) {
    return sizeof(Wedge);
}

// Its slot, below the number of its world's part of the batch.
static uint32_t island_of_seat(const Batch *batch, uint32_t seat) {
    const World *world = batch_seat_world(batch, seat);
    return batch_part_of(batch, world) << SLOT_BITS | node_at(world, batch->rows.bodies.items[seat])->island;
}

static const Island *island_in(const Batch *batch, uint32_t island) {
    return island_at(batch->parts[island >> SLOT_BITS].world, slot_of_id(island));
}

static bool is_dynamic_seat(const Batch *batch, uint32_t seat) {
    return batch->rows.masses.items[seat].inverse_mass > 0;
}

static bool is_small(const Island *island) {
    return island->body_count <= MOST_NEWTON_BODIES && island->link_count <= MOST_WEDGE_CONTACTS;
}

bool wedge_note(const Batch *batch, uint32_t seat_a, uint32_t seat_b) {
    if (!is_dynamic_seat(batch, seat_b)) return false;
    bool a_is_light = batch->rows.masses.items[seat_a].inverse_mass > batch->rows.masses.items[seat_b].inverse_mass;
    uint32_t light = a_is_light ? seat_a : seat_b;
    if (!is_small(island_in(batch, island_of_seat(batch, light)))) return false;
    if (batch->rows.wedgings.items[light].solves >= MOST_SOLVES || !batch_has_other_links(batch, light)) return false;
    batch->rows.wedgings.items[light].sweep = batch->sweep;
    return true;
}

// Turns the lower half of a symmetric matrix into L, where L Lᵀ is that matrix.
static void take_root(double matrix[3][3]) {
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = matrix[i][j];
            for (int k = 0; k < j; k++) rest -= matrix[i][k] * matrix[j][k];
            if (j < i) matrix[i][j] = matrix[j][j] > 0 ? rest / matrix[j][j] : 0;
            if (j == i) matrix[i][j] = rest > 0 ? sqrt(rest) : 0;
        }
    }
}

// Returns its index. Bodies are numbered as they are met, so that their seats cannot matter.
static uint32_t take_body(Wedge *wedge, uint32_t seat, const Side *side) {
    uint32_t count = wedge->newton.body_count;
    for (uint32_t i = 0; i < count; i++)
        if (wedge->bodies[i].seat == seat) return i;
    const WideSymmetric *turning = &side->inverse_inertia;
    wedge->bodies[count] =
        (WedgeBody){seat,
                    {sqrtf(side->inverse_mass.x), sqrtf(side->inverse_mass.y), sqrtf(side->inverse_mass.z)},
                    {{turning->xx}, {turning->xy, turning->yy}, {turning->xz, turning->yz, turning->zz}}};
    take_root(wedge->bodies[count].angular);
    wedge->newton.changes[count] = wedge->newton.imbalance[count] = (Spatial){{0}};
    return wedge->newton.body_count++;
}

static Spatial scaled_row(const WedgeBody *body, const Side *side, WideMotion unit, float sign) {
    WideVec force = wvec_scale(unit.linear, sign);
    WideVec moment = wvec_add_scaled(wvec_cross(side->arm, force), unit.angular, sign);
    const double(*root)[3] = body->angular;
    return (Spatial){{force.x * body->linear[0], force.y * body->linear[1], force.z * body->linear[2],
                      moment.x * root[0][0] + moment.y * root[1][0] + moment.z * root[2][0],
                      moment.y * root[1][1] + moment.z * root[2][1], moment.z * root[2][2]}};
}

static NewtonTerm *add_term(Wedge *wedge, const WedgeContact *contact, bool is_push, double stiffness) {
    NewtonTerm *term = &wedge->terms[wedge->newton.term_count++];
    memcpy(term->bodies, contact->bodies, sizeof term->bodies);
    term->side_count = 1 + contact->b_is_dynamic;
    term->row_count = 0;
    term->is_push = is_push;
    term->stiffness = stiffness;
    term->bound = 0;
    term->rows[1].trial = term->rows[1].impulse = term->rows[1].rise = 0;
    return term;
}

// The row along which a unit of this Pressure and Grip acts. At the rate `wanted`, its impulse is `rest`.
static void add_row(const Wedge *wedge, const WedgeContact *contact, NewtonTerm *term, WideMotion unit, float given,
                    double rest, double wanted) {
    const ContactBlock *block = &contact->block;
    double rate = wvec_dot(unit.linear, contact->relative.linear) + wvec_dot(unit.angular, contact->relative.angular);
    NewtonRow *row = &term->rows[term->row_count++];
    row->sides[0] = scaled_row(&wedge->bodies[contact->bodies[0]], &block->a, unit, -1);
    if (contact->b_is_dynamic) row->sides[1] = scaled_row(&wedge->bodies[contact->bodies[1]], &block->b, unit, 1);
    row->trial = rest - term->stiffness * (rate - wanted);
    row->impulse = given;
}

// A sweep is content once (1 - keep) impulse = -keep mass rate - offset. To that, this adds a little give about the
// present impulse, which is all that a rigid point has.
static void add_points(const Batch *batch, LinkPass pass, Wedge *wedge, WedgeContact *contact) {
    const ContactBlock *block = &contact->block;
    int count = contact_at(batch_lane_world(batch, contact->lane), batch->records.items[contact->lane])->point_count;
    PointAims aims = {0};
    (pass == PASS_PUSH ? aim_push : aim_relax)(batch, block, count, &aims);
    for (int i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        if (point->mass == 0) continue;
        WideMotion unit = impulse_of_pressure(block, point_row(point));
        double give = point->mass / wedge->rigid, softness = 1 - aims.keep[i] + give;
        contact->springs[i] = add_term(wedge, contact, true, aims.keep[i] * point->mass / softness);
        add_row(wedge, contact, contact->springs[i], unit, point->impulse,
                (give * point->impulse - aims.offset[i]) / softness, 0);
        if (pass != PASS_PUSH || block->deepest >= UNUSED_SEPARATION) continue;
        contact->limits[i] = add_term(wedge, contact, true, wedge->rigid);
        add_row(wedge, contact, contact->limits[i], unit, 0, 0, -bearable_speed(batch, block, point));
    }
}

static void add_grips(Wedge *wedge, WedgeContact *contact) {
    const ContactBlock *block = &contact->block;
    const Grip *grip = &block->grip;
    const Drag *drag = &block->drag;
    WideVec zero = wvec_zero();
    contact->slide = add_term(wedge, contact, false, wedge->rigid);
    add_row(wedge, contact, contact->slide, (WideMotion){block->u, zero}, grip->slide_u, grip->slide_u, -drag->belt_u);
    add_row(wedge, contact, contact->slide, (WideMotion){block->v, zero}, grip->slide_v, grip->slide_v, -drag->belt_v);
    double turning = wedge->rigid * block->twist_mass * block->pressure_response.xx;
    contact->twist = add_term(wedge, contact, false, turning);
    add_row(wedge, contact, contact->twist, (WideMotion){zero, block->normal}, grip->twist, grip->twist, 0);
    if (drag->roll_lever == 0) return;
    contact->roll = add_term(wedge, contact, false, turning);
    add_row(wedge, contact, contact->roll, (WideMotion){zero, block->u}, drag->roll_u, drag->roll_u, 0);
    add_row(wedge, contact, contact->roll, (WideMotion){zero, block->v}, drag->roll_v, drag->roll_v, 0);
}

static void take_contact(const Batch *batch, LinkPass pass, Wedge *wedge, uint32_t lane) {
    LanePlace place = batch_place_of(batch, lane);
    LinkLanes seats = {NULL, &batch->seats_a.items[lane], &batch->seats_b.items[lane]};
    WedgeContact *contact = &wedge->contacts[wedge->contact_count++];
    contact->lane = lane;
    contact->b_is_dynamic = is_dynamic_seat(batch, *seats.seats_b);
    for (int i = 0; i < MANIFOLD_POINTS; i++) contact->springs[i] = contact->limits[i] = NULL;
    contact->roll = NULL;
    float numbers[sizeof(ContactBlock) / sizeof(float)];
    const float *first = batch->link_data + place.data;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = first[i * place.stride];
    memcpy(&contact->block, numbers, sizeof numbers);
    // This one is for the whole block, and lies in its first lane.
    size_t flag = offsetof(ContactBlock, any_drag) / sizeof(float) * place.stride;
    memcpy(&contact->block.any_drag, batch->link_data + place.block->data + flag, sizeof(bool));
    if (!contact->block.any_drag) contact->block.drag = (Drag){0};
    MotionPair velocities = motions_gather(batch->rows.velocities.items, seats);
    contact->relative = motion_relative(&velocities, &contact->block.a, &contact->block.b);

    contact->bodies[0] = contact->bodies[1] = take_body(wedge, *seats.seats_a, &contact->block.a);
    if (contact->b_is_dynamic) contact->bodies[1] = take_body(wedge, *seats.seats_b, &contact->block.b);
    add_points(batch, pass, wedge, contact);
    add_grips(wedge, contact);
}

static double impulse_found(const NewtonTerm *term, int row) {
    return term ? term->rows[row].impulse : 0;
}

static double point_impulse(const WedgeContact *contact, int point) {
    return impulse_found(contact->springs[point], 0) + impulse_found(contact->limits[point], 0);
}

// Returns whether that changes its impulse much.
static bool set_bound(const Wedge *wedge, NewtonTerm *term, double bound) {
    if (!term) return false;
    const NewtonRow *rows = term->rows;
    double trial = sqrt(rows[0].trial * rows[0].trial + rows[1].trial * rows[1].trial);
    double change = (trial < bound ? trial : bound) - (trial < term->bound ? trial : term->bound), response = 0;
    term->bound = bound;
    if (fabs(change) <= LOAD_TOLERANCE * bound) return false;
    for (uint32_t side = 0; side < term->side_count; side++)
        response += spatial_dot(&rows[0].sides[side], &rows[0].sides[side]);
    return change * change * response > SLIP_TOLERANCE * SLIP_TOLERANCE * wedge->lightest;
}

static bool bound_grips(Wedge *wedge) {
    bool changed = false;
    for (WedgeContact *contact = wedge->contacts; contact < wedge->contacts + wedge->contact_count; contact++) {
        const ContactBlock *block = &contact->block;
        double load = 0, twist_load = 0;
        for (int i = 0; i < MANIFOLD_POINTS; i++) {
            if (!contact->springs[i]) continue;
            load += point_impulse(contact, i);
            twist_load += point_impulse(contact, i) * block->points[i].distance;
        }
        changed |= set_bound(wedge, contact->slide, block->friction * load);
        changed |= set_bound(wedge, contact->twist, block->friction * twist_load + block->drag.spin_lever * load);
        changed |= set_bound(wedge, contact->roll, most_roll(&block->drag, (float)load));
    }
    return changed;
}

static void take_impulses(LinkPass pass, WedgeContact *contact) {
    ContactBlock *block = &contact->block;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (!contact->springs[i]) continue;
        float impulse = (float)point_impulse(contact, i);
        if (pass == PASS_RELAX) block->points[i].total += impulse - block->points[i].impulse;
        block->points[i].impulse = impulse;
    }
    block->grip = (Grip){(float)impulse_found(contact->slide, 0), (float)impulse_found(contact->slide, 1),
                         (float)impulse_found(contact->twist, 0)};
    block->drag.roll_u = (float)impulse_found(contact->roll, 0);
    block->drag.roll_v = (float)impulse_found(contact->roll, 1);
}

// Returns false if it runs out of steps. A sweep's loads are far from a blow's, so the bounds of friction are revised
// as soon as the answer is roughly known.
static bool settle(Wedge *wedge) {
    Newton *newton = &wedge->newton;
    double tolerance = VELOCITY_TOLERANCE * VELOCITY_TOLERANCE * wedge->lightest;
    bound_grips(wedge);
    newton_guess(newton);
    for (int steps = 0, rounds = 0; steps < MOST_STEPS; steps++) {
        double error = newton_squared(newton, newton->imbalance);
        bool rough = steps == 0 || error <= tolerance || error <= ROUGH_SHARE * newton_squared(newton, newton->changes);
        if (rough && rounds < MOST_ROUNDS && bound_grips(wedge)) {
            rounds++;
            newton_weigh(newton);
        } else if (error <= tolerance) {
            return true;
        }
        newton_step(newton);
    }
    return false;
}

// The next substep would give a blow's impulses again, and sweeps alone could not take them back.
static void forget_impulses(Wedge *wedge) {
    for (WedgeContact *contact = wedge->contacts; contact < wedge->contacts + wedge->contact_count; contact++) {
        ContactBlock *block = &contact->block;
        for (int i = 0; i < MANIFOLD_POINTS; i++) block->points[i].impulse = 0;
        block->grip = (Grip){0};
        block->drag.roll_u = block->drag.roll_v = 0;
    }
}

static void write_back(const Batch *batch, const Wedge *wedge) {
    for (const WedgeContact *contact = wedge->contacts; contact < wedge->contacts + wedge->contact_count; contact++) {
        LanePlace place = batch_place_of(batch, contact->lane);
        float numbers[sizeof(ContactBlock) / sizeof(float)];
        memcpy(numbers, &contact->block, sizeof numbers);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            if (i != offsetof(ContactBlock, any_drag) / sizeof(float))
                batch->link_data[place.data + i * place.stride] = numbers[i];
    }
    for (uint32_t index = 0; index < wedge->newton.body_count; index++) {
        const WedgeBody *body = &wedge->bodies[index];
        float change[SPATIAL];
        const double *scaled = wedge->newton.changes[index].at;
        for (int i = 0; i < 3; i++) {
            const double *root = body->angular[i];
            change[i] = (float)(body->linear[i] * scaled[i]);
            change[3 + i] = (float)(root[0] * scaled[3] + root[1] * scaled[4] + root[2] * scaled[5]);
        }
        MotionRow *velocity = &batch->rows.velocities.items[body->seat];
        velocity->linear = vec_add(velocity->linear, (Vec3){change[0], change[1], change[2]});
        velocity->angular = vec_add(velocity->angular, (Vec3){change[3], change[4], change[5]});
        batch->rows.shaken.items[body->seat] = 0; // there is nothing left to echo
    }
}

// Each key has two.
static uint32_t seat_of_key(const Batch *batch, const uint64_t *keys, uint32_t index) {
    return (index % 2 ? batch->seats_b : batch->seats_a).items[(uint32_t)keys[index / 2]];
}

static void solve_island(const Batch *batch, LinkPass pass, Wedge *wedge, const uint64_t *keys, uint32_t count) {
    float least = INFINITY, most = 0;
    for (uint32_t i = 0; i < 2 * count; i++) {
        uint32_t seat = seat_of_key(batch, keys, i);
        if (!is_dynamic_seat(batch, seat)) continue;
        least = float_min(batch->rows.masses.items[seat].inverse_mass, least);
        most = float_max(batch->rows.masses.items[seat].inverse_mass, most);
    }
    Newton *newton = &wedge->newton;
    newton->terms = wedge->terms;
    newton->term_count = newton->body_count = wedge->contact_count = 0;
    wedge->lightest = 1 / most;
    wedge->rigid = RIGID_MASSES / least;
    for (uint32_t i = 0; i < count; i++) take_contact(batch, pass, wedge, (uint32_t)keys[i]);
    if (!settle(wedge)) return;
    for (uint32_t i = 0; i < count; i++) take_impulses(pass, &wedge->contacts[i]);
    if (batch->rows.wedgings.items[wedge->bodies[0].seat].solves == MOST_SOLVES) forget_impulses(wedge);
    write_back(batch, wedge);
}

// Once in a tick: the lanes of the small islands' contacts, each below its island.
static void sort_contacts(Batch *batch) {
    for (uint32_t lane = 0; lane < batch->records.count; lane++) {
        uint32_t seat = batch->seats_a.items[lane];
        if (!is_dynamic_seat(batch, seat)) continue;
        uint32_t island = island_of_seat(batch, seat);
        if (is_small(island_in(batch, island)) && is_contact_kind(batch_place_of(batch, lane).block->kind))
            array_push(&batch->wedge_keys, (uint64_t)island << 32 | lane);
    }
    sort_keys(&batch->wedge_keys, &batch->key_scratch);
}

// Lists an island's contacts, each above its lane, in an order that the batch has no part in. Returns their number.
static uint32_t list_contacts(const Batch *batch, uint32_t island, uint64_t *keys) {
    const KeyArray *all = &batch->wedge_keys;
    uint32_t first = 0, count = 0;
    for (uint32_t end = all->count; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (all->items[middle] >> 32 < island) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (uint32_t i = first; i < all->count && all->items[i] >> 32 == island; i++) {
        uint32_t lane = (uint32_t)all->items[i], place = count++;
        uint64_t key = (uint64_t)batch->records.items[lane] << 32 | lane;
        for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
    return count;
}

void wedges_solve(Batch *batch, LinkPass pass, void *scratch) {
    for (uint32_t seat = batch->first_seat; seat < batch->kinematic_seat; seat++) {
        if (batch->rows.wedgings.items[seat].sweep != batch->sweep) continue;
        if (batch->wedge_keys.count == 0) sort_contacts(batch);
        uint64_t keys[MOST_WEDGE_CONTACTS];
        uint32_t island = island_of_seat(batch, seat), count = list_contacts(batch, island, keys);
        // Any other link is a joint or a wheel, which this would break.
        bool solvable = count == island_in(batch, island)->link_count;
        Wedging spent = {.solves = solvable ? batch->rows.wedgings.items[seat].solves + 1 : MOST_SOLVES};
        for (uint32_t i = 0; i < 2 * count; i++) batch->rows.wedgings.items[seat_of_key(batch, keys, i)] = spent;
        if (solvable) solve_island(batch, pass, scratch, keys, count);
    }
}
