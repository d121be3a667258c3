// What the units share: files, external functions and variables, and records. Each unit is converted
// against these tables, and `finish` settles what only the whole program can tell.
#pragma once

#include "ir/ir.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <string>
#include <vector>

namespace frontend {

// Of two definitions of one name, the stronger wins.
enum class Strength { Declared, Inline, Weak, Tentative, Strong };

// A function in `#pragma hybrid library`.
struct LibraryName {
    std::string name;
    Location location;
    bool is_editable;
};

class Linker {
  public:
    // The one file of that path, with a text of its own.
    SourceFile *share(const SourceFile &seen);

    // The one entity of an external name. It has no name yet if it is new.
    Function *external_function(const std::string &name);
    Variable *external_variable(const std::string &name);
    // Whether this definition beats those before it. Reports a second strong one.
    bool define(Function *function, Strength strength, Location location);
    bool define(Variable *variable, Strength strength, Location location);

    // Each adds to the program's lists, once.
    void list(Unit *unit);
    void list(Function *function);
    void list(Variable *variable);

    // A unit makes records of its own, and hands over all that points to them, or to a shared variable.
    void add_record(Record *record, Location first_declaration, bool is_complete);
    void add_record_type(Type *type);
    void add_use(Node *node);

    void add_function_name(const std::string &name);
    void add_library_name(LibraryName name);
    void check_library_names() const;

    Program *finish();

  private:
    struct Definition {
        Strength strength = Strength::Declared;
        Location location = {};
    };
    struct UnitRecord {
        Record *record;
        Location first_declaration;
        bool is_complete;
    };
    using RecordMap = std::map<const Record *, Record *>;

    bool define(const void *entity, const char *name, Definition definition);
    Record *completion(const UnitRecord &incomplete) const;
    RecordMap shared_records() const;
    void share_records();

    std::map<std::string, SourceFile *> files;
    std::map<std::string, Function *> external_functions;
    std::map<std::string, Variable *> external_variables;
    std::map<const void *, Definition> definitions;
    std::vector<Unit *> units;
    std::vector<Function *> functions; // with gaps until `finish`
    std::vector<Variable *> variables;
    llvm::DenseMap<const void *, size_t> listed; // to its place in one of those
    std::vector<UnitRecord> records;
    std::vector<Type *> record_types;
    std::vector<Node *> uses;
    std::vector<std::string> function_names;
    std::vector<LibraryName> library_names;
};

} // namespace frontend
