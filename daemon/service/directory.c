#include "daemon/service/directory.h"

#include "daemon/base/memory.h"

// The seed is an address, which differs from run to run, so that nobody can prepare names that collide.
static uint64_t hash_of(Text name) {
    static const char anchor = 0;
    return hash_bytes((uintptr_t)&anchor, name.data, name.size);
}

Text directory_name(const Directory *directory, uint32_t index) {
    if (index == NONE) return (Text){0};
    return (Text){directory->entries.items[index].name, directory->entries.items[index].size};
}

uint32_t directory_find(const Directory *directory, Text name) {
    if (directory->entries.count == 0) return NONE;
    uint32_t index = map_get(&directory->first_with_hash, hash_of(name));
    while (index != NONE && !text_equal(directory_name(directory, index), name))
        index = directory->entries.items[index].next;
    return index;
}

uint32_t directory_add(Directory *directory, Text name, uint64_t value) {
    uint64_t hash = hash_of(name);
    DirectoryEntry entry = {memory_resize(NULL, name.size + 1, 1), value, name.size,
                            map_get(&directory->first_with_hash, hash)};
    memcpy(entry.name, name.data, name.size);
    entry.name[name.size] = '\0';
    uint32_t index = directory->spare.count ? array_pop(&directory->spare) : directory->entries.count;
    if (index == directory->entries.count) array_resize(&directory->entries, index + 1);
    directory->entries.items[index] = entry;
    map_set(&directory->first_with_hash, hash, index);
    return index;
}

void directory_remove(Directory *directory, uint32_t index) {
    if (index == NONE) return;
    DirectoryEntry *entries = directory->entries.items;
    uint64_t hash = hash_of(directory_name(directory, index));
    uint32_t first = map_get(&directory->first_with_hash, hash), *link = &first;
    while (*link != index) link = &entries[*link].next;
    *link = entries[index].next;
    if (first == NONE)
        map_remove(&directory->first_with_hash, hash);
    else
        map_set(&directory->first_with_hash, hash, first);
    free(entries[index].name);
    entries[index] = (DirectoryEntry){0};
    array_push(&directory->spare, index);
}

uint32_t directory_find_or_add(Directory *directory, Text name, uint32_t most) {
    uint32_t index = directory_find(directory, name);
    return index == NONE && directory->entries.count < most ? directory_add(directory, name, 0) : index;
}

void directory_copy(Directory *directory, const Directory *source) {
    directory_free(directory);
    *directory = (Directory){0};
    for (uint32_t i = 0; i < source->entries.count; i++)
        directory_add(directory, directory_name(source, i), source->entries.items[i].value);
}

void directory_free(Directory *directory) {
    for (uint32_t i = 0; i < directory->entries.count; i++) free(directory->entries.items[i].name);
    array_free(&directory->entries);
    array_free(&directory->spare);
    map_free(&directory->first_with_hash);
}

void directory_offer(const Directory *directory, Nearest *nearest) {
    for (uint32_t i = 0; i < directory->entries.count; i++)
        if (!nearest_offer(nearest, directory_name(directory, i))) return;
}

bool directory_refuse(const Directory *directory, const Directory *more, const char *noun, Text name, const char *field,
                      Refusal *refusal) {
    Nearest nearest = nearest_begin(name);
    if (more) directory_offer(more, &nearest);
    directory_offer(directory, &nearest);
    return refuse(refusal, REFUSED_NOT_FOUND, field, "there is no %s \"%s\"%s", noun, name_escape(name).string,
                  nearest_suggestion(&nearest).string);
}
