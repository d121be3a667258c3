// A worklist solver that passes on only what is new. In a large model thousands of pointers have the same
// large set, so sets are shared, and so are the edges of the loads and stores that go through one set.
#include "analysis/points_to_graph.h"

#include "ir/type.h"
#include "support/arena.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    const Field *field;
    Cell *value;
    bool is_store;
    Watcher *watcher; // if set, the others are not
    void *context;
} Use;

struct Cell {
    GPtrArray *objects;
    GSList *arrivals; // sets that are yet to be merged; the cell is queued while there are any
    GSList *successors;
    GSList *uses;
    bool is_constant;
};

typedef struct {
    Cell *address;
    Cell *anywhere;   // what was stored with no field
    Cell *everything; // what was stored with one, too
    GSList *fields;
} Parts;

typedef enum { MEMO_MEMBER, MEMO_LOAD, MEMO_SET_LOAD, MEMO_SET_STORE } MemoKind;

typedef struct {
    MemoKind kind;
    const void *owner;
    const Field *field;
} MemoKey;

static GHashTable *sets, *parts_by_object, *memos;
static GQueue queue = G_QUEUE_INIT;

static guint hash_set(const void *set) {
    guint hash = 0;
    FOR_EACH(Object, object, (const GPtrArray *)set)
        hash = hash * 1000003 + (guint)object->id;
    return hash;
}

static gboolean are_equal_sets(const void *left, const void *right) {
    const GPtrArray *a = left, *b = right;
    return a->len == b->len && (!a->len || memcmp(a->pdata, b->pdata, a->len * sizeof(void *)) == 0);
}

// Passes on several threads ask for unions.
static GPtrArray *intern_set(GPtrArray *sorted) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!sets)
        sets = g_hash_table_new(hash_set, are_equal_sets);
    GPtrArray *known = g_hash_table_lookup(sets, sorted);
    if (known)
        g_ptr_array_unref(sorted);
    else
        g_hash_table_add(sets, sorted);
    pthread_mutex_unlock(&lock);
    return known ? known : sorted;
}

GPtrArray *empty_object_set(void) {
    static GPtrArray *empty;
    if (!empty)
        empty = intern_set(g_ptr_array_new());
    return empty;
}

GPtrArray *object_set_of(Object *object) {
    GPtrArray *set = g_ptr_array_sized_new(1);
    g_ptr_array_add(set, object);
    return intern_set(set);
}

static int compare_ids(const void *a, const void *b) {
    return (*(Object *const *)a)->id - (*(Object *const *)b)->id;
}

GPtrArray *object_set_from(GPtrArray *objects) {
    g_ptr_array_sort(objects, compare_ids);
    guint kept = 0;
    FOR_EACH(Object, object, objects)
        if (!kept || objects->pdata[kept - 1] != object)
            objects->pdata[kept++] = object;
    g_ptr_array_set_size(objects, (int)kept);
    return intern_set(objects);
}

static GPtrArray *united(GPtrArray *a, GPtrArray *b) {
    if (a == b || !a->len || !b->len)
        return a->len ? a : b;
    GPtrArray *both = g_ptr_array_sized_new(a->len + b->len);
    for (guint i = 0, j = 0; i < a->len || j < b->len;) {
        int order = i == a->len ? 1 : j == b->len ? -1 : compare_ids(&a->pdata[i], &b->pdata[j]);
        g_ptr_array_add(both, order <= 0 ? a->pdata[i] : b->pdata[j]);
        i += order <= 0;
        j += order >= 0;
    }
    return intern_set(both);
}

static guint hash_memo(const void *memo) {
    const MemoKey *key = memo;
    return (g_direct_hash(key->owner) * 31 + g_direct_hash(key->field)) * 4 + key->kind;
}

static gboolean are_equal_memos(const void *left, const void *right) {
    const MemoKey *a = left, *b = right;
    return a->kind == b->kind && a->owner == b->owner && a->field == b->field;
}

void reset_cells(void) {
    g_clear_pointer(&parts_by_object, g_hash_table_unref);
    g_clear_pointer(&memos, g_hash_table_unref);
    parts_by_object = g_hash_table_new(NULL, NULL);
    memos = g_hash_table_new_full(hash_memo, are_equal_memos, g_free, NULL);
}

Cell *new_cell(void) {
    Cell *cell = ARENA_NEW(Cell);
    cell->objects = empty_object_set();
    return cell;
}

// Returns whether the cell is new.
static bool find_memo(MemoKind kind, const void *owner, const Field *field, Cell **cell) {
    MemoKey key = {kind, owner, field};
    *cell = g_hash_table_lookup(memos, &key);
    if (*cell)
        return false;
    *cell = new_cell();
    g_hash_table_insert(memos, g_memdup2(&key, sizeof key), *cell);
    return true;
}

GPtrArray *cell_objects(const Cell *cell) {
    return cell ? cell->objects : empty_object_set();
}

static void send(GPtrArray *set, Cell *cell) {
    if (!set->len || set == cell->objects || (cell->arrivals && cell->arrivals->data == set))
        return;
    if (!cell->arrivals)
        g_queue_push_tail(&queue, cell);
    cell->arrivals = g_slist_prepend(cell->arrivals, set);
}

void flow(Cell *from, Cell *to) {
    if (!from || from == to)
        return;
    if (!from->is_constant)
        from->successors = g_slist_prepend(from->successors, to);
    send(from->objects, to);
}

Cell *either(Cell *a, Cell *b) {
    if (!a || !b || a == b)
        return a ? a : b;
    Cell *both = new_cell();
    flow(a, both);
    flow(b, both);
    return both;
}

