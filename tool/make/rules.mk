OBJECTS = $(SOURCE_OBJECTS) $(KERNEL_OBJECTS) $(RUNTIME_OBJECTS)

.DEFAULT_GOAL = program
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: link-flags runtime-objects clean

program: $(OBJECTS) $(LINKED_FILES) Makefile
	$(LINK) $(LDFLAGS) $(OBJECTS) $(USER_LINK) $(LDLIBS) $(LIBRARIES) -o $@

library.so: $(OBJECTS) $(LINKED_FILES) Makefile
	$(LINK) $(LDFLAGS) $(OBJECTS) $(USER_LINK) $(LDLIBS) $(LIBRARIES) -shared -o $@

# Members may have the same name, so they are appended and not replaced.
library.a: $(OBJECTS) $(filter %.o,$(LINKED_FILES)) Makefile
	rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# What must follow library.a in a link, as shell text.
link-flags:
	@: $(info $(strip $(LINK_FLAGS) $(filter-out $(LINKED_FILES),$(USER_LINK)) \
	    $(abspath $(filter %.a,$(LINKED_FILES))) $(LIBRARIES)))

runtime-objects: $(RUNTIME_OBJECTS)

clean:
	rm -rf program library.a library.so objects

$(OBJECTS): $(STAMP) $(wildcard runtime/*.h runtime/*.cuh) | objects/source objects/kernels objects/runtime

objects/source objects/kernels objects/runtime:
	@mkdir -p $@

objects/runtime/%.o: runtime/%.c
	$(COMPILE_RUNTIME) -c $< -o $@

# These find mpi.h as your files do, or else where hybridc found it.
objects/runtime/mpi_%.o: runtime/mpi_%.c
	$(COMPILE_RUNTIME) $(INCLUDES) -idirafter $(MPI_FOLDER) -c $< -o $@
