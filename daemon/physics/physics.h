// The engine's public header. One thread at a time may change a world; any number may read one that none is changing.
//
// The engine trusts its caller: ids exist, numbers are finite and in range, rotations and directions are of unit
// length, and a definition has passed its `_fault` check. It knows surfaces, layers and tags by index, and nothing by
// name. Every edit wakes what it affects and shows in the next query.
#pragma once

#include "daemon/physics/api/body.h"
#include "daemon/physics/api/census.h"
#include "daemon/physics/api/collider.h"
#include "daemon/physics/api/event.h"
#include "daemon/physics/api/excerpt.h"
#include "daemon/physics/api/follow.h"
#include "daemon/physics/api/inspect.h"
#include "daemon/physics/api/joint.h"
#include "daemon/physics/api/memory.h"
#include "daemon/physics/api/obstacle.h"
#include "daemon/physics/api/query.h"
#include "daemon/physics/api/steer.h"
#include "daemon/physics/api/vicinity.h"
#include "daemon/physics/api/wheel.h"
#include "daemon/physics/api/world.h"
