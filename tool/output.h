// The output folder: first a list of files in memory, and then on disk.
#pragma once

#include <glib.h>
#include <stdbool.h>

// What `make` writes in the folder.
#define PROGRAM_NAME "program"
#define STATIC_LIBRARY_NAME "library.a"
#define SHARED_LIBRARY_NAME "library.so"
#define OBJECTS_FOLDER "objects"

typedef struct {
    const char *path; // within the folder
    GString *text;
} OutputFile;

// Takes over `text`.
void add_output(GPtrArray *files, const char *path, GString *text);

// Makes `folder` hold the files. It replaces and removes only what an earlier call wrote there, and never
// one of the paths in `inputs`. Returns false after reporting an error.
bool write_folder(const char *folder, GPtrArray *files, GPtrArray *inputs);

// Reports a folder that holds files, and no earlier output. `write_folder` refuses it too.
bool check_folder_is_ours(const char *folder);

// Removes a file, or a folder with all in it. Follows no links.
void remove_tree(const char *path);

// Whether the path leads to the same file as one of `paths`.
bool is_one_of_files(const char *path, GPtrArray *paths);
