#include "linker.h"

#include "ir/type.h"
#include "spelling.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace frontend {
namespace {

template <typename Item> GPtrArray *to_list(const std::vector<Item *> &items) {
    GPtrArray *list = g_ptr_array_new();
    for (Item *item : items)
        g_ptr_array_add(list, item);
    return list;
}

template <typename Entity>
Entity *find_or_add(std::map<std::string, Entity *> &table, const std::string &name) {
    Entity *&entity = table[name];
    if (!entity)
        entity = ARENA_NEW(Entity);
    return entity;
}

// Records are told apart by numbers: two have the same number while nothing shows that they differ.
using Numbering = std::map<const Record *, size_t>;

std::string describe(const Type *type, Numbering &numbering) {
    std::string text =
        std::to_string(type->kind) + (type->is_const ? "c" : "") + (type->is_volatile ? "v" : "");
    if (type->kind == TYPE_RECORD)
        return text + "#" + std::to_string(numbering[type->record]);
    if (type->element)
        return text + "[" + std::to_string(type->length) + "]" + describe(type->element, numbering);
    return text + type->name;
}

std::string describe(const Record *record, Numbering &numbering) {
    std::string text = std::string(record->is_union ? "union " : "struct ") +
                       (record->name ? record->name : "") + " " + std::to_string(record->size) + " " +
                       std::to_string(record->alignment);
    FOR_EACH(Field, field, record->fields)
        text += std::string(";") + (field->name ? field->name : "") + " " + std::to_string(field->offset) +
                " " + std::to_string(field->bit_width) + " " + describe(field->type, numbering);
    return text;
}

bool locations_equal(Location a, Location b) {
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

// A unit that saw only `extern double a[]` learns the length.
void complete_array_type(Node *use) {
    Type *defined = use->variable->type;
    if (use->type->kind == TYPE_ARRAY && use->type->length < 0 && defined->kind == TYPE_ARRAY &&
        types_equal(use->type->element, defined->element))
        use->type = defined;
}

} // namespace

SourceFile *Linker::share(const SourceFile &seen) {
    SourceFile *file = find_or_add(files, seen.path);
    if (!file->name) {
        char *copy = static_cast<char *>(arena_allocate(seen.length + 1));
        std::copy_n(seen.text, seen.length, copy);
        *file = seen;
        file->text = copy;
    }
    file->is_included_absolutely |= seen.is_included_absolutely;
    return file;
}

Function *Linker::external_function(const std::string &name) {
    return find_or_add(external_functions, name);
}

Variable *Linker::external_variable(const std::string &name) {
    return find_or_add(external_variables, name);
}

bool Linker::define(const void *entity, const char *name, Definition definition) {
    Definition &earlier = definitions[entity];
    if (definition.strength == Strength::Strong && earlier.strength == Strength::Strong) {
        report_error(definition.location, "'%s' is defined in two files; remove one, or make them static",
                     name);
        report_note(earlier.location, "the other definition is here");
    }
    if (definition.strength <= earlier.strength)
        return false;
    earlier = definition;
    return true;
}

bool Linker::define(Function *function, Strength strength, Location location) {
    if (!define(function, function->name, {strength, location}))
        return false;
    if (function->body)
        llvm::erase_if(variables, [&](const Variable *local) { return local->function == function; });
    // It takes its place in the list where it is defined, not where it was first mentioned.
    if (auto place = listed.find(function); place != listed.end()) {
        functions[place->second] = nullptr;
        listed.erase(place);
    }
    list(function);
    return true;
}

bool Linker::define(Variable *variable, Strength strength, Location location) {
    list(variable);
    return define(variable, variable->name, {strength, location});
}

void Linker::list(Unit *unit) {
    units.push_back(unit);
}

void Linker::list(Function *function) {
    if (listed.try_emplace(function, functions.size()).second)
        functions.push_back(function);
}

void Linker::list(Variable *variable) {
    if (listed.try_emplace(variable, variables.size()).second)
        variables.push_back(variable);
}

void Linker::add_record(Record *record, Location first_declaration, bool is_complete) {
    records.push_back({record, first_declaration, is_complete});
}

void Linker::add_record_type(Type *type) {
    record_types.push_back(type);
}

void Linker::add_use(Node *node) {
    uses.push_back(node);
}

void Linker::add_function_name(const std::string &name) {
    function_names.push_back(name);
}

void Linker::add_library_name(LibraryName name) {
    library_names.push_back(std::move(name));
}

void Linker::check_library_names() const {
    for (const auto &[name, location, is_editable] : library_names) {
        if (llvm::is_contained(function_names, name))
            continue;
        const char *guess = nearest(name, function_names);
        report_error(location, "unknown function '%s' in library%s", name.c_str(), did_you_mean(guess, ""));
        if (guess && is_editable)
            ::report_fix(location, static_cast<int>(name.size()), guess);
    }
}

// Where files use one tag for different records, the one that shares the forward declaration is meant.
Record *Linker::completion(const UnitRecord &incomplete) const {
    Record *first = nullptr;
    for (const UnitRecord &other : records) {
        if (!other.is_complete || other.record->name != incomplete.record->name ||
            other.record->is_union != incomplete.record->is_union)
            continue;
        if (locations_equal(other.first_declaration, incomplete.first_declaration))
            return other.record;
        if (!first)
            first = other.record;
    }
    return first ? first : incomplete.record;
}

// All records start alike, and each round splits those whose members differ under the last numbering.
// That ends, and unlike a comparison of members it needs no care for records that point to themselves.
Linker::RecordMap Linker::shared_records() const {
    RecordMap complete;
    for (const UnitRecord &entry : records)
        complete[entry.record] = entry.is_complete ? entry.record : completion(entry);
    Numbering numbering;
    for (size_t count = 0;;) {
        std::map<std::string, size_t> numbers;
        std::vector<Record *> firsts;
        Numbering finer;
        for (const UnitRecord &entry : records) {
            Record *record = complete[entry.record];
            auto [place, is_new] = numbers.emplace(describe(record, numbering), firsts.size());
            if (is_new)
                firsts.push_back(record);
            finer[entry.record] = place->second;
        }
        numbering = std::move(finer);
        if (std::exchange(count, firsts.size()) == firsts.size()) {
            RecordMap shared;
            for (const UnitRecord &entry : records)
                shared[entry.record] = firsts[numbering[entry.record]];
            return shared;
        }
    }
}

void Linker::share_records() {
    RecordMap shared = shared_records();
    for (Type *type : record_types) {
        type->record = shared[type->record];
        type->size = type->record->size;
    }
    llvm::DenseMap<const void *, Field *> shared_fields;
    for (auto [own, record] : shared)
        for (guint n = 0; n < own->fields->len; n++)
            shared_fields[own->fields->pdata[n]] = static_cast<Field *>(record->fields->pdata[n]);
    for (Node *use : uses)
        if (use->kind != NODE_VARIABLE)
            use->field = shared_fields[use->field];
}

Program *Linker::finish() {
    llvm::erase(functions, nullptr);
    share_records();
    for (Node *use : uses)
        if (use->kind == NODE_VARIABLE)
            complete_array_type(use);
    for (const auto &named : library_names)
        for (Function *function : functions)
            function->is_library |= named.name == function->name;
    Program *program = ARENA_NEW(Program);
    *program = {to_list(units), to_list(functions), to_list(variables), g_ptr_array_new(), false};
    return program;
}

} // namespace frontend
