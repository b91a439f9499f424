// A realm as an image: its world's tables, and those of all that the daemon adds.
#pragma once

#include "daemon/physics/api/image.h"
#include "daemon/service/realm/realm.h"

void realm_export(const Realm *realm, Image *image);
// Returns NULL if the image has a fault.
Realm *realm_import(Image *image);

// Between the files that do that.

typedef struct {
    Realm *realm;
    Image *image;
    ShapeList shapes;
    msgpack_zone *zone; // for what is MessagePack within a cell
} RealmImport;

#define NAME_COLUMN(Row) COLUMN(Row, "name", name, BYTES, RANGE(0, MAX_NAME_SIZE))

static inline Bytes name_bytes(const Directory *directory, uint32_t index) {
    Text name = directory_name(directory, index);
    return (Bytes){name.data, name.size};
}

static inline Text bytes_text(Bytes bytes) {
    return (Text){bytes.data, bytes.size};
}

// Whether a row's name is one that the directory could be given.
bool check_new_name(Image *image, const TableForm *form, uint32_t row, const Directory *directory, Bytes name);

void export_catalog(const Catalog *catalog, Image *image, ShapeList *shapes);
bool import_catalog(RealmImport *import);
// With their definitions. The import gives no body its rig.
void export_rigs(const Realm *realm, Image *image, ShapeList *shapes);
bool import_rigs(RealmImport *import);
// By slot: the id of each body's rig. Returns NULL after a fault.
const uint64_t *find_rigs_of_bodies(RealmImport *import);
extern const TableForm rig_table;
void export_queue(const Queue *queue, Image *image);
bool import_queue(RealmImport *import);
void export_backlog(const Backlog *backlog, Image *image, ShapeList *shapes);
bool import_backlog(RealmImport *import);
