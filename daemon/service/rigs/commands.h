// What the commands of all types of rig share.
#pragma once

#include "daemon/service/command.h"

// Returns NULL, and refuses in the name of the field that is the type's noun.
Rig *call_find_rig(Call *call, RigType type, const Value *rig);

// These two do all of a type's `list`, whose result has them under `key`, and of its `destroy`.
bool rig_list_command(Call *call, RigType type, const char *key, const ListParams *params);
bool rig_destroy_command(Call *call, RigType type, const TargetParams *params);
