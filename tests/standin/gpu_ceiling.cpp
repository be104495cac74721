// The GPU's random reads, unchanged, with the stand-in's headers in place of the toolkit's.
#include "host/bench/gpu_ceiling.cu"  // NOLINT(bugprone-suspicious-include)
