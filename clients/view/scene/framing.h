// Aims the camera at what is worth seeing.
#pragma once

#include "clients/view/scene/scene.h"

// That is the bodies that can move, bar a few strays, with the static ones near them that are not much larger. With
// nothing that can move, it is everything. It rises to look over walls. Returns false, and leaves the camera alone, if
// there is nothing.
bool framing_fit(Camera *camera, Scene *scene, float aspect);
