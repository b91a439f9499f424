// The fem solver at the default settings: how a hanging bar's stretch and a cantilever's sag compare with theory, and
// what a cell costs on one thread.
#include "jobs/clock.h"
#include "tests/physics/solids.h"

#include <stdio.h>

enum { MOST_TICKS = 1200, TIMED_TICKS = 20 };

// It has 2 x 20 x 2 cubes, and is 1 m long unless that would strain it by more than 10%.
static void hang_bar(float young, float poisson, bool is_clamped) {
    double length = fmin(1, 0.1 * young / (SOLID_DENSITY * GRAVITY));
    SolidBlock block = {young, poisson, {2, 20, 2}, (float)length / 20};
    Lab lab = lab_open();
    BodyId bar = block_hang(&lab, &block, (Position){0, 0, 0});
    if (!is_clamped) block_free_top(&lab, bar, &block);
    run_until_asleep(&lab, bar, MOST_TICKS);
    double theory = SOLID_DENSITY * GRAVITY * length * length / (2 * young);
    printf("  %6.3f (%2u)", block_stretch(&lab, bar, &block) / theory, soft_elasticity(lab.world, bar).passes);
    lab_free(&lab);
}

// It is 1 m long and 0.2 m thick. The theory is Timoshenko's.
static void bend_beam(uint32_t across, float poisson) {
    SolidBlock block = {5e6F, poisson, {across, 5 * across, across}, 0.2F / (float)across};
    Lab lab = lab_open();
    WorldSettings settings = *world_settings(lab.world);
    settings.gravity = (Vec3){(float)-GRAVITY, 0, 0};
    world_configure(lab.world, &settings);
    BodyId beam = block_hang(&lab, &block, (Position){0, 0, 0});
    body_set_damping(lab.world, beam, 25, 0);
    run_until_asleep(&lab, beam, MOST_TICKS);
    double theory = SOLID_DENSITY * GRAVITY / block.young * (1.5 / (0.2 * 0.2) + 1.2 * (1 + poisson));
    printf("  %6.3f", -block_level(&lab, beam, &block, 0).x / theory);
    lab_free(&lab);
}

static void time_block(float young) {
    Lab lab = lab_open_sleepless();
    BodyId body = block_hang(&lab, &(SolidBlock){young, 0.3F, {6, 6, 6}, 0.05F}, (Position){0, 0, 0});
    int64_t least = INT64_MAX;
    for (int tick = 0; tick < TIMED_TICKS; tick++) {
        int64_t began = clock_now();
        lab_run(&lab, 1);
        least = earlier(least, clock_now() - began);
    }
    uint32_t passes = soft_elasticity(lab.world, body).passes;
    double each = (double)least / soft_fabric(lab.world, body)->cell_count;
    printf("%.0e  %2u passes  %6.0f ns a tick  %4.1f ns a pass\n", young, passes, each,
           each / (passes * world_settings(lab.world)->soft_substeps));
    lab_free(&lab);
}

int main(void) {
    static const float ratios[] = {0, 0.3F, 0.45F, 0.49F}, moduli[] = {1e3F, 1e4F, 1e5F, 1e6F, 1e7F, 1e8F, 1e9F};
    puts("A bar's stretch over theory (and passes), by modulus, at Poisson's ratios of 0, 0.3, 0.45 and 0.49;\n"
         "and at 0.49 with a top that is free to narrow, as the theory has it");
    for (size_t i = 0; i < COUNT_OF(moduli); i++) {
        printf("%.0e", moduli[i]);
        for (size_t k = 0; k < COUNT_OF(ratios); k++) hang_bar(moduli[i], ratios[k], true);
        hang_bar(moduli[i], 0.49F, false);
        puts("");
    }
    puts("A cantilever's sag over theory, by cubes across, at ratios of 0 and 0.3");
    for (uint32_t across = 1; across <= 4; across++) {
        printf("%5u", across);
        for (size_t k = 0; k < 2; k++) bend_beam(across, ratios[k]);
        puts("");
    }
    puts("The cost of each of 1,296 cells, in cubes of 5 cm, by modulus");
    for (size_t i = 1; i + 1 < COUNT_OF(moduli); i++) time_block(moduli[i]);
    return 0;
}
