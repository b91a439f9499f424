// What the commands on many joints or drives share.
#pragma once

#include "daemon/service/command.h"
#include "schemas/entries.h"

// Opens the array that says which joints, drives or rigs, and so how many entries there are.
bool batch_open_objects(Entries *objects, const Value *given, const char *field, Refusal *refusal);
// Refuses an array that has neither one item nor one for each entry.
bool batch_check_count(const char *field, uint32_t items, uint32_t entries, Refusal *refusal);
// An entry's axis: the one that `axes` gives, or else its joint's main one, or else JOINT_AXES.
JointAxisName batch_axis(const Value *axes, uint32_t index, JointType type);

Handler joint_loads_command, joint_states_command, set_motors_command, set_drive_frames_command;
