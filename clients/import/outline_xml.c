// XML, by way of Expat.
#include "clients/import/outline.h"

#include <expat.h>

typedef struct {
    XML_Parser parser;
    Outline *outline;
    Entry *open;
    size_t skipped_lines;
    Problem *problem;
    bool refused;
} Xml;

static size_t line_now(const Xml *xml) {
    return xml->skipped_lines + XML_GetCurrentLineNumber(xml->parser);
}

static void give_up(Xml *xml) {
    xml->refused = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

static void open_element(void *context, const char *kind, const char **attributes) {
    Xml *xml = context;
    size_t line = line_now(xml);
    Entry *element = outline_add(xml->outline, xml->open, text_of(kind), line, xml->problem), *added = element;
    for (; added && attributes[0]; attributes += 2) {
        if (strncmp(attributes[0], "xmlns", strlen("xmlns")) == 0) continue;
        added = outline_add(xml->outline, element, text_of(attributes[0]), line, xml->problem);
        if (added) added->value = outline_keep(xml->outline, text_of(attributes[1]));
    }
    if (added) {
        xml->open = element;
    } else {
        give_up(xml);
    }
}

static void close_element(void *context, const char *kind) {
    (void)kind;
    Xml *xml = context;
    if (!xml->refused) xml->open = xml->open->parent;
}

// Entities and default attributes can make a small file vast, or name other files.
static void check_doctype(void *context, const char *name, const char *system, const char *public, int declares) {
    (void)name, (void)system, (void)public;
    Xml *xml = context;
    if (!declares) return;
    problem_set(xml->problem, "line %zu: a DOCTYPE may not declare entities, or anything else", line_now(xml));
    give_up(xml);
}

static bool explain_fault(const Xml *xml) {
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    const Entry *open = xml->open;
    if (open->parent && (code == XML_ERROR_TAG_MISMATCH || code == XML_ERROR_NO_ELEMENTS))
        return problem_set(xml->problem, "line %zu: the <%.64s> of line %zu is not closed", line_now(xml), open->kind,
                           open->line);
    return problem_set(xml->problem, "line %zu, column %zu: broken XML: %s", line_now(xml),
                       (size_t)XML_GetCurrentColumnNumber(xml->parser) + 1, XML_ErrorString(code));
}

bool outline_from_xml(Outline *outline, Bytes *file, Problem *problem) {
    if (!outline_begin(outline, file, problem)) return false;
    outline->is_xml = true;
    Xml xml = {.outline = outline, .open = outline->top, .problem = problem};
    // XML allows no blanks before its declaration, but other readers of URDF do.
    Text text = {file->data, (uint32_t)file->size};
    for (; text.size > 0 && (unsigned char)*text.data <= ' '; text.data++, text.size--)
        xml.skipped_lines += *text.data == '\n';
    // Editors save a file in another encoding and leave its declaration as it was, so the bytes decide.
    xml.parser = XML_ParserCreate(utf8_is_valid(text) ? "UTF-8" : "ISO-8859-1");
    if (!xml.parser) return problem_set(problem, "out of memory");
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, open_element, close_element);
    XML_SetStartDoctypeDeclHandler(xml.parser, check_doctype);
    bool read = XML_Parse(xml.parser, text.data, (int)text.size, XML_TRUE) == XML_STATUS_OK;
    if (!read && !xml.refused) explain_fault(&xml);
    XML_ParserFree(xml.parser);
    return read;
}
