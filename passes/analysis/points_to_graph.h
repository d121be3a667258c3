// The inclusion constraints behind the points-to analysis, and their solver.
#pragma once

#include "analysis/points_to.h"

// Sets of objects are sorted by id and never change. Equal sets are one list.
GPtrArray *empty_object_set(void);
GPtrArray *object_set_of(Object *object);
// Takes over a list in any order, which may hold an object twice.
GPtrArray *object_set_from(GPtrArray *objects);

// Something that holds pointers: a part of an object, or the value of an expression. NULL holds none.
typedef struct Cell Cell;

// Forgets all cells.
void reset_cells(void);
Cell *new_cell(void);
GPtrArray *cell_objects(const Cell *cell);
// Holds a pointer to that object, and nothing else.
Cell *cell_pointing_to(Object *object);
void flow(Cell *from, Cell *to);
Cell *either(Cell *a, Cell *b);

// An object has a cell for each struct member that is used in it, at whatever depth and subscript. With no
// `field`, a load sees all of them and a store reaches all of them.
Cell *contents_of(Object *object, const Field *field);
// What all of them point to. It makes no cell.
GPtrArray *held_objects(const Object *object);
Cell *load_from(Cell *address, const Field *field);
void store_at(Cell *address, const Field *field, Cell *value);

// The solver tells `watcher` of each object that the cell comes to hold. It may add constraints.
typedef void Watcher(Object *object, void *context);
void watch_cell(Cell *cell, Watcher *watcher, void *context);

void solve_cells(void);
