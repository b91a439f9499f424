// A skateboard's plain numbers, each under the name that it has in the structs of daemon/rigs/skateboard/. One line
// here gives a number its place in params, in `skateboard.get` and in snapshot files.
#pragma once

// clang-format off

// What a client sets: DO(name, least, most, unit, meaning).

#define EACH_DECK_NUMBER(DO) \
    DO(width, 0.02, 2, "m", "Of its flat middle.") \
    DO(thickness, 0.002, 0.5, "m", "Of its middle, its nose and its tail.") \
    DO(length, 0.05, 5, "m", "Of its flat middle.") \
    DO(kick_length, 0, 2, "m", "Of the nose, and of the tail. At 0 it has neither.") \
    DO(kick_angle, 0, 1, "rad", "By which they are raised.") \
    DO(mass, 0.05, 500, "kg", "Of the deck alone.")

#define EACH_TRUCK_NUMBER(DO) \
    DO(radius, 0.002, 0.25, "m", "Of its hanger, a capsule along the axle. It must be less than a wheel's.") \
    DO(half_length, 0, 1, "m", "Of that capsule.") \
    DO(wheelbase, 0.05, 5, "m", "Between the two axles.") \
    DO(drop, 0, 1, "m", "From the deck's middle down to the axles.") \
    DO(pivot_angle, 0.05, 1.2, "rad", "Between the axis that it twists about and the deck's length.") \
    DO(max_twist, 0.01, 0.8, "rad", "About that axis, either way.") \
    DO(strength, 0, 1e6, "N·m", "The most that its drive gives.") \
    DO(max_speed, 0.01, 100, "rad/s", "The fastest that its drive corrects.") \
    DO(mass, 0.02, 200, "kg", "Of each.")

#define EACH_BOARD_WHEEL_NUMBER(DO) \
    DO(radius, 0.01, 0.5, "m", "It is a ball.") \
    DO(offset, 0.01, 1, "m", "From the truck's middle to the wheel's. It must be more than the radius.") \
    DO(air_drag, 0, 100, "1/s", "Of its spin, off the ground.") \
    DO(wipeout_drag, 0, 100, "1/s", "Of its spin, in a wipeout.") \
    DO(mass, 0.01, 100, "kg", "Of each.")

#define EACH_BOARD_NUMBER(DO) \
    DO(steady_strength, 0, 1e6, "N·m", "About each axis: the most that the drive which steadies the deck gives.")

#define EACH_FEEDBACK_SETTING(DO) \
    DO(max_ground_angle, 0, 3.1416, "rad", "A contact whose normal is further than this from `up` is not ground.") \
    DO(probe_length, 0, 100, "m", "Below each wheel. At 0 there are no probes.")

#define EACH_STEERING_SETTING(DO) \
    DO(response_time, 0, 60, "s", "In which the tilt goes about two thirds of the way to what is asked.") \
    DO(relax_time, 0, 60, "s", "The same, for a truck in the air to straighten.") \
    DO(tight_share, 0, 1, NULL, "Of the trucks' whole tilt, that `turn` and `balance` reach when they are tightest.") \
    DO(cornering_limit, 0, 1e4, "m/s²", "A full `turn` or `balance` asks for no more than this; 0 is no limit.") \
    DO(hard_cornering_limit, 0, 1e4, "m/s²", "The same for `hard_turn`, and for all three together.")

