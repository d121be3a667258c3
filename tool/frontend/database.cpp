// Reads compile_commands.json with Clang's own reader, which splits commands and drops launchers such as
// ccache.
#include "frontend.h"

#include "support/arena.h"

#include <clang/Tooling/JSONCompilationDatabase.h>

GPtrArray *read_compile_commands(const char *path, const char **problem) {
    std::string message;
    auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
        path, message, clang::tooling::JSONCommandLineSyntax::Gnu);
    if (!database) {
        *problem = arena_format("%s", message.c_str());
        return nullptr;
    }
    GPtrArray *commands = g_ptr_array_new();
    for (const clang::tooling::CompileCommand &entry : database->getAllCompileCommands()) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        for (const std::string &word : entry.CommandLine)
            g_strv_builder_add(words, word.c_str());
        CompileCommand *command = ARENA_NEW(CompileCommand);
        *command = {arena_format("%s", entry.Directory.c_str()), arena_format("%s", entry.Filename.c_str()),
                    g_strv_builder_end(words)};
        g_ptr_array_add(commands, command);
    }
    return commands;
}
