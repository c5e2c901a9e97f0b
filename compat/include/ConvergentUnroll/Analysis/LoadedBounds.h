#include "ConvergentUnroll/Analysis/TripCount/LoadedBounds.h"
#include "ConvergentUnroll/Compat/Writes.h"