#define EACH_CONTROLLER_SETTING(DO) \
    DO(push_speed, 0, 100, "m/s", "A push adds nothing beyond it.") \
    DO(push_acceleration, 0, 100, "m/s²", "During a stroke.") \
    DO(push_time, 0, 60, "s", "That a stroke lasts.") \
    DO(push_interval, 0.01, 60, "s", "From the start of one stroke to that of the next.") \
    DO(brake_deceleration, 0, 100, "m/s²", "At a full `brake`.") \
    DO(slide_angle, 0, 1.5, "rad", "From the way that it travels, in a full powerslide.") \
    DO(manual_angle, 0, 1, "rad", "From the ground, in a full manual.") \
    DO(pump_height, 0, 10, "m", "That a full pump lifts the centre of mass over a right angle of transition.") \
    DO(min_jump_height, 0, 100, "m", "At a `jump_strength` of 0.") \
    DO(max_jump_height, 0, 100, "m", "At one of 1.") \
    DO(jump_grace, 0, 10, "s", "How long a jump waits for ground, and how long after leaving it one is allowed.") \
    DO(wall_jump_speed, 0, 100, "m/s", "Away from the wall.") \
    DO(spin_rate, 0, 100, "rad/s", "In the air, at a full `spin`.") \
    DO(level_rate, 0, 100, "rad/s", "The fastest that it turns to meet its landing; 0 for no levelling.") \
    DO(vert_angle, 0, 3.1416, "rad", "Steeper ground is a wall, and flying off its top is a vert air.") \
    DO(max_landing_tilt, 0, 3.1416, "rad", "Between the deck and the ground. A landing with more is a wipeout.") \
    DO(max_landing_yaw, 0, 3.1416, "rad", "Likewise, between the board's length and its travel.") \
    DO(max_landing_speed, 0, 1e4, "m/s", "Likewise, into the ground.") \
    DO(crash_speed, 0, 1e4, "m/s", "That a blow must take from it, along the ground, to be a crash.")

// Inputs, each up to 1: DO(name, its array in a batch, the member that has it, least, meaning).

#define EACH_LOOSE_INPUT(DO) \
    DO(turn, turns, steering_input, -1, "Positive is to the left of the way that it rolls.") \
    DO(hard_turn, hard_turns, steering_input, -1, "The same, but it reaches the trucks' limit however tight they are.") \
    DO(tightness, tightnesses, steering_input, 0, "Of the trucks. It starts at 0.5.") \
    DO(balance, balances, steering_input, -1, "The weight is on the heels at -1, and on the toes at 1.") \
    DO(crouch, crouches, posture, -1, "Of a rider: -1 stretches its legs, and 1 is as low as it goes.") \
    DO(lean, leans, posture, -1, "Of a rider: toward its heels at -1, and its toes at 1.")

#define EACH_CONTROLLER_INPUT(DO) \
    DO(push, pushes, controller.input, 0, "It pushes in strokes, up to its `push_speed`.") \
    DO(brake, brakes, controller.input, 0, "A share of its `brake_deceleration`.") \
    DO(slide, slides, controller.input, -1, "A powerslide. Positive swings the leading end to the left.") \
    DO(manual, manuals, controller.input, -1, "Positive is on the tail's wheels, and negative on the nose's.") \
    DO(pump, pumps, controller.input, 0, "It gains speed in transitions.") \
    DO(spin, spins, controller.input, -1, "In the air. Positive is to the left.") \
    DO(jump_strength, jump_strengths, controller.input, 0, "From its `min_jump_height` to its `max_jump_height`.")

#define EACH_SKATE_INPUT(DO) EACH_LOOSE_INPUT(DO) EACH_CONTROLLER_INPUT(DO)

// What it works out: DO(name, form, unit, meaning), where the form is NUMBER, VECTOR, POSITION, FLAG or COUNT. Or it is
// one that a file must keep within bounds: a SIZE is not negative, an ANGLE is within a turn, and a DIRECTION is short.

#define EACH_WHEEL_READING(DO) \
    DO(point, POSITION, "m", "Where it touches, or else where its probe hits.") \
    DO(normal, DIRECTION, NULL, "Of the ground there.") \
    DO(gap, SIZE, "m", "From the wheel to there; 0 if it is down.") \
    DO(load, NUMBER, "N", "Along the normal: the last tick's mean.") \
    DO(drag, NUMBER, "1/s", "Of its spin, in the next tick.")

