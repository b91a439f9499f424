// Between the files that turn a world into an image and back.
//
// The named state is imported by the engine's own constructors, which leaves a sound world with no pairs. The caches
// then replace its islands, its colours and the orders of its lists, and each is checked against the rest.
#pragma once

#include "daemon/base/sort.h"
#include "daemon/geometry/fabric/fabric.h"
#include "daemon/physics/api/image.h"
#include "daemon/physics/world/world.h"

typedef struct {
    World *world;
    Image *image;
    const ShapeList *shapes;
    bool caches; // whether they are used
} Import;

// lists.c

extern const ColumnForm id_columns[1], index_columns[1];

#define ID_LIST(title) TABLE(uint64_t, title, id_columns, 1 << SLOT_BITS)
#define INDEX_LIST(title) TABLE(uint32_t, title, index_columns, NONE - 1)

// Adds the ids that will be handed out next, in that order.
void list_next_ids(const Slots *slots, KeyArray *ids);
// Writes the ids that are in use, by slot, and then those.
void export_slots(Image *image, const TableForm *form, const Slots *slots);
// With caches, has the slots handed out as they were listed.
bool import_slots(const Import *import, const TableForm *form, Slots *slots);
// Has the slots hand out the ids that begin the rows of a table, and then those in `next`.
bool import_ids(const Import *import, const TableForm *form, const void *rows, uint32_t count, const TableForm *next,
                Slots *slots);
// The order of the ends at each node. The import reorders a graph that has its edges.
void export_graph(Image *image, const TableForm *form, const Graph *graph);
bool import_graph(const Import *import, const TableForm *form, Graph *graph);
// The slot of a body that a row names, or else 0 and a fault.
uint32_t import_body(const Import *import, const TableForm *form, uint32_t row, BodyId id);

// fabrics.c

// As a ShapeList.
typedef struct {
    Array(Fabric *) fabrics;
    Map row_of_address;
} FabricList;

uint32_t fabric_list_row(FabricList *list, Fabric *fabric);
void fabric_list_free(FabricList *list);
void export_fabrics(const FabricList *list, Image *image);
bool import_fabrics(FabricList *list, Image *image);

// Each of the other files has a pair of these.

void export_bodies(const World *world, Image *image, ShapeList *shapes);
bool import_bodies(const Import *import);
void export_softs(const World *world, Image *image);
bool import_softs(const Import *import);
// Once all that only a rigid body can have has been imported.
bool check_softs(const Import *import);
void export_attachments(const World *world, Image *image);
bool import_attachments(const Import *import);
void export_joints(const World *world, Image *image);
bool import_joints(const Import *import);
void export_inputs(const World *world, Image *image);
bool import_inputs(const Import *import);
void export_relations(const World *world, Image *image);
bool import_relations(const Import *import);
void export_wheels(const World *world, Image *image);
bool import_wheels(const Import *import);
void export_sleep(const World *world, Image *image);
bool import_sleep(const Import *import);

// These are caches.

void export_places(const World *world, Image *image);
bool import_places(const Import *import);
void export_assemblies(const World *world, Image *image);
bool import_assemblies(const Import *import);
void export_islands(const World *world, Image *image);
bool import_islands(const Import *import);
void export_contacts(const World *world, Image *image);
bool import_contacts(const Import *import);
void export_links(const World *world, Image *image);
bool import_links(const Import *import);
void export_bonds(const World *world, Image *image);
bool import_bonds(const Import *import);

// The caches' tables that hold more than a list.
extern const TableForm body_cache_table, extent_table, collider_cache_table, joint_cache_table, island_table,
    member_table, pair_table, contact_table, link_table;