static Parts *parts_of(Object *object) {
    Parts *parts = g_hash_table_lookup(parts_by_object, object);
    if (parts)
        return parts;
    parts = ARENA_NEW(Parts);
    *parts = (Parts){new_cell(), new_cell(), new_cell(), NULL};
    *parts->address = (Cell){.objects = object_set_of(object), .is_constant = true};
    flow(parts->anywhere, parts->everything);
    g_hash_table_insert(parts_by_object, object, parts);
    return parts;
}

Cell *cell_pointing_to(Object *object) {
    return parts_of(object)->address;
}

static bool is_untyped_pointer(const Type *type) {
    return type->kind == TYPE_POINTER && type->element->kind == TYPE_VOID;
}

// Programs view one struct as another that begins alike.
static bool may_overlay(const Field *a, const Field *b) {
    return a->offset == b->offset &&
           (types_equal(a->type, b->type) || is_untyped_pointer(a->type) || is_untyped_pointer(b->type));
}

static Cell *member_of(Object *object, const Field *field) {
    Cell *cell = NULL, *other = NULL;
    if (!find_memo(MEMO_MEMBER, object, field, &cell))
        return cell;
    Parts *parts = parts_of(object);
    flow(parts->anywhere, cell);
    flow(cell, parts->everything);
    for (GSList *known = parts->fields; known; known = known->next) {
        if (!may_overlay(field, known->data))
            continue;
        find_memo(MEMO_MEMBER, object, known->data, &other);
        flow(cell, other);
        flow(other, cell);
    }
    parts->fields = g_slist_prepend(parts->fields, (void *)field);
    return cell;
}

GPtrArray *held_objects(const Object *object) {
    const Parts *parts = g_hash_table_lookup(parts_by_object, object);
    return cell_objects(parts ? parts->everything : NULL);
}

Cell *contents_of(Object *object, const Field *field) {
    return field ? member_of(object, field) : parts_of(object)->everything;
}

static Cell *inlet_of(Object *object, const Field *field) {
    return field ? member_of(object, field) : parts_of(object)->anywhere;
}

static Cell *part_of(Object *object, const Use *use) {
    return use->is_store ? inlet_of(object, use->field) : contents_of(object, use->field);
}

// Flows in the direction of the use.
static void connect(const Use *use, Cell *memory, Cell *value) {
    flow(use->is_store ? value : memory, use->is_store ? memory : value);
}

static void apply_use(const Use *use, GPtrArray *objects) {
    Cell *hub = NULL;
    if (use->watcher) {
        FOR_EACH(Object, object, objects)
            use->watcher(object, use->context);
    } else if (objects->len == 1) {
        connect(use, part_of(objects->pdata[0], use), use->value);
    } else if (objects->len) {
        if (find_memo(use->is_store ? MEMO_SET_STORE : MEMO_SET_LOAD, objects, use->field, &hub))
            FOR_EACH(Object, object, objects)
                connect(use, part_of(object, use), hub);
        connect(use, hub, use->value);
    }
}

static void add_use(Cell *cell, Use use) {
    if (!cell->is_constant) {
        Use *kept = ARENA_NEW(Use);
        *kept = use;
        cell->uses = g_slist_prepend(cell->uses, kept);
    }
    apply_use(&use, cell->objects);
}

Cell *load_from(Cell *address, const Field *field) {
    Cell *value = NULL;
    if (address && address->is_constant)
        return contents_of(address->objects->pdata[0], field);
    if (address && find_memo(MEMO_LOAD, address, field, &value))
        add_use(address, (Use){.field = field, .value = value});
    return value;
}

void store_at(Cell *address, const Field *field, Cell *value) {
    if (address && value)
        add_use(address, (Use){.field = field, .value = value, .is_store = true});
}

void watch_cell(Cell *cell, Watcher *watcher, void *context) {
    if (cell)
        add_use(cell, (Use){.watcher = watcher, .context = context});
}

// Returns whether the object lacked the mark. `marks` holds one for each id.
static bool mark_object(GArray *marks, const Object *object, guint mark) {
    if ((guint)object->id >= marks->len)
        g_array_set_size(marks, object->id + 1);
    bool is_new = g_array_index(marks, guint, object->id) != mark;
    g_array_index(marks, guint, object->id) = mark;
    return is_new;
}

// The objects among the arrivals that the cell does not hold yet.
static GPtrArray *take_arrivals(Cell *cell, GArray *marks, guint mark) {
    g_autoptr(GSList) arrivals = g_steal_pointer(&cell->arrivals);
    if (!cell->objects->len && !arrivals->next)
        return arrivals->data;
    GPtrArray *news = g_ptr_array_new();
    FOR_EACH(Object, object, cell->objects)
        mark_object(marks, object, mark);
    for (GSList *arrival = arrivals; arrival; arrival = arrival->next)
        FOR_EACH(Object, object, (GPtrArray *)arrival->data)
            if (mark_object(marks, object, mark))
                g_ptr_array_add(news, object);
    return arrivals->next ? object_set_from(news) : intern_set(news);
}

void solve_cells(void) {
    g_autoptr(GArray) marks = g_array_new(FALSE, TRUE, sizeof(guint));
    for (guint mark = 1; queue.length; mark++) {
        Cell *cell = g_queue_pop_head(&queue);
        GPtrArray *news = take_arrivals(cell, marks, mark);
        if (!news->len)
            continue;
        cell->objects = united(cell->objects, news);
        for (GSList *successor = cell->successors; successor; successor = successor->next)
            send(news, successor->data);
        for (GSList *use = cell->uses; use; use = use->next)
            apply_use(use->data, news);
    }
}