#define EACH_FEEDBACK_READING(DO) \
    DO(wheels_down, COUNT, NULL, "How many wheels are on the ground.") \
    DO(point, POSITION, "m", "The mean of its contacts with the ground. This and the next two outlast the contact.") \
    DO(normal, DIRECTION, NULL, "The mean of their normals, out of the ground.") \
    DO(ground_velocity, VECTOR, "m/s", "Of the ground at that point.") \
    DO(load, NUMBER, "N", "On all the parts that are on the ground.") \
    DO(blow, NUMBER, "N·s", "The hardest of the last tick's contacts that were not ground, or 0.") \
    DO(blow_normal, DIRECTION, NULL, "Of that, toward the board.") \
    DO(velocity, VECTOR, "m/s", "Of the centre of mass of its seven parts.") \
    DO(acceleration, VECTOR, "m/s²", "Of that, over the last tick. A free fall reads as gravity.") \
    DO(speed, NUMBER, "m/s", "Toward its nose, over the last ground.") \
    DO(time_without_contact, NUMBER, "s", "Since any part touched anything.") \
    DO(time_off_wheels, NUMBER, "s", "Since a wheel was down.") \
    DO(asleep, FLAG, NULL, "It was read as it fell asleep, and stays so until it wakes.")

#define EACH_STEERING_READING(DO) \
    DO(tilt, ANGLE, "rad", "Of the deck, on its way to what is asked. Positive lowers its left edge.") \
    DO(backward, FLAG, NULL, "Whether it last rolled tail first.")

#define EACH_CONTROLLER_READING(DO) \
    DO(fakie, FLAG, NULL, "Whether it rolls tail first.") \
    DO(vert, FLAG, NULL, "Whether it has flown off the top of a wall, and is to come back down it.") \
    DO(speed, NUMBER, "m/s", "Of board and rider, toward the nose and over the ground.")

#define EACH_CLOCK(DO) \
    DO(state, NUMBER, "s", "Since it entered its state.") \
    DO(air, NUMBER, "s", "Of this flight, or else of the last.") \
    DO(move, NUMBER, "s", "Since its move began.") \
    DO(since_push, NUMBER, "s", "Since a stroke began. This and the next two are 3,600 if none ever did.") \
    DO(since_jump, NUMBER, "s", "Since it jumped.") \
    DO(since_landing, NUMBER, "s", "Since it landed.")

#define EACH_FORECAST_READING(DO) \
    DO(point, POSITION, "m", "Where it will land.") \
    DO(normal, DIRECTION, NULL, "Of the ground there.") \
    DO(time, NUMBER, "s", "From now.")

#define EACH_LANDING_READING(DO) \
    DO(tilt, ANGLE, "rad", "Between the deck and the ground.") \
    DO(yaw, ANGLE, "rad", "Between the board's length and its travel.") \
    DO(speed, NUMBER, "m/s", "Into the ground.") \
    DO(air_time, SIZE, "s", "Of the flight.") \
    DO(spin, NUMBER, "rad", "That it turned in the air. Positive is to the left.")

#define EACH_MEMORY_READING(DO) \
    DO(velocity, VECTOR, "m/s", "Of board and rider, as the last tick began.") \
    DO(drag, VECTOR, "m/s²", "That the ground's friction gave them in that tick.") \
    DO(top, DIRECTION, NULL, "The deck's +Y, as that tick began.") \
    DO(spin, NUMBER, "rad", "That it has turned in this flight.") \
    DO(lost_speed, NUMBER, "m/s", "That recent blows have taken, which fades.") \
    DO(jump_wait, SIZE, "s", "That is left for a jump to find ground.") \
    DO(unsupported, SIZE, "s", "Since it was last on the ground.") \
    DO(trouble, SIZE, "s", "For which it has lain overturned; or in a wipeout, has stood on its wheels.") \
    DO(jump_sequence, COUNT, NULL, "The last that it has seen.")

#define EACH_RIDER_READING(DO) \
    DO(goofy, FLAG, NULL, "Whether it was stood with its right foot toward the nose.") \
    DO(airborne, FLAG, NULL, "Whether it keeps to the deck, as it does in the air.") \
    DO(mass, SIZE, "kg", "As it mounted.") \
    DO(leg_length, SIZE, "m", "Likewise.") \
    DO(up, DIRECTION, NULL, "The ground's normal, smoothed.") \
    DO(turning, VECTOR, "rad/s", "Of that.") \
    DO(velocity, VECTOR, "m/s", "Of the deck, a tick ago.") \
    DO(spin, VECTOR, "rad/s", "Of its pelvis, a tick ago.") \
    DO(reserve, NUMBER, "J", "That its root's drive has taken and may give back. Negative if that has given more.") \
    DO(give, ANGLE, "rad", "That the ground has raised the nose against its body.")

// clang-format on
