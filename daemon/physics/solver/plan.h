// Which awake bodies and links go into which batch. That depends on the number of workers, and cannot change a result:
// every body meets its links in the order of their colours, whatever batch they are in.
#pragma once

#include "daemon/base/deal.h"
#include "daemon/physics/solver/batch.h"

// A batch's weight is its bodies plus its links. At the greater of these its numbers fill about half a megabyte, and
// stay in one core's cache through all the substeps; under the lesser, its colours no longer fill the lanes.
enum { LEAST_WEIGHT = 400, MOST_WEIGHT = 1400 };

// Small islands are packed whole into portions. Large ones make up the crowd, which is cut by place into regions, and
// those are the first portions. A link between two regions belongs to one, and puts its other body on a seam.
typedef struct Plan {
    uint32_t regions;
    IndexArray rungs;                  // by portion
    IndexArray island_portions;        // by island; NONE for the crowd
    Deal bodies, links;                // by their places in the awake lists
    IndexArray seats;                  // by body, in its batch
    Array(atomic_bool) on_seam;        // by body; seating clears it
    atomic_bool indivisible;           // one worker must solve all the regions
    uint32_t floats[POOL_MAX_THREADS]; // that each member of the team needs
} Plan;

// plan.c

void plan_make(World *world, Stepper *stepper);
void plan_free(Plan *plan);

// regions.c

// Gives each awake body one of the plan's regions, unless those that they have will still do.
void regions_review(World *world, Stepper *stepper, uint32_t crowd_links);

// layout.c

// The most seats that the portions [first, end) can need.
uint32_t seats_needed(const World *world, const Plan *plan, uint32_t lanes, uint32_t first, uint32_t end);
// Makes room for so many from FIRST_SEAT on.
void rows_reserve(Rows *rows, uint32_t seats);
void rows_free(Rows *rows);

// Its `parts`, `world`, `kernels`, `rows` and `first_seat` are already set. Its links can be laid out once every body
// of their islands is seated.
void batch_seat_bodies(Batch *batch);
void batch_lay_out_links(Batch *batch);
// Gives it room for as many as it has then counted, aligned for its lanes.
void batch_take_floats(Batch *batch, float *floats);
void batch_free(Batch *batch);
