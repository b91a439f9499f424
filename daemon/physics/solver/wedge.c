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

// The bounds of friction are those of the last round's loads, until they change by less than this share.
#define LOAD_TOLERANCE 1e-3

enum { MOST_ROUNDS = 12, MOST_STEPS = 100 };

typedef struct {
    uint32_t seat;
    double root[SPATIAL][SPATIAL]; // L, where L Lᵀ is its inverse mass
} WedgeBody;

typedef struct {
    ContactBlock block; // a copy of its lane: here a Wide is one float
    uint32_t lane, bodies[2];
    bool b_is_dynamic;
    MotionPair velocities;
    NewtonTerm *springs[MANIFOLD_POINTS], *limits[MANIFOLD_POINTS], *slide, *twist, *roll; // or NULL
} WedgeContact;

typedef struct {
    Newton newton;
    double rigid; // kg
    uint32_t contact_count;
    WedgeBody bodies[MOST_NEWTON_BODIES];
    WedgeContact contacts[MOST_WEDGE_CONTACTS];
    NewtonTerm terms[MOST_WEDGE_CONTACTS * CONTACT_TERMS];
} Wedge;

size_t wedge_scratch_bytes(void) {
    return sizeof(Wedge);
}

static uint32_t island_of_seat(const Batch *batch, uint32_t seat) {
    return node_at(batch->world, batch->rows.bodies.items[seat])->island;
}

static bool is_dynamic_seat(const Batch *batch, uint32_t seat) {
    return batch->rows.masses.items[seat].inverse_mass > 0;
}

bool wedge_note(const Batch *batch, uint32_t seat_a, uint32_t seat_b) {
    if (!is_dynamic_seat(batch, seat_b)) return false;
    bool a_is_light = batch->rows.masses.items[seat_a].inverse_mass > batch->rows.masses.items[seat_b].inverse_mass;
    uint32_t light = a_is_light ? seat_a : seat_b;
    const Island *island = island_at(batch->world, island_of_seat(batch, light));
    if (island->body_count > MOST_NEWTON_BODIES || island->link_count > MOST_WEDGE_CONTACTS) return false;
    if (batch->rows.wedgings.items[light].solves >= MOST_SOLVES || !batch_has_other_links(batch, light)) return false;
    batch->rows.wedgings.items[light].sweep = batch->sweep;
    return true;
}

// Returns its index. Bodies are numbered as they are met, so that their seats cannot matter.
static uint32_t take_body(Wedge *wedge, uint32_t seat, const Side *side) {
    for (uint32_t i = 0; i < wedge->newton.body_count; i++)
        if (wedge->bodies[i].seat == seat) return i;
    const WideSymmetric *turning = &side->inverse_inertia;
    WedgeBody *body = &wedge->bodies[wedge->newton.body_count];
    *body = (WedgeBody){seat,
                        {{side->inverse_mass.x},
                         {0, side->inverse_mass.y},
                         {0, 0, side->inverse_mass.z},
                         {0, 0, 0, turning->xx},
                         {0, 0, 0, turning->xy, turning->yy},
                         {0, 0, 0, turning->xz, turning->yz, turning->zz}}};
    cholesky_factor((double *)body->root, SPATIAL, SPATIAL);
    wedge->newton.changes[wedge->newton.body_count] = (Spatial){{0}};
    return wedge->newton.body_count++;
}

static Spatial scaled_row(const WedgeBody *body, const Side *side, WideMotion unit, double sign) {
    WideVec moment = wvec_add(wvec_cross(side->arm, unit.linear), unit.angular);
    double plain[SPATIAL] = {unit.linear.x, unit.linear.y, unit.linear.z, moment.x, moment.y, moment.z};
    Spatial row = {{0}};
    for (int i = 0; i < SPATIAL; i++)
        for (int j = 0; j <= i; j++) row.at[j] += sign * plain[i] * body->root[i][j];
    return row;
}

static NewtonTerm *add_term(Wedge *wedge, const WedgeContact *contact, bool is_push, double stiffness) {
    NewtonTerm *term = &wedge->terms[wedge->newton.term_count++];
    *term = (NewtonTerm){{contact->bodies[0], contact->bodies[1]}, .is_push = is_push, .stiffness = stiffness};
    return term;
}

// The row along which a unit of this Pressure and Grip acts. At the rate `wanted`, its impulse is `rest`.
static void add_row(const Wedge *wedge, const WedgeContact *contact, NewtonTerm *term, WideMotion unit, float given,
                    double rest, double wanted) {
    const ContactBlock *block = &contact->block;
    WideMotion relative = motion_relative(&contact->velocities, &block->a, &block->b);
    double rate = wvec_dot(unit.linear, relative.linear) + wvec_dot(unit.angular, relative.angular);
    term->rows[term->row_count++] =
        (NewtonRow){{scaled_row(&wedge->bodies[contact->bodies[0]], &block->a, unit, -1),
                     scaled_row(&wedge->bodies[contact->bodies[1]], &block->b, unit, contact->b_is_dynamic)},
                    .given = given,
                    .free = rest - term->stiffness * (rate - wanted)};
}

