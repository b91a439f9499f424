// Two islands that are just large enough for four regions between them.
#pragma once

#include "tests/support/random.h"
#include "tests/worlds/lab.h"

// A tree with a serial joint lands on the crowd after the first of these, and one worker must then solve it all.
enum { CROWD_SHARED_TICKS = 9, CROWD_TICKS = 12 };

// They are long and lie side by side, so that any cut goes through both, and through links of every kind.
void add_crowd(Lab *lab, Random *random);
