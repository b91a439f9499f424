// Shapes from a word and the flags that size it: `box --size 2 1 2`.
#pragma once

#include "clients/ctl/session.h"

// Turns `shape` and those flags among the arguments into the `shape` that a method takes. Gives its extent along each
// axis, unless it came as JSON.
void shape_from_words(Session *session, Datum *arguments, double size[3]);

// Whether any flag that sizes a shape was given.
bool shape_is_sized(Datum arguments);

// Fills in `shape`, and the sizes that were not given, from a result of shape.get.
void shape_keep_rest(Session *session, Datum *arguments, Datum present);

// The size of a result of `shape.get`, along each axis.
void shape_measure(Datum shape, double size[3]);