// A sweep is content once (1 - keep) impulse = -keep mass rate - offset. To that, this adds a little give about the
// present impulse, which is all that a rigid point has.
static void add_points(const Batch *batch, LinkPass pass, Wedge *wedge, WedgeContact *contact) {
    const ContactBlock *block = &contact->block;
    int count = contact_at(batch->world, batch->records.items[contact->lane])->point_count;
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
    *contact = (WedgeContact){.lane = lane,
                              .b_is_dynamic = is_dynamic_seat(batch, *seats.seats_b),
                              .velocities = motions_gather(batch->rows.velocities.items, seats)};
    float numbers[sizeof(ContactBlock) / sizeof(float)];
    const float *first = batch->link_data + place.data;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = first[i * place.stride];
    memcpy(&contact->block, numbers, sizeof numbers);
    // This one is for the whole block, and lies in its first lane.
    size_t flag = offsetof(ContactBlock, any_drag) / sizeof(float) * place.stride;
    memcpy(&contact->block.any_drag, batch->link_data + place.block->data + flag, sizeof(bool));
    if (!contact->block.any_drag) contact->block.drag = (Drag){0};

    contact->bodies[0] = contact->bodies[1] = take_body(wedge, *seats.seats_a, &contact->block.a);
    if (contact->b_is_dynamic) contact->bodies[1] = take_body(wedge, *seats.seats_b, &contact->block.b);
    add_points(batch, pass, wedge, contact);
    add_grips(wedge, contact);
}

// Returns whether that changes its impulse much.
static bool set_bound(NewtonTerm *term, double bound) {
    if (!term) return false;
    double trial = sqrt(term->rows[0].trial * term->rows[0].trial + term->rows[1].trial * term->rows[1].trial);
    double before = trial < term->bound ? trial : term->bound, after = trial < bound ? trial : bound;
    term->bound = bound;
    return fabs(after - before) > LOAD_TOLERANCE * bound;
}

static bool bound_grips(Wedge *wedge) {
    bool changed = false;
    for (WedgeContact *contact = wedge->contacts; contact < wedge->contacts + wedge->contact_count; contact++) {
        const ContactBlock *block = &contact->block;
        double load = 0, twist_load = 0;
        for (int i = 0; i < MANIFOLD_POINTS; i++) {
            if (!contact->springs[i]) continue;
            load += block->points[i].impulse;
            twist_load += block->points[i].impulse * block->points[i].distance;
        }
        changed |= set_bound(contact->slide, block->friction * load);
        changed |= set_bound(contact->twist, block->friction * twist_load + block->drag.spin_lever * load);
        changed |= set_bound(contact->roll, block->drag.roll_lever * load);
    }
    return changed;
}

static float impulse_found(const NewtonTerm *term, int row) {
    return term ? (float)term->rows[row].impulse : 0;
}

static void take_impulses(LinkPass pass, WedgeContact *contact) {
    ContactBlock *block = &contact->block;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (!contact->springs[i]) continue;
        float impulse = impulse_found(contact->springs[i], 0) + impulse_found(contact->limits[i], 0);
        if (pass == PASS_RELAX) block->points[i].total += impulse - block->points[i].impulse;
        block->points[i].impulse = impulse;
    }
    block->grip =
        (Grip){impulse_found(contact->slide, 0), impulse_found(contact->slide, 1), impulse_found(contact->twist, 0)};
    block->drag.roll_u = impulse_found(contact->roll, 0);
    block->drag.roll_v = impulse_found(contact->roll, 1);
}

static bool settle(LinkPass pass, Wedge *wedge) {
    bound_grips(wedge);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!newton_solve(&wedge->newton)) return false;
        for (uint32_t i = 0; i < wedge->contact_count; i++) take_impulses(pass, &wedge->contacts[i]);
        if (!bound_grips(wedge)) break;
    }
    return true;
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
        for (int i = 0; i < SPATIAL; i++) {
            double sum = 0;
            for (int j = 0; j <= i; j++) sum += body->root[i][j] * wedge->newton.changes[index].at[j];
            change[i] = (float)sum;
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
    newton->steps_left = MOST_STEPS;
    newton->tolerance = VELOCITY_TOLERANCE * VELOCITY_TOLERANCE / most;
    wedge->rigid = RIGID_MASSES / least;
    for (uint32_t i = 0; i < count; i++) take_contact(batch, pass, wedge, (uint32_t)keys[i]);
    if (!settle(pass, wedge)) return;
    if (batch->rows.wedgings.items[wedge->bodies[0].seat].solves == MOST_SOLVES) forget_impulses(wedge);
    write_back(batch, wedge);
}

// Lists an island's contacts, each above its lane, in an order that the batch has no part in. Returns their number.
static uint32_t list_contacts(const Batch *batch, uint32_t island, uint64_t *keys) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < batch->records.count; lane++) {
        uint32_t seat = batch->seats_a.items[lane];
        if (!is_dynamic_seat(batch, seat) || island_of_seat(batch, seat) != island) continue;
        if (batch_place_of(batch, lane).block->kind < LINK_CONTACT_4) continue;
        uint64_t key = (uint64_t)batch->records.items[lane] << 32 | lane;
        uint32_t place = count++;
        for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
    return count;
}

void wedges_solve(const Batch *batch, LinkPass pass, void *scratch) {
    for (uint32_t seat = batch->first_seat; seat < batch->kinematic_seat; seat++) {
        if (batch->rows.wedgings.items[seat].sweep != batch->sweep) continue;
        uint64_t keys[MOST_WEDGE_CONTACTS];
        uint32_t island = island_of_seat(batch, seat), count = list_contacts(batch, island, keys);
        // Any other link is a joint, which this would break.
        bool solvable = count == island_at(batch->world, island)->link_count;
        Wedging spent = {.solves = solvable ? batch->rows.wedgings.items[seat].solves + 1 : MOST_SOLVES};
        for (uint32_t i = 0; i < 2 * count; i++) batch->rows.wedgings.items[seat_of_key(batch, keys, i)] = spent;
        if (solvable) solve_island(batch, pass, scratch, keys, count);
    }
}
