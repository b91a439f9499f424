// The `constraints` solver.
#include "daemon/physics/soft/kernels.h"

uint32_t constraints_floats(const Soft *soft) {
    return soft->tensions.count;
}

void constraints_solve(const SoftRun *run, const SoftSeat *seat) {
    soft_run_colours(run, seat, &seat->soft->fabric->edge_colours, run->kernels->stretch);
}
