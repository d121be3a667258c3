# For your files. OPTIMIZE comes before your flags, so that they win, and CFLAGS after them.
OPTIMIZE = -O3 $(MATH_ERRNO)
CFLAGS =
# For kernels and the runtime.
WARNINGS = -Wall -Wextra

# runtime/ is searched last, so that it hides none of your headers.
TREE = source
COMPILE_SOURCE = $(CC) $(OPTIMIZE) $(OWN_FLAGS) $(USER_FLAGS) $(INCLUDES) -idirafter runtime $(CFLAGS)
COMPILE_RUNTIME = $(CC) -std=gnu11 -O2 $(WARNINGS) $(INSTRUMENTATION)
LINK = $(CC) $(LINK_FLAGS)
LINK_FLAGS =
LIBRARIES = -lm -pthread
