// A viewer that is killed cannot let go. So while it holds something, the daemon has a command queued that lets go for
// it, and a living viewer keeps putting that off. The end of a grant does the like for a rig by itself.
#pragma once

#include "clients/view/scene/scene.h"

typedef struct {
    uint64_t attachment, epoch; // that the rest belong to
    uint64_t queued;            // the command, or 0
    uint64_t renewal;           // the tick at which to put it off
} Lease;

// The scene must have a world, with a frame.
bool lease_is_due(const Lease *lease, const Scene *scene);
// `params` are members, as for link_call. Returns whether it is safe to go on holding; if not, the link says why.
bool lease_renew(Lease *lease, Scene *scene, const char *method, const char *params);
// Cancels the command.
void lease_end(Lease *lease, Scene *scene);
