KERNEL_OPTIMIZE = -O3 -fno-strict-aliasing
ACC_FLAGS ?= -fopenacc -foffload=nvptx-none -foffload-options="-lm -O3" -no-pie

# GCC checks its PTX with any ptxas on PATH, and that of CUDA 13 rejects GCC 12's sm_35. The driver
# compiles the PTX for the actual GPU when the program starts.
HIDE_PTXAS = $(if $(findstring nvptx,$(ACC_FLAGS)),-foffload-options=nvptx-none=-Wa$(COMMA)--no-verify)
COMMA := ,

# The device has no library for sanitizers or profilers.
ACC_INSTRUMENTATION = $(filter-out -fsanitize% -fno-sanitize% --coverage -pg,$(INSTRUMENTATION))
COMPILE_ACC = $(CC) -std=gnu11 $(WARNINGS) $(ACC_INSTRUMENTATION) $(ACC_FLAGS) -Iruntime
LINK_FLAGS += $(ACC_FLAGS) $(HIDE_PTXAS)

objects/kernels/%.o: kernels/%.c
	$(COMPILE_ACC) $(KERNEL_OPTIMIZE) $(ARITHMETIC) -c $< -o $@

objects/runtime/device_openacc.o: runtime/device_openacc.c
	$(COMPILE_ACC) -O2 -c $< -o $@
