// An extent has no name that the host could pass, and a stride such as `sj = nx * nz` hides the shape. Both
// give way to their definitions if those cannot have changed. Otherwise `sizeof` recovers an extent.
#include "kernels/flatten.h"

#include "analysis/facts.h"
#include "support/diagnostics.h"

static bool has_namesake(const Function *function, const Variable *variable) {
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_DECLARE && node->variable != variable && !node->variable->is_extent &&
            g_str_equal(node->variable->name, variable->name))
            return true;
    return false;
}

static bool still_holds(const Facts *facts, const Function *function, Node *definition) {
    FOR_EACH_NODE(node, definition) {
        bool is_arithmetic_node = node->kind == NODE_INTEGER || node->kind == NODE_CAST ||
                                  node->kind == NODE_BINARY || node->kind == NODE_UNARY;
        bool is_fixed = node->kind == NODE_VARIABLE && node->variable->storage <= STORAGE_PARAMETER &&
                        !node->type->is_volatile && is_unchanged(facts, node->variable) &&
                        (node->variable->is_extent || !has_namesake(function, node->variable));
        if (!is_integer(node->type) || !(is_arithmetic_node || is_fixed))
            return false;
    }
    return true;
}

static const char *measured_extent(const Region *region, const Variable *extent) {
    FOR_EACH(Outer, outer, region->outers) {
        const char *text = outer->origin ? outer->text : NULL;
        for (Type *type = text ? outer->origin->type : &type_void; is_variably_modified(type);
             type = type->element) {
            if (type->extent == extent)
                return arena_format("(sizeof(*%s) ? (long)(sizeof(%s) / sizeof(*%s)) : 0)", text, text, text);
            text = arena_format("*%s", text);
        }
    }
    return extent->extent_text;
}

void resolve_definitions(Region *region) {
    Function *function = region->nest->function;
    g_autoptr(Facts) facts = gather_facts(function->body);
    FOR_EACH(Outer, outer, region->outers) {
        Variable *origin = outer->origin;
        if (!origin || origin->storage != STORAGE_AUTOMATIC || !is_integer(origin->type) ||
            !mentions(region->body, outer->variable))
            continue;
        Node *definition = origin->type->is_volatile ? NULL : definition_of(facts, origin);
        if (definition && !mentions(definition, origin) && still_holds(facts, function, definition)) {
            Copier copier = outer_copier(region);
            replace_equal(region->body, make_variable(outer->variable),
                          make_cast(origin->type, copy_tree(&copier, definition)));
            g_hash_table_unref(copier.renamed);
        } else if (origin->is_extent && !(outer->text = measured_extent(region, origin))) {
            report_error(origin->location,
                         "a region depends on this array length, which has no name where it stands; "
                         "keep the length in a local variable that does not change");
        }
    }
}
