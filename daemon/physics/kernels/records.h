// How the kernels reach the records of a batch's bodies and links, which may be those of several worlds.
#pragma once

#include "daemon/base/lanes/vectors.h"
#include "daemon/physics/solver/batch.h"

// Whose records a block's lanes stand for.
typedef struct {
    World *only;        // if `each` is NULL
    World *const *each; // by lane
} LaneWorlds;

LANE_FUNCTION World *world_in_lane(LaneWorlds worlds, int lane) {
    return worlds.each ? worlds.each[lane] : worlds.only;
}

// Where a row is: its table in a World, itself in a record, and the size of a record.
typedef struct {
    size_t table, row, stride;
} RowPlace;

LANE_FUNCTION float *row_in(const World *world, RowPlace place, uint32_t index) {
    char *records;
    memcpy((void *)&records, (const char *)world + place.table, sizeof records);
    return (float *)(records + index * place.stride + place.row);
}

SHARED_LANE_FUNCTION void gather_across(World *const *worlds, size_t table, size_t row, size_t stride,
                                        const uint32_t *index, Wide columns[ROW_FLOATS]) {
    const float *rows[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = row_in(worlds[lane], (RowPlace){table, row, stride}, index[lane]);
    wide_load_rows(rows, columns);
}

SHARED_LANE_FUNCTION void scatter_across(World *const *worlds, size_t table, size_t row, size_t stride,
                                         const uint32_t *index, const Wide columns[ROW_FLOATS]) {
    float *rows[LANES], discarded[ROW_FLOATS];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = index[lane] ? row_in(worlds[lane], (RowPlace){table, row, stride}, index[lane]) : discarded;
    wide_store_rows(rows, columns);
}

// These two copy, so that a batch of one world can keep its columns in registers.
LANE_FUNCTION void records_gather(LaneWorlds worlds, RowPlace place, const uint32_t *index, Wide columns[ROW_FLOATS]) {
    if (__builtin_expect(!worlds.each, 1)) {
        wide_gather(row_in(worlds.only, place, 0), place.stride, index, columns);
        return;
    }
    Wide copy[ROW_FLOATS];
    gather_across(worlds.each, place.table, place.row, place.stride, index, copy);
    UNROLLED
    for (int i = 0; i < ROW_FLOATS; i++) columns[i] = copy[i];
}

LANE_FUNCTION void records_scatter(LaneWorlds worlds, RowPlace place, const uint32_t *index,
                                   const Wide columns[ROW_FLOATS]) {
    if (__builtin_expect(!worlds.each, 1)) {
        wide_scatter(row_in(worlds.only, place, 0), place.stride, index, columns);
        return;
    }
    Wide copy[ROW_FLOATS];
    UNROLLED
    for (int i = 0; i < ROW_FLOATS; i++) copy[i] = columns[i];
    scatter_across(worlds.each, place.table, place.row, place.stride, index, copy);
}

// Reads or writes a row, named as a member, of the records in a table of each lane's world.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define RECORD_OF(table) __typeof__(*((World *)NULL)->table.items)
#define ROW_PLACE(table, row)                                                                                          \
    ((RowPlace){offsetof(World, table.items), offsetof(RECORD_OF(table), row), sizeof(RECORD_OF(table))})
// NOLINTEND(bugprone-macro-parentheses)
#define READ_RECORDS(worlds, table, row, index, columns) records_gather(worlds, ROW_PLACE(table, row), index, columns)
#define WRITE_RECORDS(worlds, table, row, index, columns) records_scatter(worlds, ROW_PLACE(table, row), index, columns)

// Of the block of bodies that begins at this seat.
LANE_FUNCTION LaneWorlds worlds_of_seats(const Batch *batch, uint32_t seat) {
    return (LaneWorlds){batch->world, batch->part_count > 1 ? batch->seat_worlds.items + seat : NULL};
}

// Of the block of links that has these records.
LANE_FUNCTION LaneWorlds worlds_of_links(const Batch *batch, const uint32_t *records) {
    if (batch->part_count == 1) return (LaneWorlds){batch->world, NULL};
    return (LaneWorlds){batch->world, batch->lane_worlds.items + (records - batch->records.items)};
}
