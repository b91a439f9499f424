// The schema as Markdown, and as plain text.
#include "schemas/explain.h"

typedef struct {
    FILE *file;
    bool markdown;
} Page;

static void print_choices(FILE *file, const char *const *choices, uint32_t mask) {
    const char *separator = "";
    for (uint32_t i = 0; choices[i]; i++) {
        if (!(mask >> i & 1)) continue;
        fprintf(file, "%s%s", separator, choices[i]);
        separator = " or ";
    }
}

static void print_type(Page page, const SchemaType *type) {
    static const char *const words[] = {
        [KIND_BOOLEAN] = "boolean",
        [KIND_INTEGER] = "integer",
        [KIND_NUMBER] = "number",
        [KIND_NAME] = "name",
        [KIND_TEXT] = "text",
        [KIND_CHOICE] = "",
        [KIND_REFERENCE] = "name or id",
        [KIND_VECTOR] = "[x, y, z]",
        [KIND_DIRECTION] = "[x, y, z]",
        [KIND_ROTATION] = "[x, y, z, w]",
        [KIND_INTERVAL] = "[low, high]",
        [KIND_PAIR] = "[a, b]",
        [KIND_POINTS] = "float32 triples",
        [KIND_INDICES] = "uint32 triples",
        [KIND_FLOATS] = "float32 array",
        [KIND_BYTES] = "uint8 array",
        [KIND_USER_DATA] = "plain data",
        [KIND_ANY] = "anything",
        [KIND_RECORD] = "map",
        [KIND_LIST] = "list of ",
        [KIND_TABLE] = "map of names to ",
    };
    FILE *file = page.file;
    if (type->name && page.markdown)
        fprintf(file, "[%s](#%s)", type->name, type->name);
    else
        fputs(type->name ? type->name : words[type->kind], file);
    if (type->item) print_type(page, type->item);
    if (type->choices) print_choices(file, type->choices, UINT32_MAX);
    if (type->or_name) fputs(" or name", file);
    if (type->or_number) fputs(" or one number", file);
    if (type->or_free) fputs(" or free or locked", file);
    if (type->or_nil) fputs(" or nil", file);
    if (type->high != 0 && type->low == -type->high)
        fprintf(file, ", ±%g", type->high);
    else if (type->high != 0 && type->low == type->high)
        fprintf(file, ", %g", type->high);
    else if (type->high != 0)
        fprintf(file, ", %g to %.8g", type->low, type->high);
    if (type->unit) fprintf(file, "%s%s", type->high != 0 ? " " : ", ", type->unit);
    if (type->most) fprintf(file, ", at most %u", type->most);
}

static void print_default(FILE *file, const SchemaType *type, const Value *value) {
    const double *numbers = value->numbers;
    switch (type->kind) {
    case KIND_BOOLEAN: fputs(value->flag ? "true" : "false", file); break;
    case KIND_INTEGER: fprintf(file, "%llu", (unsigned long long)value->integer); break;
    case KIND_NUMBER: fprintf(file, "%g", value->number); break;
    case KIND_CHOICE: fprintf(file, "\"%s\"", type->choices[value->integer]); break;
    case KIND_PAIR: fprintf(file, "[%g, %g]", numbers[0], numbers[1]); break;
    case KIND_VECTOR: fprintf(file, "[%g, %g, %g]", numbers[0], numbers[1], numbers[2]); break;
    case KIND_ROTATION: fprintf(file, "[%g, %g, %g, %g]", numbers[0], numbers[1], numbers[2], numbers[3]); break;
    default: fprintf(file, "\"%s\"", value->text.data); break;
    }
}

// The record that a type is, or is a list of, unless that is documented by name.
static const SchemaType *nameless_record(const SchemaType *type) {
    if (type->item) type = type->item;
    return type->kind == KIND_RECORD && !type->name ? type : NULL;
}

