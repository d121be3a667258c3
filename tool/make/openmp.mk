# The program is tuned for the machine that builds it.
OPTIMIZE += -march=native
COMPILE_SOURCE += -fopenmp
LINK_FLAGS += -fopenmp
