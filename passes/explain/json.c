// The explanation for programs. docs/explain.md lists the keys.
#include "explain/explain.h"

#include <jansson.h>
#include <stdlib.h>

// File names need not be UTF-8, which JSON must.
static json_t *string_of(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

typedef json_t *Converter(const void *item);

static json_t *list_of(const GPtrArray *items, Converter *convert) {
    json_t *list = json_array();
    FOR_EACH(void, item, items)
        json_array_append_new(list, convert(item));
    return list;
}

static json_t *name_json(const void *name) {
    return string_of(name);
}

static json_t *with_place(json_t *object, Location location) {
    json_object_set_new(object, "file", string_of(location.file));
    json_object_set_new(object, "line", json_integer(location.line));
    return object;
}

static json_t *kernel_json(const void *item) {
    const KernelSummary *kernel = item;
    json_t *block =
        kernel->block_width ? json_pack("[ii]", kernel->block_width, kernel->block_height) : json_null();
    return json_pack("{so so so}", "name", string_of(kernel->name), "threads",
                     list_of(kernel->axes, name_json), "block", block);
}

static json_t *array_json(const void *item) {
    const ArraySummary *array = item;
    return json_pack("{so sb sb sb so}", "name", string_of(array->name), "read", array->is_read, "written",
                     array->is_written, "reordered", array->is_reordered, "column", string_of(array->column));
}

static json_t *finding_json(const void *item) {
    const Finding *finding = item;
    return with_place(json_pack("{ss so ss? ss?}", "kind", finding->kind, "text", string_of(finding->text),
                                "kernel", finding->kernel, "form", finding->form),
                      finding->location);
}

static json_t *idle_json(const void *item) {
    const Finding *finding = item;
    return with_place(json_pack("{ss}", "reason", finding->text), finding->location);
}

static json_t *region_json(const void *item) {
    const RegionSummary *region = item;
    const Nest *nest = region->nest;
    return with_place(json_pack("{so so sb so so so}", "name", string_of(nest->name), "function",
                                string_of(nest->function->name), "merged", region->is_merged, "kernels",
                                list_of(region->kernels, kernel_json), "arrays",
                                list_of(region->arrays, array_json), "findings",
                                list_of(region->findings, finding_json)),
                      nest->directive->location);
}

static json_t *driver_json(Driver driver) {
    return driver.function ? with_place(json_object(), driver.location) : json_null();
}

static json_t *transfer_json(const void *item) {
    const Transfer *transfer = item;
    return with_place(json_pack("{so so so sb sb sb sb so so}", "function",
                                string_of(transfer->function->name), "cause", string_of(transfer->cause),
                                "arrays", list_of(transfer->arrays, name_json), "download",
                                transfer->downloads, "upload", transfer->uploads, "sweep", transfer->is_sweep,
                                "early", transfer->is_early, "regions", list_of(transfer->regions, name_json),
                                "repeated_by", driver_json(transfer->driver)),
                      transfer->location);
}

static json_t *suggestion_json(const void *item) {
    const Suggestion *suggestion = item;
    return with_place(json_pack("{so so sb so}", "function", string_of(suggestion->function->name), "pragma",
                                string_of(suggestion->pragma), "device_arrays",
                                suggestion->uses_device_arrays, "repeated_by",
                                driver_json(suggestion->driver)),
                      suggestion->location);
}

GString *explanation_as_json(const Explanation *explanation, const char *target) {
    json_t *whole =
        json_pack("{ss so so so so}", "target", target, "regions", list_of(explanation->regions, region_json),
                  "idle_pragmas", list_of(explanation->idle, idle_json), "transfers",
                  list_of(explanation->transfers, transfer_json), "suggestions",
                  list_of(explanation->suggestions, suggestion_json));
    char *dumped = json_dumps(whole, JSON_INDENT(2));
    GString *text = g_string_append_c(g_string_new(dumped), '\n');
    free(dumped);
    json_decref(whole);
    return text;
}
