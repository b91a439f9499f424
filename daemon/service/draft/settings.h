// Between the schema's settings and the engine's.
#pragma once

#include "daemon/service/values.h"

// Changes those that are given. A cosmetic world's tick rate is its parent's, so a change to that is refused.
bool settings_change(WorldSettings *settings, const SettingsParams *changes, bool cosmetic, Refusal *refusal);
// The same for a `settings` field, which may have been left out.
bool settings_change_by_field(WorldSettings *settings, const Value *field, bool cosmetic, Refusal *refusal);

// The entries of a map, of which `extra` more are to follow.
void settings_pack(msgpack_packer *out, const WorldSettings *settings, uint32_t extra);
