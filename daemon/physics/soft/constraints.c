// The `constraints` solver. Only edges keep their impulses; each iteration lets a bend or a cell act for its share of
// the substep.
#include "daemon/geometry/fabric/strands.h"
#include "daemon/physics/soft/kernels.h"

// The greatest square of a frequency of bending, in rigidity over density and the fourth power of the edge.
#define ROPE_BENDING 16.0F
#define SHEET_BENDING 64.0F

static bool holds_gas(const Soft *soft) {
    return soft->fabric->kind == FABRIC_SHEET && soft->fabric->closed &&
           (soft->material.pressure != 0 || soft->material.bulk != 0);
}

uint32_t constraints_floats(const Soft *soft) {
    return holds_gas(soft) ? 3 * soft->fabric->particle_count : 0;
}

// Cloth is far softer in bending than in stretch, and its folds cost more than all else. So they are solved only as
// often as it takes for their fastest swing to go by a radian at a time.
void constraints_begin_tick(const SoftRun *run, SoftSeat *seat) {
    const Soft *soft = seat->soft;
    const Fabric *fabric = soft->fabric;
    float squared = fabric->shortest_edge * fabric->shortest_edge;
    float factor = fabric->kind == FABRIC_ROPE ? ROPE_BENDING : SHEET_BENDING;
    float swing = run->substep * sqrtf(factor * soft->material.bend * fabric->measure / soft->mass) / squared;
    uint32_t period = run->substeps;
    while (period > 1 && (run->substeps % period != 0 || swing * (float)period > 1)) period--;
    seat->bend_period = period;
    seat->bends_are_stiff = swing > 1;
}

// Sets how the volume grows with each particle's position, and returns it as it will be when the substep ends.
static float measure_skin(const SoftRun *run, const Soft *soft, Vec3 *gradients) {
    const Fabric *fabric = soft->fabric;
    const Particle *particles = soft->particles.items;
    memset(gradients, 0, fabric->particle_count * sizeof *gradients);
    for (uint32_t i = 0; i < fabric->triangle_count; i++) {
        const uint32_t *corners = fabric->triangles[i].particles;
        Vec3 a = particles[corners[0]].position, b = particles[corners[1]].position, c = particles[corners[2]].position;
        Vec3 third = vec_scale(vec_cross(vec_sub(b, a), vec_sub(c, a)), 1.0F / 6);
        for (int k = 0; k < 3; k++) gradients[corners[k]] = vec_add(gradients[corners[k]], third);
    }
    double thrice = 0;
    for (uint32_t i = 0; i < fabric->particle_count; i++)
        thrice += vec_dot(gradients[i], particle_ahead(&particles[i], 3 * run->substep));
    return (float)(thrice / 3);
}

// The pressure acts in full, so that the skin balances the true one, unless it is too stiff for a substep.
static void inflate(const SoftRun *run, const SoftSeat *seat) {
    const Soft *soft = seat->soft;
    Vec3 *gradients = (Vec3 *)&run->stage->sums.items[seat->first_sum];
    float volume = measure_skin(run, soft, gradients), response = 0;
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        response += soft->particles.items[i].inverse_mass * vec_length_squared(gradients[i]);
    float seconds = run->substep, stiffness = soft_gas_stiffness(soft, volume) * seconds * run->substep;
    float strength = soft_pressure_at(soft, volume) * seconds / float_max(1, stiffness * response);
    for (uint32_t i = 0; i < soft->fabric->particle_count; i++)
        particle_push(soft, i, vec_scale(gradients[i], strength));
}

static void run_strands(const SoftRun *run, const SoftSeat *seat, SoftKernel *kernel) {
    const Strands *strands = seat->soft->fabric->strands;
    const SoftMaterial *material = &seat->soft->material;
    for (const uint32_t *start = strands->colours.starts; start < strands->colours.starts + strands->colours.count;
         start++) {
        if ((strands->skeins[*start].diagonal ? material->shear : material->stretch) == 0) continue;
        kernel(run, seat, soft_share(run, start[0], start[1], 1));
        soft_meet(run);
    }
}

// The edges come last, and so have the last word. Nothing comes between the recall of their impulses and their solve,
// since it would answer impulses that may then be taken back.
void constraints_solve(const SoftRun *run, const SoftSeat *seat) {
    const Soft *soft = seat->soft;
    const Fabric *fabric = soft->fabric;
    const SoftKernels *strand_kernels = fabric->strands->width == 1 ? kernels_scalar.soft : run->kernels;
    if (run->iteration == 0 && holds_gas(soft)) {
        if (soft_leads(run)) inflate(run, seat);
        soft_meet(run);
    }
    if (soft->material.bend > 0 && run->step % seat->bend_period == seat->bend_period / 2)
        soft_run_colours(run, seat, &fabric->bend_colours,
                         fabric->kind == FABRIC_ROPE ? run->kernels->kink : run->kernels->fold);
    if (soft->material.bulk > 0) soft_run_colours(run, seat, &fabric->cell_colours, run->kernels->swell);
    if (run->iteration == 0) {
        supports_lend(run, soft);
        run_strands(run, seat, strand_kernels->recall);
    }
    run_strands(run, seat, strand_kernels->stretch);
    if (soft->tethers.count > 0) {
        if (soft_leads(run)) run->kernels->tether(run, seat, (SoftSpan){0, fabric->particle_count});
        soft_meet(run);
    }
    supports_take_back(run, soft);
}
