// The soft bodies' kernels of one instruction set.
#include "daemon/physics/kernels/soft_rows.h"

extern const struct TouchKernels WITH_LANES(touch_kernels);

const SoftKernels WITH_LANES(soft_kernels) = {
    .orient_cells = WITH_LANES(soft_orient_cells),
    .strain_cells = WITH_LANES(soft_strain_cells),
    .sift = WITH_LANES(soft_sift),
    .meet_air = WITH_LANES(soft_meet_air),
    .accelerate = WITH_LANES(soft_accelerate),
    .move = WITH_LANES(soft_move),
    .recall = WITH_LANES(soft_recall),
    .stretch = WITH_LANES(soft_stretch),
    .fold = WITH_LANES(soft_fold),
    .kink = WITH_LANES(soft_kink),
    .swell = WITH_LANES(soft_swell),
    .tether = WITH_LANES(soft_tether),
    .touch = &WITH_LANES(touch_kernels),
};
