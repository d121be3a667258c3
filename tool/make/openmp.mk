# The program is tuned for the machine that builds it.
OPTIMIZE += -march=native
COMPILE_SOURCE += -fopenmp
LINK_FLAGS += -fopenmp

KERNEL_OPTIMIZE = $(OPTIMIZE)
# These set the width of the kernels' vectors.
MACHINE = $(filter-out -mllvm,$(filter -m%,$(OPTIMIZE) $(USER_FLAGS) $(CFLAGS)))

objects/kernels/%.o: kernels/%.c
	$(CC) -std=gnu11 -fopenmp -fno-strict-aliasing $(KERNEL_OPTIMIZE) $(MACHINE) $(WARNINGS) $(ARITHMETIC) \
	    $(INSTRUMENTATION) -Iruntime -c $< -o $@
