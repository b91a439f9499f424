// Between rotations and rotation vectors, without libm, whose trigonometry differs from machine to machine.
#pragma once

#include "daemon/base/vec.h"

// The rotation about a vector by its length.
Quat quat_from_turn(Vec3 turn);

// The shortest turn that gives a rotation.
Vec3 quat_to_turn(Quat q);
