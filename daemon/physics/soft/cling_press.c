// The impulses of a pairing's presses. Each is between two points, and is shared among four particles by the points'
// weights, so it keeps momentum. Presses that share particles undo each other's work, and after one sweep a body at
// rest would creep and tremble. So they are swept until they agree, and each may take back what it has given.
#include "daemon/physics/soft/cling.h"

enum { MOST_SWEEPS = 4 };

// m/s: a sweep that changes no speed by more than this is the last.
#define SETTLED_SPEED 1e-3F

// Returns the square of the change in its impulse.
static inline float solve_press(const Pairing *pairing, Press *press) {
    Vec3 velocity = {0, 0, 0};
#pragma GCC unroll 3
    for (int i = 1; i < 4; i++)
        velocity = vec_add_scaled(velocity, vec_sub(press->particles[i]->velocity, press->particles[0]->velocity),
                                  press->weights[i]);
    Vec3 change = reaction_solve(&press->reaction, velocity);
    if (vec_is_zero(change)) return 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++)
        particle_push(pairing->softs[brush_side(press->brush, i)], press->brush->particles[i],
                      vec_scale(change, press->weights[i]));
    return vec_length_squared(change);
}

static void take_note(Pairing *pairing, const Press *press) {
    const Brush *brush = press->brush;
    BondTouch *touch = &pairing->touch;
    float sign = brush->first ? 1 : -1, closing = -vec_dot(press->velocity, brush->normal);
    touch->force = vec_add_scaled(touch->force, reaction_impulse(&press->reaction), sign);
    touch->push += press->reaction.push;
    if (closing > pairing->fastest)
        pairing->fastest = closing, touch->velocity_before = vec_scale(press->velocity, sign);
    if (press->reaction.push <= pairing->hardest) return;
    pairing->hardest = press->reaction.push;
    touch->normal = vec_scale(brush->normal, sign);
    touch->depth = float_max(brush->reach - press->gap, 0);
    Vec3 places[4];
    brush_places(pairing, brush, places);
    Vec3 core = vec_add_scaled(places[0], vec_sub(places[1], places[0]), 1 - press->weights[0]);
    float radius = pairing->softs[brush->first]->material.radius;
    touch->point = position_add(pairing->softs[0]->origin, vec_add_scaled(core, brush->normal, -radius));
}

void pairing_press(Pairing *pairing) {
    bool is_settled = pairing->presses.count == 0;
    for (int sweep = 0; !is_settled && sweep < MOST_SWEEPS; sweep++) {
        is_settled = true;
        for (Press *press = pairing->presses.items; press < array_end(&pairing->presses); press++) {
            float least = SETTLED_SPEED * press->reaction.mass;
            is_settled &= solve_press(pairing, press) <= least * least;
        }
    }
    uint32_t count = 0;
    for (const Press *press = pairing->presses.items; press < array_end(&pairing->presses); press++) {
        if (press->reaction.push == 0) continue;
        take_note(pairing, press);
        count++;
    }
    if (count > pairing->touch.count) pairing->touch.count = count;
}
