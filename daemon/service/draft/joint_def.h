// From params to the engine's definition of a joint or a drive. Each `change` leaves alone what is not given, and on a
// refusal may have changed part of the definition, so work on a copy.
#pragma once

#include "daemon/service/values.h"

// The axis that a top-level `limit`, `friction`, `spring` and `motor` mean, or JOINT_AXES if the type has none.
JointAxisName joint_main_axis(JointType type);
// Refuses, in no field's name, an axis that the type does not open.
bool check_axis_is_open(JointType type, JointAxisName axis, Refusal *refusal);

// Whether it has never been given anything.
bool motor_is_new(const Motor *motor);
void change_motor(Motor *motor, const MotorParams *params);
void change_axis(JointAxis *axis, const AxisParams *params);

// Takes `limit`, `friction`, `spring`, `motor`, `axes` and `swing_limit`, and refuses what makes no sense for the type.
// `fresh` says that `def` is joint_default_def's, and so that a generic joint's unnamed axes are to be locked.
bool change_joint_axes(JointDef *def, const JointParams *params, bool fresh, Refusal *refusal);

// Takes the anchors and the frames. In a joint to the world, the params' side a is the engine's side b.
bool change_joint_frames(JointDef *def, bool to_world, const JointParams *params, Refusal *refusal);

// Takes all else of a joint or a drive but its type, name and bodies. `span` is how far apart a fresh one's anchors
// are.
bool change_joint(JointDef *def, const JointParams *params, bool fresh, float span, Refusal *refusal);

// A distance joint's mode and length are kept in the limit and the spring of its SLIDE_X.
DistanceMode distance_mode(const JointAxis *slide);
float distance_length(const JointAxis *slide);

DriveMode drive_mode(const Motor *motor);
