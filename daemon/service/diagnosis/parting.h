// Why two bodies do not collide, in words.
#pragma once

#include "daemon/service/diagnosis/wording.h"

void parting_describe(const Realm *realm, const BodyId bodies[2], const ObstacleFinding *finding, Wording *words);
