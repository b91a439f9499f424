// Fields that are both in the report of any rig and in a `get` of its own type, for tables in different files.
#pragma once

#include "schemas/params_skateboard.h"
#include "schemas/tables.h"

// clang-format off
#define RIG_FIELDS(...) \
    OUT("type", TYPE(CHOICES(__VA_ARGS__)), "Its type.", REQUIRED), \
    OUT("id", &type_count, "Its id.", REQUIRED), \
    OUT("name", &type_name, "Its name.", REQUIRED), \
    OUT("user_id", &type_count, "Yours.", REQUIRED)

#define ONLY(of) .variants = (of)
#define SKATEBOARD_FIELDS(of) \
    OUT("deck", &type_count, "Its body's id. Nil if that has been destroyed.", ONLY(of)), \
    OUT("parts", LIST(&type_count, 0), "The ids of the bodies that it still has: deck, trucks, wheels.", REQUIRED, ONLY(of)), \
    OUT("controller_mode", &schema_controller_mode, "`none` for a loose board.", REQUIRED, ONLY(of)), \
    OUT("owner", &type_name, "Of its controller, or nil.", ONLY(of)), \
    OUT("rider", &type_count, "The id of its rider's ragdoll, thrown or not; or nil.", ONLY(of)), \
    OUT("riding", &type_boolean, "Whether that is on it.", REQUIRED, ONLY(of))
// clang-format on
