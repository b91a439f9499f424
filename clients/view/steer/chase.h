// A camera that follows a body, comes round behind it, and keeps on its side of walls.
#pragma once

#include "clients/view/steer/helm.h"

// A zeroed one starts behind the body.
typedef struct {
    uint64_t body, rig; // that it followed last
    Position anchor;    // on that body, as it was
    Vec3 lag;           // from there to what it looked at
    float room;         // the share of the camera's distance that walls left it
    float turn;         // rad, that it has yet to go round to be behind a new rig
    float aside;        // m that it has yet to go from a ramp before the camera comes behind it again
    bool tumbling;      // as it was last sighted
    uint64_t hidden;    // that body's rig, if the eye is so near that it would fill the picture; or 0
} Chase;

// For each picture. The camera's angles and distance remain the user's to change.
void chase_follow(Chase *chase, Camera *camera, Scene *scene, const Sighting *sighting, float swing, float seconds);
