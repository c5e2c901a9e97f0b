#include "ConvergentUnroll/Model/LaneAddresses.h"
#include "ConvergentUnroll/Model/WarpWalk.h"
