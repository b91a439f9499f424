#include "daemon/physics/kernels/blocks.h"

static void run_links(const Batch *batch, LinkPass pass, uint32_t begin, uint32_t end) {
    for (const Block *block = batch->blocks.items + begin; block < batch->blocks.items + end; block++) {
        if (block->kind >= LINK_CONTACT_4) {
            WITH_LANES(contacts_run)(batch, pass, block);
        } else {
            WITH_LANES(joints_run)(batch, pass, block);
        }
    }
}

const Kernels WITH_LANES(kernels) = {
    .lanes = LANES,
    .body_floats = sizeof(BodyBlock) / sizeof(float),
    .contact_floats = sizeof(ContactBlock) / sizeof(float),
    .joint_floats = sizeof(JointBlock) / sizeof(float),
    .run_bodies = WITH_LANES(bodies_run),
    .run_links = run_links,
};
