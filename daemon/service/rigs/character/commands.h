// What the commands on characters share.
#pragma once

#include "daemon/service/rigs/character/type.h"
#include "daemon/service/rigs/commands.h"

void apply_move(World *world, Character *character, const CharacterMoveParams *move);

Handler character_teleport_command, character_seat_command, character_unseat_command;
Handler character_collapse_command, character_get_up_command;
Handler character_test_place_command, character_test_move_command;
Handler character_moves_command, character_states_command;

// Makes a ragdoll for one that has none, and links it.
bool give_human(Call *call, Rig *rig);