static void print_rows(Page page, const SchemaType *record, const char *prefix) {
    FILE *file = page.file;
    for (uint32_t i = 0; i < record->field_count; i++) {
        const SchemaField *field = &record->fields[i];
        char path[128];
        snprintf(path, sizeof path, "%s%s", prefix, field->name.data);
        if (page.markdown)
            fprintf(file, "| `%s` | ", path);
        else
            fprintf(file, "  %-22s ", path);
        print_type(page, field->type);
        if (field->required && record->size) fputs("; required", file);
        if (field->variants) fputs("; for a ", file);
        if (field->variants) print_choices(file, record->fields[0].type->choices, field->variants);
        if (field->fallback && !record->partial) {
            fputs("; default ", file);
            print_default(file, field->type, field->fallback);
        }
        if (page.markdown)
            fprintf(file, " | %s |\n", field->doc);
        else
            fprintf(file, "\n  %-22s %s\n", "", field->doc);

        if (!nameless_record(field->type)) continue;
        snprintf(path, sizeof path, "%s%s%s.", prefix, field->name.data, field->type->item ? "[]" : "");
        print_rows(page, nameless_record(field->type), path);
    }
}

static void print_table(Page page, const char *heading, const SchemaType *record) {
    if (record->field_count == 0) return;
    if (page.markdown)
        fprintf(page.file, "\n| %s | Type | Meaning |\n| --- | --- | --- |\n", heading);
    else
        fprintf(page.file, "\n%s:\n", heading);
    print_rows(page, record, "");
}

// A method's params or its result. Markdown links to a named record, and plain text spells it out.
static void print_part(Page page, const char *heading, const SchemaType *type) {
    const SchemaType *record = type->kind == KIND_RECORD && !page.markdown ? type : nameless_record(type);
    if (record != type || type->or_nil) {
        fprintf(page.file, "\n%s: ", heading);
        print_type(page, type);
        fputs(".\n", page.file);
        heading = "Fields";
    }
    if (record) print_table(page, heading, record);
}

static void print_method(Page page, const SchemaMethod *method) {
    fprintf(page.file, "%s%s%s%s\n", method->summary, method->details ? " " : "",
            method->details ? method->details : "", method->alone ? " It cannot be in a batch." : "");
    print_part(page, "Params", method->params);
    if (method->result) print_part(page, "Result", method->result);
}

void schema_print_help(FILE *file, const SchemaMethod *method) {
    fprintf(file, "%s: ", method->name.data);
    print_method((Page){file, false}, method);
}

static void print_index(FILE *file) {
    fputs("\n| Method | Access | What it does |\n| --- | --- | --- |\n", file);
    for (uint32_t i = 0; i < schema_method_count(); i++) {
        const SchemaMethod *method = schema_method(i);
        fprintf(file, "| [`%s`](#", method->name.data);
        for (const char *letter = method->name.data; *letter; letter++)
            if (*letter != '.') fputc(*letter, file);
        fprintf(file, ") | %s | %s |\n", access_name(method->access), method->summary);
    }
}

void schema_print_reference(FILE *file) {
    Page page = {file, true};
    fputs("# Methods\n\n"
          "`make docs` writes this page from the tables in `schemas/`. [The protocol](protocol.md) explains the wire,\n"
          "errors and access, and [the scene](scene.md) has examples.\n\n"
          "Every method also takes `world`, a name, `\"main\"` by default. A method with no result here answers nil.\n"
          "One that changes a world takes [`at_tick` and `if_revision`](authority.md) too.\n",
          file);
    print_index(file);
    for (uint32_t i = 0; i < schema_method_count(); i++) {
        fprintf(file, "\n## %s\n\n", schema_method(i)->name.data);
        print_method(page, schema_method(i));
    }
    fputs("\n# Records\n", file);
    for (const SchemaType *const *type = schema_named_types; *type; type++) {
        fprintf(file, "\n## %s\n\n%s\n", (*type)->name, (*type)->doc);
        print_table(page, "Field", *type);
    }
}
